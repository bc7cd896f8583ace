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

    {"jdk.ObjectAllocationInNewTLAB",   PROFILE_ALLOC, 1, .quirk = QUIRK_EXTRA_IS_SIZE, .amount = "tlabSize", .extra = "allocationSize", .leaf = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", PROFILE_ALLOC, 1, .amount = "allocationSize", .leaf = "objectClass"},
    {"datadog.ObjectSample",            PROFILE_ALLOC, 2, .amount = "size", .scale = "weight", .leaf = "objectClass"},
    {"jdk.ObjectAllocationSample",      PROFILE_ALLOC, 3, .quirk = QUIRK_FIRST_WEIGHT, .amount = "weight", .leaf = "objectClass"},

    {"profiler.LiveObject",    PROFILE_LIVE, 1, .quirk = QUIRK_REPEATED, .start = "allocationTime", .amount = "allocationSize", .leaf = "objectClass"},
    {"datadog.HeapLiveObject", PROFILE_LIVE, 2, .quirk = QUIRK_REPEATED, .amount = "size", .scale = "weight", .leaf = "objectClass"},
    {"jdk.OldObjectSample",    PROFILE_LIVE, 3, .quirk = QUIRK_REPEATED, .start = "allocationTime", .leaf = "object"},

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

    {"jdk.JavaErrorThrow",      PROFILE_EXCEPTIONS, 0, .leaf = "thrownClass"},
    {"jdk.JavaExceptionThrow",  PROFILE_EXCEPTIONS, 1, .leaf = "thrownClass"},
    {"datadog.ExceptionSample", PROFILE_EXCEPTIONS, 2, .leaf = "type"},

    {"profiler.Malloc",     PROFILE_NATIVEMEM,  .amount = "size", .extra = "address"},
    {"profiler.NativeLock", PROFILE_NATIVELOCK, .span = "duration"},
    {"jdk.MethodTrace",     PROFILE_TRACE,      .span = "duration", .leaf = "method"},

    {"jdk.GCPhasePause",       TRACK_GC,        1, .span = "duration"},
    {"jdk.ExecuteVMOperation", TRACK_SAFEPOINT, 1, WHEN_FLAGGED, .span = "duration", .extra = "safepoint"},
    {"jdk.CPULoad",            TRACK_LOAD,      1, .quirk = QUIRK_AMOUNT_IS_LOAD, .scale = "jvmUser", .second_scale = "jvmSystem"},
    {"jdk.GCHeapSummary",      TRACK_HEAP,      1, .amount = "heapUsed"},

    {"profiler.Free",   TARGET_FREE,         .extra = "address"},
    {"profiler.Span",   TARGET_SPAN,         .span = "duration", .tag = "tag"},
    {"jdk.MethodTrace", TARGET_SPAN,         .span = "duration"},
    {"jdk.ThreadStart", TARGET_THREAD_START, 0},

    {"jdk.ExceptionStatistics",        TARGET_THROWN,       .extra = "throwables"},
    {"datadog.ExceptionCount",         TARGET_THROWN,       .extra = "count", .leaf = "type"},
    {"jdk.CPUTimeSamplesLost",         TARGET_LOST_SAMPLES, .count = "lostSamples"},
    {"datadog.WallClockSamplingEpoch", TARGET_WALL_POOL,    .amount = "samplePoolSize", .extra = "numSuccessfulSamples"},
};
/* clang-format on */

const size_t EVENT_RULE_COUNT = LENGTH(EVENT_RULES);

const EventRule ANY_EVENT_RULE = {NULL, PROFILE_EVENT, .span = "duration"};

const EventRule PERF_EVENT_RULE = {NULL, PROFILE_EVENT};

const EventRule *event_rule_find(Text type, unsigned target)
{
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        if (rule->target == target && text_is(type, rule->type))
            return rule;
    return NULL;
}

ProfileSet event_rule_targets(Text type)
{
    ProfileSet targets = 0;
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        targets |= text_is(type, rule->type) ? PROFILE_BIT(rule->target) : 0;
    return targets;
}

bool is_lock_class(Text name)
{
    return text_starts_with(name, "java/util/concurrent/locks/ReentrantLock$") ||
           text_starts_with(name, "java/util/concurrent/locks/ReentrantReadWriteLock$") ||
           text_starts_with(name, "java/util/concurrent/Semaphore$") ||
           text_is(name, "java/util/concurrent/locks/StampedLock");
}
