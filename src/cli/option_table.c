#include "cli/option_table.h"

#include <strings.h>

enum { MOST_JOBS = 4096, SMALLEST_MAX_BYTES = 100000 };

#define PARSER(name)                                                                               \
    static bool name(Options *options, const Option *option, const char *value, Error *err)
#define FIELD(type) ((type *)(void *)((char *)options + option->field))

PARSER(set_flag)
{
    return *FIELD(bool) = true;
}

PARSER(set_text)
{
    *FIELD(const char *) = value;
    return true;
}

PARSER(add_profile)
{
    options->import.profiles |= TARGET_BIT(option->field);
    return true;
}

PARSER(add_text)
{
    VEC_PUSH(FIELD(StringList), value);
    return true;
}

PARSER(add_pattern)
{
    return patterns_add(FIELD(PatternList), value, err);
}

PARSER(parse_time)
{
    return time_spec_parse(FIELD(TimeSpec), value, err);
}

PARSER(parse_format)
{
    options->format = format_named(value);
    options->has_format = options->format != FORMAT_COUNT;
    if (!options->has_format)
        options->format = FORMAT_PAGE;
    return options->has_format ||
           error_set(err, "'%s' is not supported; the formats are: " FORMAT_NAMES, value);
}

static bool number_between(const char *text, double least, double most, bool whole, double *number,
                           Error *err)
{
    char *end;
    *number = strtod(text, &end);
    if (end > text && !*end && *number >= least && *number <= most &&
        !(whole && *number != (double)(int64_t)*number))
        return true;
    return error_set(err, "'%s' is not a %snumber from %g to %g", text, whole ? "whole " : "",
                     least, most);
}

PARSER(parse_jobs)
{
    double jobs;
    if (!number_between(value, 1, MOST_JOBS, true, &jobs, err))
        return false;
    options->jobs = (unsigned)jobs;
    return true;
}

PARSER(parse_skip)
{
    double frames;
    if (!number_between(value, 0, 100000, true, &frames, err))
        return false;
    options->stacks.skip = (size_t)frames;
    return true;
}

PARSER(parse_min_width)
{
    double percent;
    return number_between(options->min_width = value, 0, 100, false, &percent, err);
}

PARSER(parse_tail)
{
    char number[32];
    bool is_percent = text_ends_with(text_of(value), "%");
    snprintf(number, sizeof number, "%.*s", (int)strlen(value) - is_percent, value);
    if (!number_between(number, 0, is_percent ? 100 : 1, false, &options->import.leak_tail, err))
        return false;
    options->import.leak_tail /= is_percent ? 100 : 1;
    return options->has_tail = true;
}

PARSER(parse_resolution)
{
    int64_t ns;
    if (!duration_parse(&ns, value, err))
        return false;
    options->import.resolution_ms = ns / MS_NS;
    return (ns >= MS_NS && ns <= 3600 * SECOND_NS && ns % MS_NS == 0) ||
           error_set(err, "'%s' is not a whole number of milliseconds from 1 ms to 1 h", value);
}

PARSER(parse_max_size)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"", 1},         {"b", 1},        {"k", 1e3},     {"kb", 1e3},
                 {"m", 1e6},      {"mb", 1e6},     {"g", 1e9},     {"gb", 1e9},
                 {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
    char *unit;
    double number = strtod(value, &unit), bytes = 0;
    for (size_t i = 0; i < LENGTH(units); i++)
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0)
            bytes = number * units[i].bytes;
    options->page.max_bytes = bytes >= SMALLEST_MAX_BYTES ? (int64_t)LESSER(bytes, 1e15) : 0;
    return options->page.max_bytes ||
           error_set(err, "'%s' is not a size from 100K up, such as 20M", value);
}

PARSER(parse_latency)
{
    options->import.has_latency = true;
    return duration_parse(&options->import.latency_ns, value, err);
}

PARSER(parse_states)
{
    do {
        Text name = {value, strcspn(value, ",")};
        ThreadState state = thread_state_starting(name);
        if (state == STATE_NONE)
            return error_set(err, "'%.*s' is not a thread state, such as runnable or sleeping",
                             TEXT_ARGS(name));
        options->import.states |= 1u << state;
        value += name.size;
    } while (*value++);
    return true;
}

