#include "cli/reference.h"

#include "cli/option_table.h"

#define USAGE "jfr2heatmap [options] INPUT... [OUTPUT]"
#define PURPOSE "turn Java Flight Recorder files into a heatmap page with flame graphs"
#define DESCRIPTION                                                                                \
    "An INPUT is a recording or the text of perf script (also compressed or archived), a\n"        \
    "directory, or - for standard input. All inputs merge. Without OUTPUT, rec.jfr gives\n"        \
    "rec.html: one page with a heatmap of time and a flame graph for any part of it.\n"
#define STATUS                                                                                     \
    "0 done, 1 nothing written, 2 wrong usage, 3 written from damaged input, 4 a finding of "      \
    "--fail-on.\n"

static const char *const EXAMPLES[][2] = {
    {"rec.jfr out.html", "every profile in one page"},
    {"--open a.jfr b.jfr", "merge two recordings, and show them"},
    {"--from -5m repository/", "the last minutes of a crashed JVM"},
    {"--diff old.jfr new.jfr diff.html", "compare two runs"},
    {"-o summary rec.jfr", "spikes and stalls, in the terminal"},
    {"--alloc --total rec.jfr alloc.svg", "a flame graph for a ticket"},
};

#define FOR_EACH_OPTION(option)                                                                    \
    for (const Option *(option) = OPTIONS; (option) < OPTIONS + OPTION_COUNT; (option)++)

/* Puts `escape` before each of `special`. */
static void print_escaped(FILE *out, const char *text, const char *special, const char *escape)
{
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(special, *text) ? escape : "", *text);
}

/* "-o, --output FORMAT"; `indent` stands in for a missing letter. */
static const char *spell(const Option *option, const char *indent, char text[64])
{
    char letter[] = {'-', option->letter, ',', ' ', 0};
    snprintf(text, 64, "%s--%s%s%s", option->letter ? letter : indent, option->name,
             option->argument ? " " : "", option->argument ? option->argument : "");
    return text;
}

static void print_help(FILE *out)
{
    char text[64];
    fputs("Usage: " USAGE "\n\n" DESCRIPTION, out);
    FOR_EACH_OPTION (option) {
        if (!option->formats)
            fprintf(out, "\n%s:\n", option->name);
        else if (option->help)
            fprintf(out, "  %-23s %s\n", spell(option, "    ", text), option->help);
    }
    fputs("\nExamples:\n", out);
    for (size_t i = 0; i < LENGTH(EXAMPLES); i++)
        fprintf(out, "  jfr2heatmap %-35s %s\n", EXAMPLES[i][0], EXAMPLES[i][1]);
    fputs("\nExit status: " STATUS, out);
}

static void print_man_item(FILE *out, const char *lead, const char *term, const char *meaning)
{
    fprintf(out, ".TP\n\\fB%s", lead);
    print_escaped(out, term, "-", "\\");
    fputs("\\fR\n", out);
    print_escaped(out, meaning, "-", "\\");
    fputc('\n', out);
}

static void print_man(FILE *out)
{
    char text[64];
    fputs(".TH JFR2HEATMAP 1 \"\" \"jfr2heatmap " JFR2HEATMAP_VERSION
          "\"\n.SH NAME\njfr2heatmap \\- " PURPOSE "\n.SH SYNOPSIS\n" USAGE
          "\n.SH DESCRIPTION\n" DESCRIPTION ".SH OPTIONS\n",
          out);
    FOR_EACH_OPTION (option) {
        if (!option->formats)
            fprintf(out, ".SS \"%s\"\n", option->name);
        else if (option->help)
            print_man_item(out, "", spell(option, "", text), option->help);
    }
    fputs(".SH EXAMPLES\n", out);
    for (size_t i = 0; i < LENGTH(EXAMPLES); i++)
        print_man_item(out, "jfr2heatmap ", EXAMPLES[i][0], EXAMPLES[i][1]);
    fputs(".SH ENVIRONMENT\n", out);
    print_man_item(out, "", "BROWSER", "the program for --open");
    print_man_item(out, "", "NO_COLOR", "no colour in messages");
    print_man_item(out, "", "TZ", "the zone of clock times");
    fputs(".SH \"EXIT STATUS\"\n" STATUS, out);
}

static void print_markdown(FILE *out)
{
    char text[64];
    fputs("# Options\n\n`jfr2heatmap --reference markdown` writes this page. "
          "[The command line](command-line.md) explains inputs, times and formats.\n",
          out);
    FOR_EACH_OPTION (option) {
        if (!option->formats)
            fprintf(out, "\n## %s\n\n| Option | Meaning | Formats |\n|---|---|---|\n",
                    option->name);
        if (!option->formats || !option->help)
            continue;
        fprintf(out, "| `%s` | %s |%s", spell(option, "", text), option->help,
                option->formats == FOR_ALL ? " all" : "");
        for (Format format = 0; format < FORMAT_COUNT && option->formats != FOR_ALL; format++)
            if (format_is(format, option->formats))
                fprintf(out, " %s", format_name(format));
        fputs(" |\n", out);
    }
}

static void print_bash(FILE *out)
{
    fputs("_jfr2heatmap() {\n    local words\n    case $3 in\n", out);
    FOR_EACH_OPTION (option) {
        if (!option->help || !option->argument)
            continue;
        fprintf(out, option->letter ? "    --%s|-%c" : "    --%s", option->name, option->letter);
        fprintf(out, ") words='%s' ;;\n", option->choices ? option->choices : "");
    }
    fputs("    *)\n        [[ $2 == -* ]] || return 0\n        words='", out);
    FOR_EACH_OPTION (option)
        if (option->help)
            fprintf(out, " --%s", option->name);
    fputs("'\n        ;;\n    esac\n    read -ra COMPREPLY <<<\"$(compgen -W \"$words\" -- \"$2\" "
          "| tr '\\n' ' ')\"\n}\n"
          "complete -o default -F _jfr2heatmap jfr2heatmap\n",
          out);
}

static void print_zsh(FILE *out)
{
    fputs("#compdef jfr2heatmap\n_arguments -S \\\n", out);
    FOR_EACH_OPTION (option) {
        if (!option->help)
            continue;
        fprintf(out, option->letter ? "  '*'{--%s,-%c}\"[" : "  '*--%s'\"[", option->name,
                option->letter);
        print_escaped(out, option->help, "[]:", "\\");
        fputs("]", out);
        if (option->argument)
            fprintf(out, option->choices ? ":%s:(%s)" : ":%s: ", option->argument, option->choices);
        fputs("\" \\\n", out);
    }
    fputs("  '*:file:_files'\n", out);
}

static void print_fish(FILE *out)
{
    FOR_EACH_OPTION (option) {
        if (!option->help)
            continue;
        fprintf(out,
                option->letter ? "complete -c jfr2heatmap -l %s -s %c"
                               : "complete -c jfr2heatmap -l %s",
                option->name, option->letter);
        if (option->argument)
            fprintf(out, " -x -a '%s'", option->choices ? option->choices : "");
        fprintf(out, " -d \"%s\"\n", option->help);
    }
}

bool reference_print(FILE *out, const char *name)
{
    static const struct {
        const char *name;
        void (*print)(FILE *out);
    } printers[] = {{"help", print_help}, {"man", print_man}, {"markdown", print_markdown},
                    {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; i < LENGTH(printers); i++) {
        if (strcmp(name, printers[i].name) == 0) {
            printers[i].print(out);
            return true;
        }
    }
    return false;
}
