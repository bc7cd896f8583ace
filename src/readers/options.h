/* What to read, and which rows to keep. */
#pragma once

#include "base/pattern.h"
#include "model/numbering.h"
#include "readers/field_options.h"
#include "readers/time_spec.h"

typedef VEC(const char *) StringList;

static inline bool string_list_has(const StringList *list, Text text)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_is(text, list->items[i]))
            return true;
    return false;
}

typedef struct {
    StringList inputs;
    TextList application; /* packages and classes that are the user's code, or after "!" are not */
    bool compares;        /* the two inputs are the baseline and the target, and do not merge */

    /* With no profile and no event named: all that are present, or only the first. */
    TargetSet profiles;
    StringList events;
    StringList request_types; /* if there are any, no other events are requests */
    bool every_profile;
    bool shows_fields; /* the format has room for those that need not be asked for */
    bool prefers_wall; /* of the profiles CPU and wall clock, take only one: the latter if it is
                          there */

    FieldOptions fields;
    FrameStyle style;
    bool keep_lines, keep_bci, classify;
    int64_t resolution_ms;
    bool align_starts;

    void (*show_progress)(int64_t done_bytes, int64_t total_bytes); /* from any thread */

    /* Filters. */
    TimeSpec from, to;
    uint32_t states; /* a bit for each ThreadState; 0 keeps all */
    PatternList include, exclude;
    NameStyle matched_names; /* the spelling that the patterns see */
    bool match_threads;
    bool only_leaks;
    double leak_tail; /* the share of the recording's end that is too young to have leaked */
    bool has_latency;
    int64_t latency_ns;
    const char *tag;
} ImportOptions;

/* Whether a profile that is made from others is among those to make. */
static inline bool options_want_derived(const ImportOptions *options, TableKind kind)
{
    return options->profiles & TARGET_BIT(kind) ||
           (options->every_profile && !options->profiles && !options->events.count);
}
