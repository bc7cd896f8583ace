#include "model/kinds.h"

#include <strings.h>

/* clang-format off */
static const Measure
    SAMPLES          = {"samples", "samples",  UNIT_COUNT, COLUMN_COUNT,    COLUMN_NONE,     SPREAD_NONE},
    EVENTS           = {"count",   "count",    UNIT_COUNT, COLUMN_COUNT,    COLUMN_NONE,     SPREAD_NONE},
    THROWS           = {"count",   "count",    UNIT_COUNT, COLUMN_COUNT,    COLUMN_NONE,     SPREAD_SAMPLES},
    OBJECTS          = {"objects", "objects",  UNIT_COUNT, COLUMN_COUNT,    COLUMN_NONE,     SPREAD_NONE},
    CPU_TIME         = {"time",    "CPU time", UNIT_NS,    COLUMN_COUNT,    COLUMN_INTERVAL, SPREAD_NONE},
    WALL_SAMPLES     = {"samples", "samples",  UNIT_COUNT, COLUMN_COUNT,    COLUMN_NONE,     SPREAD_SAMPLES},
    WALL_TIME        = {"time",    "time",     UNIT_NS,    COLUMN_COUNT,    COLUMN_INTERVAL, SPREAD_SAMPLES},
    DURATION         = {"time",    "time",     UNIT_NS,    COLUMN_DURATION, COLUMN_NONE,     SPREAD_EVEN},
    BYTES            = {"bytes",   "bytes",    UNIT_BYTES, COLUMN_BYTES,    COLUMN_NONE,     SPREAD_NONE},
    PERIODS          = {"period",  "counted events", UNIT_COUNT, COLUMN_PERIODS, COLUMN_NONE, SPREAD_NONE},
    LOAD             = {"load",    "load",     UNIT_COUNT, COLUMN_JVM_LOAD,  COLUMN_NONE,    SPREAD_NONE},
    HEAP_USED        = {"bytes",   "bytes",    UNIT_BYTES, COLUMN_HEAP_USED, COLUMN_NONE,    SPREAD_NONE},
    UNRELEASED_BYTES = {"unreleased-bytes", "unreleased bytes", UNIT_BYTES, COLUMN_UNRELEASED_BYTES, COLUMN_NONE, SPREAD_NONE},
    UNRELEASED_COUNT = {"unreleased-count", "unreleased count", UNIT_COUNT, COLUMN_UNRELEASED_COUNT, COLUMN_NONE, SPREAD_NONE};
/* clang-format on */

#define WITH_ASPROF(options) "record with async-profiler and `" options "`"
#define WITH_JDK(options) "with the JDK and `" options "`"

