#include "import/event_rules.h"

#include "base/memory.h"

/* clang-format off */
const EventRule EVENT_RULES[] = {
    {"jdk.ExecutionSample",      PROFILE_CPU,        1, WHEN_MAIN_ENGINE},
    {"jdk.ExecutionSample",      TARGET_CPU_OR_WALL, 1, WHEN_OLD_ASPROF},
    {"datadog.ExecutionSample",  PROFILE_CPU,        2, .count = "weight"},
    {"jdk.ExecutionSample",      PROFILE_CPU,        3, WHEN_JDK},
    {"jdk.CPUTimeSample",        PROFILE_CPU,        4, .quirk = QUIRK_AMOUNT_IS_TIME, .amount = "samplingPeriod"},
    {"jdk.CPUTimeSample",        PROFILE_CPU_TIME,   0, .quirk = QUIRK_AMOUNT_IS_TIME, .amount = "samplingPeriod"},

    {"jdk.ExecutionSample",      PROFILE_WALL, 1, WHEN_WALL_ENGINE},
    {"profiler.WallClockSample", PROFILE_WALL, 1, .count = "samples", .span = "timeSpan"},
    {"datadog.MethodSample",     PROFILE_WALL, 2, .count = "weight"},

    {"jdk.ObjectAllocationInNewTLAB",   PROFILE_ALLOC, 1, .amount = "tlabSize", .fallback = "allocationSize", .leaf = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", PROFILE_ALLOC, 1, .amount = "allocationSize", .leaf = "objectClass"},
    {"datadog.ObjectSample",            PROFILE_ALLOC, 2, .amount = "size", .scale = "weight", .leaf = "objectClass"},
    {"jdk.ObjectAllocationSample",      PROFILE_ALLOC, 3, .quirk = QUIRK_FIRST_WEIGHT, .amount = "weight", .leaf = "objectClass"},

    {"profiler.LiveObject",    PROFILE_LIVE, 1, .quirk = QUIRK_REPEATED, .start = "allocationTime", .amount = "allocationSize", .leaf = "objectClass"},
    {"datadog.HeapLiveObject", PROFILE_LIVE, 2, .quirk = QUIRK_REPEATED, .amount = "size", .scale = "weight", .leaf = "objectClass"},
    {"jdk.OldObjectSample",    PROFILE_LIVE, 3, .quirk = QUIRK_REPEATED, .start = "allocationTime", .amount = "objectSize", .leaf = "object"},

    {"jdk.JavaMonitorEnter", PROFILE_LOCK, 1, .quirk = QUIRK_EXTRA_IS_THREAD, .span = "duration", .extra = "previousOwner", .leaf = "monitorClass"},
    {"jdk.ThreadPark",       PROFILE_LOCK, 1, WHEN_LOCK_PARK, .span = "duration", .leaf = "parkedClass"},
    {"jdk.ThreadPark",       PROFILE_WAIT, 0, WHEN_IDLE_PARK, .span = "duration"},
    {"jdk.JavaMonitorWait",  PROFILE_WAIT, .span = "duration"},
    {"jdk.ThreadSleep",      PROFILE_WAIT, .span = "duration"},

    {"jdk.FileRead",    PROFILE_IO, .span = "duration", .extra = "bytesRead"},
    {"jdk.FileWrite",   PROFILE_IO, .span = "duration", .extra = "bytesWritten"},
    {"jdk.FileForce",   PROFILE_IO, .span = "duration"},
    {"jdk.SocketRead",  PROFILE_IO, .span = "duration", .extra = "bytesRead"},
    {"jdk.SocketWrite", PROFILE_IO, .span = "duration", .extra = "bytesWritten"},

    {"jdk.JavaErrorThrow",      PROFILE_EXCEPTIONS, 0, .quirk = QUIRK_COUNTS_ERRORS, .leaf = "thrownClass"},
    {"jdk.JavaExceptionThrow",  PROFILE_EXCEPTIONS, 1, .leaf = "thrownClass"},
    {"datadog.ExceptionSample", PROFILE_EXCEPTIONS, 2, .leaf = "type"},

    {"profiler.Malloc",     PROFILE_NATIVEMEM,  .amount = "size", .extra = "address"},
    {"profiler.NativeLock", PROFILE_NATIVELOCK, .span = "duration"},
    {"jdk.MethodTrace",     PROFILE_TRACE,      .span = "duration"},

    {"jdk.GCPhasePause",       TRACK_GC,        1, .span = "duration"},
    {"jdk.ExecuteVMOperation", TRACK_SAFEPOINT, 1, WHEN_FLAGGED, .span = "duration", .extra = "safepoint"},
    {"jdk.CPULoad",            TRACK_LOAD,      1, .quirk = QUIRK_AMOUNT_IS_LOAD, .scale = "jvmUser", .second_scale = "jvmSystem"},
    {"jdk.GCHeapSummary",      TRACK_HEAP,      1, .amount = "heapUsed"},

    {"profiler.Free",   TARGET_FREE,         .extra = "address"},
    {"profiler.Span",   TARGET_SPAN,         .span = "duration", .tag = "tag"},
    {"jdk.MethodTrace", TARGET_SPAN,         .span = "duration"},
    {"jdk.ThreadStart", TARGET_THREAD_START, 0},
};
/* clang-format on */

const size_t EVENT_RULE_COUNT = LENGTH(EVENT_RULES);

const EventRule ANY_EVENT_RULE = {NULL, PROFILE_EVENT, .span = "duration"};

const EventRule PERF_EVENT_RULE = {NULL, PROFILE_EVENT};

const EventRule *event_rule_for_perf(Text event)
{
    static const EventRule clock = {NULL, PROFILE_CPU, 1, .amount = "period"},
                           task_clock = {NULL, PROFILE_CPU, 2, .amount = "period"},
                           cycles = {NULL, PROFILE_CPU, 3};
    static const char *const cycle_names[] = {"cycles",           "cpu-cycles",       "cpu/cycles/",
                                              "cpu_core/cycles/", "cpu_atom/cycles/", ""};
    for (size_t i = 0; i < LENGTH(cycle_names); i++)
        if (text_is(text_slice(event, 0, text_find(event, "/freq=")), cycle_names[i]))
            return &cycles;
    return text_starts_with(event, "cpu-clock")    ? &clock
           : text_starts_with(event, "task-clock") ? &task_clock
                                                   : NULL;
}

const EventRule *event_rule_find(Text type, unsigned target)
{
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        if ((target == TARGET_LIMIT || rule->target == target) && text_is(type, rule->type))
            return rule;
    return NULL;
}

bool is_lock_class(Text name)
{
    return text_starts_with(name, "java/util/concurrent/locks/ReentrantLock$") ||
           text_starts_with(name, "java/util/concurrent/locks/ReentrantReadWriteLock$") ||
           text_starts_with(name, "java/util/concurrent/Semaphore$") ||
           text_is(name, "java/util/concurrent/locks/StampedLock");
}