PARSER(add_failing_kinds)
{
    do {
        Text name = {value, strcspn(value, ",")};
        FindingKind kind = finding_kind_named(name);
        if (kind == FINDING_KIND_COUNT && !text_is(name, "any")) {
            Buffer names = {0};
            for (kind = 0; kind < FINDING_KIND_COUNT; kind++)
                buffer_printf(&names, " %s", FINDING_TRAITS[kind].name);
            error_set(err, "'%.*s' is not one of: any%s", TEXT_ARGS(name),
                      buffer_as_string(&names));
            free(names.data);
            return false;
        }
        options->fail_on |= kind == FINDING_KIND_COUNT ? FINDING_BIT(kind) - 1 : FINDING_BIT(kind);
        value += name.size;
    } while (*value++);
    return true;
}

/* Commas or spaces part the names. */
static bool add_names(TextList *names, const char *list, Error *err)
{
    static const char separators[] = ", ";
    if (!list[strspn(list, separators)])
        return error_set(err, "a name is missing");
    while (*(list += strspn(list, separators))) {
        Text name = {list, strcspn(list, separators)};
        VEC_PUSH(names, name);
        list += name.size;
    }
    return true;
}

PARSER(add_application)
{
    return add_names(&options->import.application, value, err);
}

PARSER(add_fields)
{
    FieldOptions *fields = &options->import.fields;
    TextList names = {0};
    bool has_names = add_names(&names, value, err);
    for (size_t i = 0; i < names.count; i++) {
        if (text_is(names.items[i], "all"))
            fields->keeps_all = true;
        else if (!text_list_has(&fields->kept, names.items[i]))
            VEC_PUSH(&fields->kept, names.items[i]);
    }
    free(names.items);
    return has_names;
}

PARSER(add_where)
{
    Text name = {value, strcspn(value, "=")};
    if (!name.size || !value[name.size])
        return error_set(err, "'%s' is not NAME=VALUE, as in port=5432", value);
    WhereClause clause = {name, text_of(value + name.size + 1)};
    VEC_PUSH(&options->import.fields.where, clause);
    return !text_is(clause.value, FOLDED_VALUE) ||
           error_set(err, "what " FOLDED_VALUE " holds changes with the filters; give real values");
}

PARSER(add_split)
{
    TextList *by = &options->import.fields.by;
    if (!text_list_has(by, text_of(value)))
        VEC_PUSH(by, text_of(value));
    return *value || error_set(err, "a name is missing");
}

PARSER(parse_align)
{
    options->import.align_starts = strcmp(value, "start") == 0;
    return options->import.align_starts || strcmp(value, "clock") == 0 ||
           error_set(err, "'%s' is neither start nor clock", value);
}

PARSER(parse_highlight)
{
    /* It may match any part of a name. */
    Buffer anywhere = {0};
    buffer_printf(&anywhere, ".*?(?:%s).*", options->highlight = value);
    PatternList *patterns = &options->highlight_pattern;
    bool is_valid = patterns_add(patterns, value, err) &&
                    patterns_add(patterns, buffer_as_string(&anywhere), err);
    free(anywhere.data);
    return is_valid;
}

PARSER(ask_for_help)
{
    options->reference = "help";
    return true;
}

PARSER(parse_grain)
{
    return number_between(value, 1, 1e15, false, &options->stacks.grain, err);
}

#define AT(member) offsetof(Options, member)

