#include "formats/perf/event.h"

#include "base/words.h"

Text perf_event_without_modifiers(Text event)
{
    size_t start = event.size;
    while (start && strchr("ukhIGHpPSDWeb", event.data[start - 1]))
        start--;
    Text rest = before(event, start);
    return take_suffix(&rest, ":") || text_ends_with(rest, "/") ? rest : event;
}

/* Other units, such as "arm_dsu_0" and "uncore_imc", count cycles that are not a thread's. */
static bool is_core_unit(Text unit)
{
    static const char *const names[] = {"cpu", "cpum_cf", "software", NULL}, *const families[] = {
                                                                                 "cpu_", "armv",
                                                                                 "apple_", NULL};
    return is_one_of(unit, names) || text_starts_with_any(unit, families);
}

static bool tells_how_to_sample(Text term)
{
    static const char *const keys[] = {
        "period",  "freq",        "time",       "call-graph",      "stack-size", "max-stack",
        "nr",      "branch_type", "inherit",    "no-inherit",      "overwrite",  "no-overwrite",
        "percore", "aux-output",  "aux-action", "aux-sample-size", "cpu",        NULL};
    return is_one_of(take_until(&term, '='), keys);
}

Text perf_event_name(Text event)
{
    Text terms = event, outer = take_until(&terms, '/');
    if (!take_suffix(&terms, "/"))
        return event;
    Text name = is_core_unit(outer) ? text_of("") : outer;
    bool names_nothing_yet = !name.size, has_terms = terms.size > 0;
    while (terms.size) {
        Text term = take_until(&terms, ',');
        if (tells_how_to_sample(term))
            continue;
        if (!names_nothing_yet || index_of(term, '=') < term.size)
            return event;
        name = term;
        names_nothing_yet = false;
    }
    return name.size && has_terms ? perf_event_without_modifiers(name) : event;
}

PerfEventKind perf_event_kind(Text event)
{
    static const char *const cycles[] = {"", "cycles", "cpu-cycles", "cpu_cycles", NULL};
    Text name = perf_event_name(event);
    return is_one_of(name, cycles)                ? PERF_CYCLES
           : text_starts_with(name, "cpu-clock")  ? PERF_CPU_CLOCK
           : text_starts_with(name, "task-clock") ? PERF_TASK_CLOCK
                                                  : PERF_OTHER_EVENT;
}
