#include "cli/run.h"

#include "base/unicode.h"
#include "cli/option_table.h"
#include "cli/output_file.h"
#include "output/page.h"
#include "output/report.h"

#include <ctype.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void print_message(const char *level, const char *file, const char *text)
{
    Buffer line = {0}, printable = {0};
    buffer_printf(&line, "jfr2heatmap: %s%s%s%s", level, file, *file ? ": " : "", text);
    unicode_append_printable(&printable, buffer_as_text(&line));
    fprintf(stderr, "%s\n", buffer_as_string(&printable));
    free(line.data);
    free(printable.data);
}

static void die_of_exhaustion(void)
{
    output_file_abandon();
    fputs("jfr2heatmap: out of memory; name fewer profiles or inputs, or use --jobs 1\n", stderr);
    _exit(EXIT_NOTHING_WRITTEN);
}

/* In any case, and with a space for a dash. */
static bool spells(const char *typed, const char *name)
{
    for (; *typed && *name; typed++, name++)
        if (tolower((unsigned char)*typed) != tolower((unsigned char)*name) &&
            !(strchr(" -", *typed) && strchr(" -", *name)))
            return false;
    return *typed == *name;
}

static const Measure *find_measure(const Profile *profile, const Options *options)
{
    const char *name = options->measure;
    bool wants_count = name ? spells(name, "count") || spells(name, "samples") : !options->total;
    for (size_t i = 0; i < profile->measure_count; i++) {
        const Measure *measure = profile->measures[i];
        if (name && !wants_count ? spells(name, measure->name) || spells(name, measure->label)
                                 : (measure->unit == UNIT_COUNT) == wants_count)
            return measure;
    }
    return NULL;
}

/* The first profile that has the measure that the options ask for. */
static const Profile *choose_profile(const Dataset *dataset, const Options *options, Error *err)
{
    for (size_t i = 0; i < dataset->profiles.count; i++)
        if (find_measure(&dataset->profiles.items[i], options))
            return &dataset->profiles.items[i];
    const Profile *profile = dataset->profiles.items;
    Buffer names = {0};
    for (size_t i = 0; i < profile->measure_count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", profile->measures[i]->name);
    error_set(err,
              "%s%s does not apply: in this input, the %.*s profile can be measured only in: %s",
              options->total ? "--total" : "--measure ", options->total ? "" : options->measure,
              TEXT_ARGS(profile->key), buffer_as_string(&names));
    free(names.data);
    return NULL;
}

static bool write_output(const Dataset *dataset, const Profile *profile, Options *options,
                         Workers *workers, Error *err)
{
    const Measure *measure = find_measure(profile, options);
    OutputFile file;
    if (!output_file_open(&file, options->output, err))
        return false;
    if (options->format == FORMAT_COLLAPSED) {
        collapsed_write(file.stream, dataset, profile, measure, options->stacks, workers);
    } else if (format_is(options->format, FOR_REPORTS)) {
        Findings findings = findings_make(dataset, workers);
        (options->format == FORMAT_JSON ? json_report_write : summary_write)(
            file.stream, dataset, &findings, options->total || options->measure ? measure : NULL);
        findings_release(&findings);
    } else {
        options->page.title = options->title ? text_of(options->title) : dataset->name;
        if (options->total || options->measure) {
            VEC_PUSH(&options->page.view, (ViewSetting){"profile", profile->key.data});
            VEC_PUSH(&options->page.view, (ViewSetting){"measure", measure->name});
        }
        page_write(file.stream, dataset, &options->page, workers);
    }
    return output_file_commit(&file, err);
}

static ExitStatus convert(Options *options, Dataset *dataset, Workers *workers, Error *err)
{
    bool imported = import_dataset(dataset, &options->import, workers, err);
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < dataset->notes.count; i++) {
        const Note *note = &dataset->notes.items[i];
        print_message(note->level == NOTE_DAMAGE ? "damaged: " : "note: ", note->file, note->text);
        if (note->level == NOTE_DAMAGE)
            status = EXIT_DAMAGED_INPUT;
    }
    if (!imported)
        return EXIT_NOTHING_WRITTEN;
    const Profile *profile = choose_profile(dataset, options, err);
    if (!profile)
        return EXIT_USAGE;
    return write_output(dataset, profile, options, workers, err) ? status : EXIT_NOTHING_WRITTEN;
}

ExitStatus run(int argc, char **argv)
{
    memory_on_exhaustion(die_of_exhaustion);
#ifdef __GLIBC__
    /* Each chunk needs the same tables again; giving them back to the system in between is slow. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
    Options options = {0};
    Error err = {""};
    ExitStatus status = EXIT_DONE;
    if (!options_parse(&options, argc, argv, &err)) {
        print_message("", "", err.message);
        fputs("Usage: jfr2heatmap [options] INPUT... [OUTPUT]; --help lists the options.\n",
              stderr);
        status = EXIT_USAGE;
    } else if (options.help) {
        option_table_print_help(stdout);
    } else if (options.version) {
        puts("jfr2heatmap " JFR2HEATMAP_VERSION);
    } else {
        Workers *workers = workers_new(
            options.jobs ? options.jobs : (unsigned)GREATER(sysconf(_SC_NPROCESSORS_ONLN), 1));
        Dataset *dataset = dataset_new();
        status = convert(&options, dataset, workers, &err);
        if (status != EXIT_DONE && status != EXIT_DAMAGED_INPUT && *err.message)
            print_message("", "", err.message);
        dataset_free(dataset);
        workers_free(workers);
    }
    options_release(&options);
    return status;
}
