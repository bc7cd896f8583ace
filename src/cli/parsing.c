#include "cli/parsing.h"

#include "base/nearest.h"
#include "cli/occupant.h"
#include "cli/option_table.h"
#include "input/recognition.h"

#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_RESOLUTION_MS = 20, DEFAULT_MAX_BYTES = 100000000 };
#define DEFAULT_LEAK_TAIL 0.1

typedef VEC(const Option *) UsedOptions;

static const Option *find_option(Text word)
{
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        bool is_long =
            text_starts_with(word, "--") && text_is(text_slice(word, 2, word.size), option->name);
        if (option->formats && (is_long || (word.size == 2 && word.data[1] == option->letter)))
            return option;
    }
    return NULL;
}

static bool refuse_unknown(const char *argument, Error *err)
{
    const char *start = argument + strspn(argument, "-");
    Nearest nearest = {{start, strcspn(start, "=")}};
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option->help)
            nearest_offer(&nearest, text_of(option->name));
    if (!nearest.name.size)
        return error_set(err, "unknown option %s", argument);
    return error_set(err, "unknown option %s; did you mean --%.*s?", argument,
                     TEXT_ARGS(nearest.name));
}

static bool parse_arguments(Options *options, char **argv, char **end, UsedOptions *used,
                            Error *err)
{
    for (bool options_ended = false; argv < end; argv++) {
        const char *argument = *argv;
        if (options_ended || argument[0] != '-' || !argument[1]) {
            VEC_PUSH(&options->import.inputs, argument);
            continue;
        }
        if ((options_ended = strcmp(argument, "--") == 0))
            continue;
        /* The value may be attached: --jobs=2, -j2. */
        bool is_long = argument[1] == '-';
        Text word = {argument, is_long ? strcspn(argument, "=") : 2};
        const char *value = argument[word.size] ? argument + word.size + is_long : NULL;
        const Option *option = find_option(word);
        if (!option || (!is_long && value && !option->argument))
            return refuse_unknown(argument, err);
        if (value && !option->argument)
            return error_set(err, "%.*s takes no value", TEXT_ARGS(word));
        if (!value && option->argument && argv + 1 == end)
            return error_set(err, "%.*s needs a value: %s", TEXT_ARGS(word), option->argument);
        if (!value && option->argument)
            value = *++argv;
        if (!option->parse(options, option, value, err))
            return error_wrap(err, "%.*s", TEXT_ARGS(word));
        VEC_PUSH(used, option);
    }
    return true;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* With -o, one that turns out to hold a recording is an input after all. */
static bool may_name_output(const Options *options, const char *name)
{
    /* Reading its own standard output would hang the program. */
    if (strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0 ||
        strcmp(name, "/dev/null") == 0 || format_of_file_name(name) != FORMAT_COUNT)
        return true;
    return options->has_format && !is_directory(name) && !name_promises_recording(name) &&
           !path_is_open_for_reading(name);
}

static const char *default_output(Options *options)
{
    if (!format_extension(options->format))
        return "-";
    const StringList *inputs = &options->import.inputs;
    Text name = text_of(inputs->items[0]);
    while (text_ends_with(name, "/"))
        name.size--;
    size_t start = name.size;
    while (start && name.data[start - 1] != '/')
        start--;
    name = text_slice(name, start, name.size);
    name_strip_extensions(&name);
    bool is_nameless = inputs->count > 1 || !name.size || name.data[0] == '.' || text_is(name, "-");
    buffer_text(&options->default_output, is_nameless ? text_of("heatmap") : name);
    buffer_string(&options->default_output, format_extension(options->format));
    return buffer_as_string(&options->default_output);
}

static bool check_occupant(const Options *options, Occupant occupant, Error *err)
{
    if (occupant == OCCUPANT_RECORDING)
        return error_set(err, "%s holds a recording, and is never overwritten", options->output);
    if (occupant == OCCUPANT_UNREADABLE)
        return error_set(
            err,
            "%s cannot be read or unpacked and may hold a recording, so it is never overwritten",
            options->output);
    if (occupant == OCCUPANT_OTHER && !options->force)
        return error_set(err,
                         "%s would be the output, but holds something other than the %s format; "
                         "name another output, or give --force to replace it",
                         options->output, format_name(options->format));
    return true;
}

/* Takes the last argument off the inputs, if it is the output. */
static bool take_output(Options *options, Occupant *occupant)
{
    StringList *inputs = &options->import.inputs;
    const char *last = inputs->items[inputs->count - 1];
    if (inputs->count < 2 || !may_name_output(options, last))
        return false;
    Format implied = format_of_file_name(last);
    if (!options->has_format && implied != FORMAT_COUNT)
        options->format = implied;
    *occupant = occupant_of(last, options->format);
    if (*occupant == OCCUPANT_RECORDING && implied == FORMAT_COUNT &&
        strcmp(last, "/dev/stdout") != 0)
        return false;
    options->output = inputs->items[--inputs->count];
    return true;
}

static bool choose_output(Options *options, Error *err)
{
    StringList *inputs = &options->import.inputs;
    if (!inputs->count)
        return error_set(err, "no input");
    Occupant occupant;
    if (!take_output(options, &occupant)) {
        const char *last = inputs->items[inputs->count - 1];
        if (inputs->count > 1 && !options->has_format && !strstr(last, ".jfr") &&
            access(last, F_OK) != 0)
            return error_set(
                err, "%s is no input, and its name tells no format; end it in .html, or give -o",
                last);
        options->output = default_output(options);
        occupant = occupant_of(options->output, options->format);
    }
    if (options->open && strcmp(options->output, "-") == 0)
        return error_set(err, "--open needs a file as the output");
    if (options->import.compares && inputs->count != 2)
        return error_set(
            err, "--diff takes two inputs; to merge recordings on a side, give their directory");
    return check_occupant(options, occupant, err);
}

static bool check_profiles(Options *options, Error *err)
{
    ImportOptions *import = &options->import;
    const TargetSet nativemem = TARGET_BIT(PROFILE_NATIVEMEM);
    const TargetSet sampled =
        TARGET_BIT(PROFILE_CPU) | TARGET_BIT(PROFILE_CPU_TIME) | TARGET_BIT(PROFILE_WALL);
    bool names_none = !import->profiles && !import->events.count;
    bool wants_unreleased =
        options->measure && text_starts_with(text_of(options->measure), "unreleased");
    if (wants_unreleased && import->only_leaks)
        options->measure += LESSER(strlen(options->measure), strlen("unreleased-"));
    if (names_none && (import->only_leaks || (wants_unreleased && options->format != FORMAT_PAGE)))
        import->profiles = nativemem;
    else if (names_none && import->states)
        import->profiles =
            TARGET_BIT(import->states == 1u << STATE_DEFAULT ? PROFILE_CPU : PROFILE_WALL);
    if (import->states && import->profiles & ~sampled)
        return error_set(err, "--state applies only to CPU and wall-clock samples");
    if (import->only_leaks && !(import->profiles & nativemem))
        return error_set(err, "--leak applies only to --nativemem");
    bool shows_leaks = options->format == FORMAT_PAGE ? names_none || import->profiles & nativemem
                                                      : wants_unreleased;
    if (options->has_tail && !import->only_leaks && !shows_leaks)
        return error_set(err, "--tail applies only to --leak and the unreleased measures");
    if (!format_is(options->format, FOR_EVERY_PROFILE) &&
        bits_count(import->profiles) + import->events.count > 1)
        return error_set(err, "the %s format takes one profile", format_name(options->format));
    /* A CPU sample is of a runnable thread, so it can stand in. */
    import->prefers_wall = names_none && import->states >> STATE_RUNNABLE & 1;
    import->profiles |= import->prefers_wall ? TARGET_BIT(PROFILE_CPU) : 0;
    if (!import->profiles && names_none && !format_is(options->format, FOR_EVERY_PROFILE) &&
        field_options_need(&import->fields, text_of(DIMENSION_NAMES[DIMENSION_STATE]))) {
        import->prefers_wall = true;
        import->profiles = TARGET_BIT(PROFILE_CPU) | TARGET_BIT(PROFILE_WALL);
    }
    if (options->total && options->measure)
        return error_set(err, "give either --total or --measure");
    /* Other kinds of time can be compared only once the recording is read. */
    bool is_comparable = import->from.kind == import->to.kind &&
                         (import->from.kind == TIME_EPOCH || import->from.kind == TIME_FROM_START);
    return !is_comparable || time_spec_check_order(import->from.ns, import->to.ns, err);
}

static void set_view(Options *options, bool is_set, const char *key, const char *value)
{
    if (is_set)
        VEC_PUSH(&options->page.view, (ViewSetting){key, value});
}

/* The page keeps all detail, and these options only choose what it shows first. */
static void apply_display_options(Options *options)
{
    ImportOptions *import = &options->import;
    bool is_page = options->format == FORMAT_PAGE;
    import->matched_names.normalised |= import->compares;
    import->every_profile = format_is(options->format, FOR_EVERY_PROFILE);
    import->shows_fields = format_is(options->format, FOR_EVERY_PROFILE | FOR_PROTOBUF);
    if (!import->every_profile && !import->profiles && !import->events.count &&
        field_options_need(&import->fields, text_of(ACTIVITY_FIELD)))
        import->profiles = TARGET_BIT(PROFILE_BUSY);
    import->matched_names.normalised |= format_is(options->format, FOR_REPORTS);
    /* The reports have lines only so that their findings are the page's. */
    import->keep_lines =
        options->lines || format_is(options->format, FOR_EVERY_PROFILE | FOR_PROTOBUF);
    /* So that other parsers can check it, an event type's collapsed stacks are as recorded. */
    import->matched_names.as_recorded = options->format == FORMAT_COLLAPSED && import->events.count;
    import->match_threads = options->threads;
    import->style = is_page
                        ? (FrameStyle){.names.normalised = true}
                        : (FrameStyle){import->matched_names, options->format == FORMAT_COLLAPSED};
    set_view(options, options->tree || options->stacks.reverse, "view",
             options->tree ? "table" : "bottom-up");
    set_view(options, options->tree, "tree", options->stacks.reverse ? "bottom-up" : "top-down");
    set_view(options, options->inverted, "flip", "1");
    /* The page has one split. */
    const TextList *by = &import->fields.by;
    set_view(options, options->threads || by->count, "split",
             by->count ? by->items->data : "thread");
    set_view(options, options->lines || import->keep_bci, "detail",
             options->lines ? "lines" : "bci");
    set_view(options, import->matched_names.simple || import->matched_names.dotted, "names",
             import->matched_names.simple ? "simple" : "dotted");
    snprintf(options->skip_transform, sizeof options->skip_transform, "skip:%zu",
             options->stacks.skip);
    set_view(options, options->stacks.skip, "transforms", options->skip_transform);
    set_view(options, options->min_width, "min-width", options->min_width);
    set_view(options, options->highlight, "search", options->highlight);
}

static bool check_formats(const Options *options, const UsedOptions *used, Error *err)
{
    for (size_t i = 0; i < used->count; i++)
        if (!format_is(options->format, used->items[i]->formats))
            return error_set(err, "--%s does not apply to the %s format", used->items[i]->name,
                             format_name(options->format));
    return true;
}

bool options_parse(Options *options, int argc, char **argv, Error *err)
{
    options->import.resolution_ms = DEFAULT_RESOLUTION_MS;
    options->page.max_bytes = DEFAULT_MAX_BYTES;
    options->import.leak_tail = DEFAULT_LEAK_TAIL;
    UsedOptions used = {0};
    bool valid = parse_arguments(options, argv + 1, argv + argc, &used, err);
    if (valid && !options->reference && !options->version)
        valid = choose_output(options, err) && check_formats(options, &used, err) &&
                check_profiles(options, err);
    free((void *)used.items);
    apply_display_options(options);
    return valid;
}

void options_release(Options *options)
{
    free((void *)options->import.inputs.items);
    free((void *)options->import.events.items);
    free((void *)options->import.request_types.items);
    field_options_release(&options->import.fields);
    patterns_release(&options->import.include);
    patterns_release(&options->import.exclude);
    patterns_release(&options->highlight_pattern);
    free(options->import.application.items);
    free(options->page.view.items);
    free(options->default_output.data);
}