const TableTraits TABLE_TRAITS[TABLE_KIND_COUNT] = {
    [PROFILE_CPU] = {"cpu",
                     "CPU",
                     "CPU samples",
                     WITH_ASPROF("-e cpu") ", or " WITH_JDK("settings=profile"),
                     SPREAD_NONE,
                     {&SAMPLES, &CPU_TIME, &PERIODS}},
    [PROFILE_CPU_TIME] = {"cpu-time",
                          "CPU time",
                          "CPU-time samples of JDK 25",
                          "record with JDK 25 on Linux and `jdk.CPUTimeSample#enabled=true`",
                          SPREAD_NONE,
                          {&CPU_TIME, &SAMPLES}},
    [PROFILE_WALL] = {"wall",
                      "Wall clock",
                      "wall-clock samples",
                      WITH_ASPROF("--wall 50ms"),
                      SPREAD_SAMPLES,
                      {&WALL_SAMPLES, &WALL_TIME}},
    [PROFILE_ALLOC] = {"alloc",
                       "Allocation",
                       "heap allocations",
                       WITH_ASPROF("--alloc 512k") ", or " WITH_JDK("settings=profile"),
                       SPREAD_NONE,
                       {&BYTES, &SAMPLES}},
    [PROFILE_LIVE] = {"live",
                      "Live objects",
                      "live or old objects",
                      WITH_ASPROF("--alloc 512k --live") ", or " WITH_JDK(
                          "memory-leaks=stack-traces"),
                      SPREAD_NONE,
                      {&BYTES, &OBJECTS}},
    [PROFILE_LOCK] = {"lock",
                      "Locks",
                      "contended monitors and locks",
                      WITH_ASPROF("--lock 1ms") ", or " WITH_JDK("locking-threshold=1ms"),
                      SPREAD_EVEN,
                      {&DURATION, &EVENTS}},
    [PROFILE_WAIT] = {"wait",
                      "Waiting",
                      "waits, sleeps and idle parks",
                      "record " WITH_JDK("settings=profile"),
                      SPREAD_EVEN,
                      {&DURATION, &EVENTS}},
    [PROFILE_IO] = {"io",
                    "I/O",
                    "file and socket operations",
                    "record " WITH_JDK("jdk.SocketRead#threshold=1ms,jdk.FileRead#threshold=1ms"),
                    SPREAD_EVEN,
                    {&DURATION, &BYTES, &EVENTS}},
    [PROFILE_EXCEPTIONS] = {"exceptions",
                            "Exceptions",
                            "exceptions and errors",
                            "record " WITH_JDK("exceptions=all"),
                            SPREAD_SAMPLES,
                            {&THROWS}},
    [PROFILE_NATIVEMEM] = {"nativemem",
                           "Native memory",
                           "native allocations",
                           WITH_ASPROF("--nativemem 512k"),
                           SPREAD_NONE,
                           {&BYTES, &EVENTS, &UNRELEASED_BYTES, &UNRELEASED_COUNT}},
    [PROFILE_NATIVELOCK] = {"nativelock",
                            "Native locks",
                            "contended native locks",
                            WITH_ASPROF("--nativelock 1ms"),
                            SPREAD_EVEN,
                            {&DURATION, &EVENTS}},
    [PROFILE_TRACE] =
        {"trace",
         "Method traces",
         "method traces",
         WITH_ASPROF(
             "--trace my.Class.method") ", or with JDK 25 and `method-trace=my.Class::method`",
         SPREAD_EVEN,
         {&DURATION, &EVENTS}},
    [PROFILE_EVENT] =
        {"event",
         "Events",
         "events",
         "check the name against `jfr summary`, or enable the event in the recording's settings",
         SPREAD_EVEN,
         {&EVENTS, &DURATION, &PERIODS}},
    [CONTEXT_PAUSES] = {"gc", "GC", "GC pauses", NULL, SPREAD_EVEN, {&DURATION}, .is_track = true},
    [CONTEXT_SAFEPOINTS] =
        {"safepoint", "Safepoint", "Safepoints", NULL, SPREAD_EVEN, {&DURATION}, .is_track = true},
    [CONTEXT_LOAD] = {"load",
                      "CPU load",
                      "JVM's share of all CPUs",
                      NULL,
                      SPREAD_NONE,
                      {&LOAD, &EVENTS},
                      .is_track = true},
    [CONTEXT_HEAP] =
        {"heap", "Heap", "Heap in use", NULL, SPREAD_NONE, {&HEAP_USED, &EVENTS}, .is_track = true},
};

const char *const THREAD_STATE_NAMES[STATE_COUNT] = {"unknown",
                                                     "default",
                                                     "runnable",
                                                     "sleeping",
                                                     "new",
                                                     "terminated",
                                                     "in_object_wait",
                                                     "in_object_wait_timed",
                                                     "parked",
                                                     "parked_timed",
                                                     "blocked_on_monitor_enter",
                                                     "contended",
                                                     "waiting",
                                                     "breakpoint",
                                                     "syscall"};

ThreadState thread_state_starting(Text name)
{
    if (text_starts_with(name, "STATE_"))
        name = text_slice(name, strlen("STATE_"), name.size);
    for (ThreadState state = STATE_NONE; state < STATE_COUNT; state++)
        if (name.size && strncasecmp(THREAD_STATE_NAMES[state], name.data, name.size) == 0)
            return state;
    return STATE_NONE;
}
