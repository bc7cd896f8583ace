#include "analysis/explain/blind_spots.h"

#define CUT_SHARE 0.05

static bool has(const Inquest *inquest, TableKind kind)
{
    return inquest->survey->profiles[kind];
}

static bool is_narrowed(const Inquest *inquest)
{
    return inquest->dataset->is_narrowed;
}

static bool lacks_running(const Inquest *inquest)
{
    return !inquest->survey->running;
}

static bool lacks_waits(const Inquest *inquest)
{
    return !has(inquest, PROFILE_WALL) && !has(inquest, PROFILE_WAIT) && !has(inquest, PROFILE_IO);
}

static bool has_only_ended_waits(const Inquest *inquest)
{
    return !has(inquest, PROFILE_WALL) && !lacks_waits(inquest);
}

static bool lacks_dumps(const Inquest *inquest)
{
    return !has(inquest, PROFILE_DUMPS);
}

static bool lacks_requests(const Inquest *inquest)
{
    return !has(inquest, PROFILE_REQUESTS);
}

static bool lacks_pauses(const Inquest *inquest)
{
    return !has(inquest, CONTEXT_PAUSES) && !has(inquest, CONTEXT_THREADS);
}

static bool lacks_survivors(const Inquest *inquest)
{
    for (size_t s = 0; s < inquest->subjects.count; s++) {
        const Evidence *live = &inquest->subjects.items[s].samples[SIGNAL_SURVIVING];
        for (size_t i = 0; i < live->count; i++)
            if (code_site(inquest->code, live->items[i].stack) != NO_ID)
                return false;
    }
    return !has(inquest, PROFILE_LIVE) || inquest->subjects.count;
}

static bool has_cut_stacks(const Inquest *inquest)
{
    double all = 0, cut = 0;
    for (size_t s = 0; s < inquest->subjects.count; s++) {
        for (Signal signal = SIGNAL_RUNNING; signal <= SIGNAL_HELD; signal++) {
            const Evidence *sample = &inquest->subjects.items[s].samples[signal];
            for (size_t i = 0; i < sample->count; i++) {
                all += sample->items[i].weight;
                cut += stack_is_truncated(inquest->dataset, sample->items[i].stack)
                           ? sample->items[i].weight
                           : 0;
            }
        }
    }
    return cut > CUT_SHARE * all;
}

static bool falls_short(const Inquest *inquest, Shortfall shortfalls)
{
    for (size_t i = 0; i < inquest->dataset->profiles.count; i++)
        if (inquest->dataset->profiles.items[i].shortfalls & shortfalls)
            return true;
    return false;
}

static bool is_throttled(const Inquest *inquest)
{
    return falls_short(inquest, SHORTFALL_THROTTLED);
}

static bool has_few_exceptions(const Inquest *inquest)
{
    return !has(inquest, PROFILE_EXCEPTIONS) || falls_short(inquest, SHORTFALL_ONLY_ERRORS);
}

static bool misses_virtual_monitors(const Inquest *inquest)
{
    return falls_short(inquest, SHORTFALL_VIRTUAL_MONITORS);
}

static bool misses_virtual_waits(const Inquest *inquest)
{
    return falls_short(inquest, SHORTFALL_VIRTUAL) ||
           (falls_short(inquest, SHORTFALL_UNMOUNTED) && !misses_virtual_monitors(inquest));
}

static const struct {
    bool (*applies)(const Inquest *inquest);
    BlindSpot spot;
    bool infers_from_absence; /* of a profile, which an option may have caused */
} RULES[] = {
    {is_narrowed,
     {"options",
      "Options leave out some profiles or stacks, and so the troubles that show only in those.",
      "Convert without naming a profile or a filter."}},
    {lacks_running,
     {"cpu", "There are no CPU samples, so what threads run is unknown.",
      "Record with async-profiler and `-e cpu`, or with the JDK and `settings=profile`."},
     .infers_from_absence = true},
    {lacks_waits,
     {"wall", "There are no wall-clock samples, so what threads wait for is unknown.",
      "Record with async-profiler and `--wall 50ms`."},
     .infers_from_absence = true},
    {has_only_ended_waits,
     {"unended-waits",
      "There are no wall-clock samples: short waits are missing, and so is one that never ends.",
      "Record with async-profiler and `--wall 50ms`, or with the JDK and "
      "`jdk.ThreadDump#period=10s,locking-threshold=1ms`."},
     .infers_from_absence = true},
    {misses_virtual_waits,
     {"virtual-threads", "Some of the time that virtual threads wait is missing.",
      "Record with the JDK 25 and "
      "`method-trace=java.lang.VirtualThread::park;java.lang.VirtualThread::parkNanos`."}},
    {misses_virtual_monitors,
     {"virtual-monitors", "The time that virtual threads wait to enter a monitor is missing.",
      "Take `jcmd PID Thread.dump_to_file` during the trouble."}},
    {lacks_dumps,
     {"thread-dumps",
      "There is no thread dump, so a deadlock cannot be told from other stuck threads.",
      "Record with the JDK and `jdk.ThreadDump#period=10s`, or add `--jfrsync profile` to "
      "async-profiler."},
     .infers_from_absence = true},
    {lacks_pauses,
     {"jvm-events",
      "The JVM's own events are missing: GC pauses, safepoints and throttling can only be "
      "inferred.",
      "Add `--jfrsync profile` to async-profiler."}},
    {has_cut_stacks,
     {"cut-stacks", "Many stacks are cut short, so callers may be missing.",
      "Run with `-XX:FlightRecorderOptions:stackdepth=512`, or raise async-profiler's "
      "`--jstackdepth`."}},
    {is_throttled,
     {"throttle",
      "The recorder dropped events to keep to a rate, so bursts look smaller than they were.",
      "Raise the event's throttle, as in `jdk.SocketRead#throttle=off`."}},
    {lacks_requests,
     {"requests", "No requests are marked, so slow ones cannot be told from fast ones.",
      "Record with async-profiler and `--trace my.Class.method`, with JDK 25 and "
      "`method-trace=my.Class::method`, or with a timed event of your own."},
     .infers_from_absence = true},
    {lacks_survivors,
     {"live-objects",
      "No stacks of live objects are recorded, so a leak's code can only be guessed.",
      "Record with the JDK and `memory-leaks=stack-traces`, or with async-profiler and `--alloc "
      "512k --live`."},
     .infers_from_absence = true},
    {has_few_exceptions,
     {"exceptions", "Exceptions are not recorded.", "Record with the JDK and `exceptions=all`."},
     .infers_from_absence = true},
};

BlindSpots blind_spots_find(const Inquest *inquest)
{
    BlindSpots spots = {0};
    for (size_t i = 0; i < LENGTH(RULES); i++)
        if (!(RULES[i].infers_from_absence && is_narrowed(inquest)) && RULES[i].applies(inquest))
            VEC_PUSH(&spots, RULES[i].spot);
    return spots;
}
