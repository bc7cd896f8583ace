#include "model/columns.h"

const ColumnTraits COLUMN_TRAITS[COLUMN_LIMIT] = {
    [COLUMN_START] = {"start", VALUE_MS},
    [COLUMN_SPAN] = {"span", VALUE_MS},
    [COLUMN_STACK] = {"stack", VALUE_ID},
    [COLUMN_THREAD] = {"thread", VALUE_ID},
    [COLUMN_STATE] = {"state", VALUE_ID},
    [COLUMN_LABELS] = {"labels", VALUE_ID},
    [COLUMN_OWNER] = {"owner", VALUE_THREAD},
    [COLUMN_CARRIER] = {"carrier", VALUE_THREAD},
    [COLUMN_COUNT] = {"count", VALUE_COUNT, .is_amount = true},
    [COLUMN_DURATION] = {"duration", VALUE_NS, .is_amount = true},
    [COLUMN_BYTES] = {"bytes", VALUE_BYTES, .is_amount = true},
    [COLUMN_PERIODS] = {"periods", VALUE_COUNT, .is_amount = true},
    [COLUMN_UNRELEASED_COUNT] = {"unreleased_count", VALUE_COUNT, .is_amount = true},
    [COLUMN_UNRELEASED_BYTES] = {"unreleased_bytes", VALUE_BYTES, .is_amount = true},
    [COLUMN_DEADLOCKED] = {"deadlocked", VALUE_COUNT, .is_amount = true},
    [COLUMN_PAUSE_TIME] = {"pause_time", VALUE_NS, .is_amount = true},
    [COLUMN_TIME_TO_SAFEPOINT] = {"time_to_safepoint", VALUE_NS, .is_amount = true},
    [COLUMN_CPU_TIME] = {"cpu_time", VALUE_NS, .is_amount = true},
    [COLUMN_THROTTLED_TIME] = {"throttled_time", VALUE_NS, .is_amount = true},
    [COLUMN_SLICES] = {"slices", VALUE_COUNT, .is_amount = true},
    [COLUMN_THROTTLED_SLICES] = {"throttled_slices", VALUE_COUNT, .is_amount = true},
    [COLUMN_WEIGHT] = {"weight", VALUE_COUNT},
    [COLUMN_JVM_LOAD] = {"jvm_load", VALUE_LOAD},
    [COLUMN_MACHINE_LOAD] = {"machine_load", VALUE_LOAD},
    [COLUMN_THREAD_LOAD] = {"thread_load", VALUE_LOAD},
    [COLUMN_HEAP_USED] = {"heap_used", VALUE_BYTES},
    [COLUMN_HEAP_BEFORE] = {"heap_before", VALUE_BYTES},
    [COLUMN_HEAP_AFTER] = {"heap_after", VALUE_BYTES},
    [COLUMN_HEAP_LIMIT] = {"heap_limit", VALUE_BYTES},
    [COLUMN_METASPACE_AFTER] = {"metaspace_after", VALUE_BYTES},
    [COLUMN_LONGEST_PAUSE] = {"longest_pause", VALUE_NS},
    [COLUMN_RESIDENT] = {"resident", VALUE_BYTES},
    [COLUMN_LATENCY] = {"latency", VALUE_NS},
    [COLUMN_LIVE_THREADS] = {"live_threads", VALUE_COUNT},
    [COLUMN_DAEMON_THREADS] = {"daemon_threads", VALUE_COUNT},
    [COLUMN_INTERVAL] = {"interval", VALUE_NS},
    [COLUMN_OBJECT_SIZE] = {"object_size", VALUE_BYTES, .is_working = true},
    [COLUMN_ADDRESS] = {"address", VALUE_ID, .is_working = true},
    [COLUMN_THROWN] = {"thrown", VALUE_COUNT, .is_working = true},
    [COLUMN_LEAD] = {"lead", VALUE_NS, .is_working = true},
    [COLUMN_POOL_THREADS] = {"pool_threads", VALUE_COUNT, .is_working = true},
    [COLUMN_TAKEN_THREADS] = {"taken_threads", VALUE_COUNT, .is_working = true},
    [COLUMN_JOIN_ID] = {"join_id", VALUE_ID, .is_working = true},
    [COLUMN_REQUEST_ID] = {"request_id", VALUE_ID, .is_working = true},
};

ColumnSet columns_of_type(ValueType type)
{
    ColumnSet set = 0;
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        set |= COLUMN_TRAITS[column].type == type ? COLUMN_BIT(column) : 0;
    return set;
}

ColumnSet columns_of_amounts(void)
{
    ColumnSet set = 0;
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        set |= COLUMN_TRAITS[column].is_amount ? COLUMN_BIT(column) : 0;
    return set;
}
