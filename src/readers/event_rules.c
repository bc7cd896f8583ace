#include "readers/event_rules.h"

#include "base/memory.h"

/* clang-format off */
#define GC_ID {"gcId", COLUMN_JOIN_ID}
#define SAFEPOINT_ID {"safepointId", COLUMN_JOIN_ID}
#define ROOT_SPAN_ID {"localRootSpanId", COLUMN_REQUEST_ID}
#define BEFORE_GC .tag = "when", .only_tag = "Before GC"
#define AFTER_GC .tag = "when", .only_tag = "After GC"

const EventRule EVENT_RULES[] = {
    {"jdk.ExecutionSample",      PROFILE_CPU,        1, WHEN_MAIN_ENGINE},
    {"jdk.ExecutionSample",      TARGET_CPU_OR_WALL, 1, WHEN_OLD_ASPROF},
    {"datadog.ExecutionSample",  PROFILE_CPU,        2, .count = "weight", .values = {ROOT_SPAN_ID}},
    {"jdk.ExecutionSample",      PROFILE_CPU,        3, WHEN_JDK},
    {"jdk.CPUTimeSample",        PROFILE_CPU,        4, .values = {{"samplingPeriod", COLUMN_INTERVAL}}},
    {"jdk.CPUTimeSample",        PROFILE_CPU_TIME,   0, .values = {{"samplingPeriod", COLUMN_INTERVAL}}},

    {"jdk.ExecutionSample",      PROFILE_WALL, 1, WHEN_WALL_ENGINE},
    {"profiler.WallClockSample", PROFILE_WALL, 1, .count = "samples", .span = "timeSpan"},
    {"datadog.MethodSample",     PROFILE_WALL, 2, .count = "weight", .values = {ROOT_SPAN_ID}},

    {"jdk.ObjectAllocationInNewTLAB",   PROFILE_ALLOC, 1, .values = {{"tlabSize", COLUMN_BYTES}, {"allocationSize", COLUMN_OBJECT_SIZE}}, .leaf = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", PROFILE_ALLOC, 1, .values = {{"allocationSize", COLUMN_BYTES}}, .leaf = "objectClass"},
    {"datadog.ObjectSample",            PROFILE_ALLOC, 2, .values = {{"size", COLUMN_BYTES}, ROOT_SPAN_ID}, .scale = "weight", .leaf = "objectClass"},
    {"jdk.ObjectAllocationSample",      PROFILE_ALLOC, 3, .quirk = QUIRK_FIRST_WEIGHT, .values = {{"weight", COLUMN_BYTES}}, .leaf = "objectClass"},

    {"profiler.LiveObject",    PROFILE_LIVE, 1, .quirk = QUIRK_REPEATED, .start = "allocationTime", .values = {{"allocationSize", COLUMN_BYTES}}, .leaf = "objectClass"},
    {"datadog.HeapLiveObject", PROFILE_LIVE, 2, .quirk = QUIRK_REPEATED, .values = {{"size", COLUMN_BYTES}}, .scale = "weight", .leaf = "objectClass"},
    {"jdk.OldObjectSample",    PROFILE_LIVE, 3, .quirk = QUIRK_REPEATED, .start = "allocationTime", .leaf = "object"},

    {"jdk.JavaMonitorEnter", PROFILE_LOCK, 1, .span = "duration", .values = {{"previousOwner", COLUMN_OWNER}}, .leaf = "monitorClass"},
    {"jdk.ThreadPark",       PROFILE_LOCK, 1, WHEN_LOCK_PARK, .span = "duration", .leaf = "parkedClass"},
    {"jdk.ThreadPark",       PROFILE_WAIT, 0, WHEN_IDLE_PARK, .span = "duration"},
    {"jdk.JavaMonitorWait",  PROFILE_WAIT, .span = "duration"},
    {"jdk.ThreadSleep",      PROFILE_WAIT, .span = "duration"},

    {"jdk.FileRead",    PROFILE_IO, .span = "duration", .values = {{"bytesRead", COLUMN_BYTES}}},
    {"jdk.FileWrite",   PROFILE_IO, .span = "duration", .values = {{"bytesWritten", COLUMN_BYTES}}},
    {"jdk.FileForce",   PROFILE_IO, .span = "duration"},
    {"jdk.SocketRead",  PROFILE_IO, .span = "duration", .values = {{"bytesRead", COLUMN_BYTES}}},
    {"jdk.SocketWrite", PROFILE_IO, .span = "duration", .values = {{"bytesWritten", COLUMN_BYTES}}},

    {"jdk.JavaErrorThrow",      PROFILE_EXCEPTIONS, 0, .leaf = "thrownClass"},
    {"jdk.JavaExceptionThrow",  PROFILE_EXCEPTIONS, 1, .leaf = "thrownClass"},
    {"datadog.ExceptionSample", PROFILE_EXCEPTIONS, 2, .values = {ROOT_SPAN_ID}, .leaf = "type"},

    {"profiler.Malloc",     PROFILE_NATIVEMEM,  .values = {{"size", COLUMN_BYTES}, {"address", COLUMN_ADDRESS}}},
    {"profiler.NativeLock", PROFILE_NATIVELOCK, .span = "duration"},
    {"jdk.MethodTrace",     PROFILE_TRACE,      .span = "duration", .leaf = "method"},
    {"jdk.ThreadDump",      PROFILE_DUMPS,      .dump = "result"},

    {"profiler.Span",    PROFILE_REQUESTS, .span = "duration", .name = "tag"},
    {"jdk.MethodTrace",  PROFILE_REQUESTS, 0, WHEN_TRACED_CALL, .span = "duration", .name = "method"},
    {"jdk.MethodTrace",  PROFILE_REQUESTS, 0, WHEN_NOT_JDK, .span = "duration"},
    {"datadog.Endpoint", PROFILE_REQUESTS, .span = "duration", .values = {ROOT_SPAN_ID}, .name = "endpoint"},

    {"jdk.GCPhasePause",       CONTEXT_PAUSES,        1, .span = "duration"},
    {"jdk.ExecuteVMOperation", CONTEXT_SAFEPOINTS, 1, WHEN_FLAGGED, .span = "duration", .flag = "safepoint"},
    {"jdk.CPULoad",            CONTEXT_LOAD,      1, .values = {{"jvmUser", COLUMN_JVM_LOAD}, {"jvmSystem", COLUMN_JVM_LOAD}, {"machineTotal", COLUMN_MACHINE_LOAD}}},
    {"jdk.GCHeapSummary",      CONTEXT_HEAP,      1, AFTER_GC, .values = {{"heapUsed", COLUMN_HEAP_USED}}},

    {"jdk.GarbageCollection", CONTEXT_COLLECTIONS, 1, WHEN_JDK, .span = "duration", .values = {GC_ID, {"sumOfPauses", COLUMN_PAUSE_TIME}, {"longestPause", COLUMN_LONGEST_PAUSE}}},
    {"jdk.GCHeapSummary",     CONTEXT_COLLECTIONS, 1, WHEN_JDK, BEFORE_GC, .values = {GC_ID, {"heapUsed", COLUMN_HEAP_BEFORE}}},
    {"jdk.GCHeapSummary",     CONTEXT_COLLECTIONS, 1, WHEN_JDK, AFTER_GC, .values = {GC_ID, {"heapUsed", COLUMN_HEAP_AFTER}, {"heapSpace.reservedSize", COLUMN_HEAP_LIMIT}}},
    {"jdk.MetaspaceSummary",  CONTEXT_COLLECTIONS, 1, WHEN_JDK, AFTER_GC, .values = {GC_ID, {"metaspace.used", COLUMN_METASPACE_AFTER}}},
    /* async-profiler reads the heap once a second, if there has been a collection. */
    {"jdk.GCHeapSummary",     CONTEXT_COLLECTIONS, 2, WHEN_NOT_JDK, AFTER_GC, .values = {{"heapUsed", COLUMN_HEAP_AFTER}, {"heapSpace.reservedSize", COLUMN_HEAP_LIMIT}}},

    {"jdk.ExecuteVMOperation",            CONTEXT_STOPS, 1, WHEN_FLAGGED, .thread = "caller", .span = "duration", .flag = "safepoint", .values = {SAFEPOINT_ID}},
    {"jdk.SafepointBegin",                CONTEXT_STOPS, 1, .span = "duration", .values = {SAFEPOINT_ID, {"duration", COLUMN_TIME_TO_SAFEPOINT}}},
    {"jdk.SafepointStateSynchronization", CONTEXT_STOPS, 1, .span = "duration", .values = {SAFEPOINT_ID, {"duration", COLUMN_TIME_TO_SAFEPOINT}}},
    {"jdk.SafepointEnd",                  CONTEXT_STOPS, 1, .span = "duration", .values = {SAFEPOINT_ID}},

    {"jdk.ZAllocationStall",    CONTEXT_STALLS,      .span = "duration", .values = {{"size", COLUMN_BYTES}}},
    {"jdk.VirtualThreadPinned", CONTEXT_PINNING,     .span = "duration", .values = {{"carrierThread", COLUMN_CARRIER}}},
    {"jdk.SystemGC",            CONTEXT_EXPLICIT_GC, .span = "duration"},

    {"jdk.ThreadCPULoad",          CONTEXT_THREAD_LOAD,   .values = {{"user", COLUMN_THREAD_LOAD}, {"system", COLUMN_THREAD_LOAD}}},
    {"jdk.ContainerCPUUsage",      CONTEXT_CONTAINER_CPU, .quirk = QUIRK_RUNNING_TOTALS, .values = {{"cpuTime", COLUMN_CPU_TIME}}},
    {"jdk.ContainerCPUThrottling", CONTEXT_THROTTLING,    .quirk = QUIRK_RUNNING_TOTALS, .values = {{"cpuThrottledTime", COLUMN_THROTTLED_TIME}, {"cpuElapsedSlices", COLUMN_SLICES}, {"cpuThrottledSlices", COLUMN_THROTTLED_SLICES}}},
    {"jdk.JavaThreadStatistics",   CONTEXT_THREADS,       .values = {{"activeCount", COLUMN_LIVE_THREADS}, {"daemonCount", COLUMN_DAEMON_THREADS}}},
    {"jdk.ResidentSetSize",        CONTEXT_RESIDENT,      .values = {{"size", COLUMN_RESIDENT}}},

    {"profiler.Free",   TARGET_FREE,         .values = {{"address", COLUMN_ADDRESS}}},
    {"jdk.ThreadStart", TARGET_THREAD_START, .thread = "thread"},

    {"jdk.ExceptionStatistics",        TARGET_THROWN,       .values = {{"throwables", COLUMN_THROWN}}},
    {"datadog.ExceptionCount",         TARGET_THROWN,       .values = {{"count", COLUMN_THROWN}}, .leaf = "type"},
    {"jdk.CPUTimeSamplesLost",         TARGET_LOST_SAMPLES, .count = "lostSamples"},
    {"datadog.WallClockSamplingEpoch", TARGET_WALL_POOL,    .values = {{"samplePoolSize", COLUMN_POOL_THREADS}, {"numSuccessfulSamples", COLUMN_TAKEN_THREADS}}},
};
/* clang-format on */

const size_t EVENT_RULE_COUNT = LENGTH(EVENT_RULES);

const EventRule ANY_EVENT_RULE = {NULL, PROFILE_EVENT, .span = "duration"};

const EventRule ANY_REQUEST_RULE = {NULL, PROFILE_REQUESTS, 0, WHEN_LASTING, .span = "duration"};

const EventRule TRACED_PARK_RULES[] = {
    {"jdk.MethodTrace", PROFILE_LOCK, 0, WHEN_TRACED_LOCK, .span = "duration", .leaf = "method"},
    {"jdk.MethodTrace", PROFILE_WAIT, 0, WHEN_TRACED_WAIT, .span = "duration"},
};

const EventRule PERF_EVENT_RULE = {NULL, PROFILE_EVENT, .values = {{"period", COLUMN_PERIODS}}};

const EventRule *event_rule_find(Text type, unsigned target)
{
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        if (rule->target == target && text_is(type, rule->type))
            return rule;
    return NULL;
}

TargetSet event_rule_targets(Text type)
{
    TargetSet targets = 0;
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        targets |= text_is(type, rule->type) ? TARGET_BIT(rule->target) : 0;
    return targets;
}

bool is_lock_class(Text name)
{
    return text_starts_with(name, "java/util/concurrent/locks/ReentrantLock$") ||
           text_starts_with(name, "java/util/concurrent/locks/ReentrantReadWriteLock$") ||
           text_starts_with(name, "java/util/concurrent/Semaphore") ||
           text_is(name, "java/util/concurrent/locks/StampedLock");
}