/* clang-format off */
const Option OPTIONS[] = {
    {"Output"},
    {"output", 'o', "FORMAT", "heatmap, collapsed, pprof, pb.gz, otlp, svg, svg-heatmap, summary or json", FOR_ALL, parse_format, 0, FORMAT_NAMES},
    {"force", 0, NULL, "replace an OUTPUT that holds something else, though never a recording", FOR_ALL, set_flag, AT(force)},
    {"open", 0, NULL, "show the output in the browser", FOR_PICTURES, set_flag, AT(open)},
    {"resolution", 0, "TIME", "length of the time buckets, from 1ms (20ms)", FOR_HEATMAPS, parse_resolution},
    {"max-size", 0, "SIZE", "give up detail of time and threads until the page fits, such as 20M for a mail (100M)", FOR_PAGE, parse_max_size},
    {"diff", 0, NULL, "compare two inputs, the baseline and then the target; implies --norm", FOR_EVERY_PROFILE | FOR_COLLAPSED, set_flag, AT(import.compares)},
    {"fail-on", 0, "KINDS", "exit with status 4, after writing, if there is a finding of one of these kinds, or of any", FOR_EVERY_PROFILE, add_failing_kinds, 0, "any regression"},
    {"app", 0, "LIST", "packages or classes that are your own code, or after ! are not, where the guess is wrong", FOR_EVERY_PROFILE, add_application},
    {"field", 0, "LIST", "put in the real values of these fields, or of all; --where and --by imply it", FOR_ALL, add_fields, 0, "all"},
    {"align", 0, "start", "lay the sources over each other from their starts", FOR_ALL, parse_align, 0, "start"},

    {"Profiles (the page holds all unless you name some; stacks and pictures take one)"},
    {"cpu", 0, NULL, "CPU samples", FOR_ALL, add_profile, PROFILE_CPU},
    {"cpu-time", 0, NULL, "the CPU-time samples of JDK 25", FOR_ALL, add_profile, PROFILE_CPU_TIME},
    {"wall", 0, NULL, "wall-clock samples", FOR_ALL, add_profile, PROFILE_WALL},
    {"alloc", 0, NULL, "heap allocations", FOR_ALL, add_profile, PROFILE_ALLOC},
    {"live", 0, NULL, "live or old objects", FOR_ALL, add_profile, PROFILE_LIVE},
    {"lock", 0, NULL, "contended monitors and locks", FOR_ALL, add_profile, PROFILE_LOCK},
    {"wait", 0, NULL, "monitor waits, sleeps and idle parks", FOR_ALL, add_profile, PROFILE_WAIT},
    {"io", 0, NULL, "file and socket operations", FOR_ALL, add_profile, PROFILE_IO},
    {"exceptions", 0, NULL, "exceptions and errors", FOR_ALL, add_profile, PROFILE_EXCEPTIONS},
    {"nativemem", 0, NULL, "native allocations", FOR_ALL, add_profile, PROFILE_NATIVEMEM},
    {"nativelock", 0, NULL, "contended native locks", FOR_ALL, add_profile, PROFILE_NATIVELOCK},
    {"trace", 0, NULL, "method traces", FOR_ALL, add_profile, PROFILE_TRACE},
    {"busy", 0, NULL, "the time that threads spent on work, running or held up", FOR_ALL, add_profile, PROFILE_BUSY},
    {"requests", 0, NULL, "requests: spans, method traces, endpoints and your own timed events", FOR_ALL, add_profile, PROFILE_REQUESTS},
    {"request", 0, "TYPE", "take only events of this type as requests; repeatable", FOR_ALL, add_text, AT(import.request_types)},
    {"dumps", 0, NULL, "the threads in thread dumps", FOR_ALL, add_profile, PROFILE_DUMPS},
    {"event", 0, "TYPE", "any event type, such as jdk.Deoptimization; repeatable", FOR_ALL, add_text, AT(import.events)},
    {"measure", 0, "NAME", "samples, count, objects, time, bytes, unreleased-bytes, unreleased-count, period", FOR_ALL, set_text, AT(measure), "samples count objects time bytes unreleased-bytes unreleased-count period"},
    {"total", 0, NULL, "measure bytes or nanoseconds, not samples", FOR_ALL, set_flag, AT(total)},

    {"Filters"},
    {"from", 0, "TIME", "start: 90s, -10s, 14:05:30, 2027-01-02T14:05:30 or epoch ms", FOR_ALL, parse_time, AT(import.from)},
    {"to", 0, "TIME", "end, exclusive", FOR_ALL, parse_time, AT(import.to)},
    {"include", 'I', "REGEX", "keep stacks with a frame whose whole name matches; repeatable", FOR_ALL, add_pattern, AT(import.include)},
    {"exclude", 'X', "REGEX", "drop such stacks; repeatable", FOR_ALL, add_pattern, AT(import.exclude)},
    {"state", 's', "LIST", "keep these thread states, such as runnable,sleeping; implies --wall, else --cpu", FOR_ALL, parse_states, 0, "runnable sleeping default"},
    {"where", 0, "NAME=VALUE", "keep rows with this thread, pool, state, source, class, request, activity or value of a field; repeatable", FOR_ALL, add_where},
    {"latency", 0, "MS", "keep requests at least this long, and the rows within them", FOR_ALL, parse_latency},
    {"tag", 0, "NAME", "keep requests of this name, and the rows within them", FOR_ALL, set_text, AT(import.tag)},
    {"leak", 0, NULL, "keep native allocations that were never freed", FOR_ALL, set_flag, AT(import.only_leaks)},
    {"tail", 0, "RATIO", "share of the recording's end that is too late to count as a leak (10%)", FOR_ALL, parse_tail},

    {"Stacks and names (in the page, the opening view)"},
    {"threads", 't', NULL, "split by thread", FOR_STACKS | FOR_PROTOBUF, set_flag, AT(threads)},
    {"by", 0, "NAME", "split by thread, pool, state, source, class or a field; repeatable", FOR_NAMES, add_split, 0, "thread pool state source class"},
    {"classify", 0, NULL, "split by what the JVM was doing: [gc], [jit], [c2_comp] and so on", FOR_STACKS | FOR_PROTOBUF, set_flag, AT(import.classify)},
    {"lines", 0, NULL, "show line numbers", FOR_STACKS | FOR_PROTOBUF, set_flag, AT(lines)},
    {"bci", 0, NULL, "show bytecode indexes", FOR_STACKS, set_flag, AT(import.keep_bci)},
    {"simple", 0, NULL, "class names without packages", FOR_NAMES, set_flag, AT(import.matched_names.simple)},
    {"dot", 0, NULL, "dots, not slashes, in class names", FOR_NAMES, set_flag, AT(import.matched_names.dotted)},
    {"norm", 0, NULL, "no numbers in the names of lambdas (the page never has them)", FOR_NAMES, set_flag, AT(import.matched_names.normalised)},
    {"skip", 0, "N", "leave out N frames at the root", FOR_STACKS, parse_skip},
    {"reverse", 'r', NULL, "bottom-up: leaves first", FOR_STACKS, set_flag, AT(stacks.reverse)},
    {"grain", 0, "X", "count in units of X, which drops most smaller stacks; for the page, see --max-size", (FOR_STACKS & ~FOR_PAGE) | FOR_PPROF, parse_grain},

    {"Page and pictures"},
    {"title", 0, "TEXT", "the title", FOR_PICTURES, set_text, AT(title)},
    {"inverted", 'i', NULL, "flip between flame graph and icicle", FOR_FLAMES, set_flag, AT(inverted)},
    {"tree", 0, NULL, "open on the call tree", FOR_PAGE, set_flag, AT(tree)},
    {"highlight", 0, "REGEX", "light up the frames that match", FOR_FLAMES, parse_highlight},
    {"minwidth", 0, "PERCENT", "hide narrower frames", FOR_FLAMES, parse_min_width},

    {"General"},
    {"jobs", 'j', "N", "threads to work with, of which 12 are used at most (the cores that affinity and quota allow)", FOR_ALL, parse_jobs},
    {"quiet", 'q', NULL, "print only errors and damage", FOR_ALL, set_flag, AT(quiet)},
    {"help", 'h', NULL, "show this help", FOR_ALL, ask_for_help},
    {"reference", 0, "KIND", "print the man page, or completions: man, markdown, bash, zsh, fish", FOR_ALL, set_text, AT(reference), REFERENCE_NAMES},
    {"version", 'v', NULL, "show the version", FOR_ALL, set_flag, AT(version)},
};
/* clang-format on */

const size_t OPTION_COUNT = LENGTH(OPTIONS);
