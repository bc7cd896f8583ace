#include "merge/estimates/weights.h"

#include <math.h>

#define DEFAULT_CPU_INTERVAL_NS (10 * MS_NS)
#define DEFAULT_WALL_INTERVAL_NS (50 * MS_NS)
#define LONGEST_INTERVAL_NS (3600 * SECOND_NS)
enum {
    DEFAULT_ALLOCATION_INTERVAL_BYTES = 524287,
    /* An object this many times smaller than the interval weighs the interval, within 2%. */
    SMALL_OBJECT_RATIO = 32,
};

/* A row for each of async-profiler's profiles: where its settings are, and its interval's name. */
static const struct {
    const char *event, *interval;
} ASPROF_SETTINGS[TARGET_LIMIT] = {
    [PROFILE_CPU] = {"jdk.ExecutionSample"},
    [PROFILE_WALL] = {"profiler.WallClockSample"},
    [PROFILE_ALLOC] = {"jdk.ObjectAllocationInNewTLAB", "alloc"},
    [PROFILE_LIVE] = {"jdk.ObjectAllocationInNewTLAB", "alloc"},
    [PROFILE_LOCK] = {"jdk.JavaMonitorEnter", "lock"},
    [PROFILE_NATIVEMEM] = {"profiler.Malloc", "nativemem"},
    [PROFILE_NATIVELOCK] = {"profiler.NativeLock", "nativelock"},
    [PROFILE_TRACE] = {"jdk.MethodTrace"},
};

const char *asprof_settings_event(unsigned target)
{
    return ASPROF_SETTINGS[target].event ? ASPROF_SETTINGS[target].event : "";
}

Text engine_other_than_cpu(const DecodedChunk *chunk)
{
    static const char *const cpu_engines[] = {"cpu", "itimer", "ctimer", "cpu-clock", "task-clock"};
    Text engine = chunk->producer == PRODUCER_ASPROF
                      ? decoded_setting(chunk, "jdk.ActiveRecording", "event")
                      : text_of("");
    for (size_t i = 0; i < LENGTH(cpu_engines); i++)
        if (text_is(engine, cpu_engines[i]))
            return text_of("");
    return engine;
}

/* 0 stands for the default, and the result is 0 when there is no such setting. */
static int64_t interval_or(const DecodedChunk *chunk, const char *event, const char *name,
                           int64_t usual)
{
    int64_t interval = decoded_number_setting(chunk, event, name);
    return interval ? interval : decoded_setting(chunk, event, name).size ? usual : 0;
}

int64_t sampling_interval_ns(const DecodedChunk *chunk, const Piece *piece)
{
    bool is_wall = piece->rule->target == PROFILE_WALL;
    /* The JDK samples only a few threads in each period, so its samples understate the time. */
    if (chunk->producer == PRODUCER_JDK || chunk->producer == PRODUCER_PERF ||
        (!is_wall && engine_other_than_cpu(chunk).size))
        return 0;
    const char *event =
        chunk->producer == PRODUCER_DATADOG ? piece->rule->type : "jdk.ExecutionSample";
    bool has_own = is_wall && decoded_setting(chunk, event, "wall").size;
    int64_t ns = interval_or(chunk, event, has_own ? "wall" : "interval",
                             is_wall ? DEFAULT_WALL_INTERVAL_NS : DEFAULT_CPU_INTERVAL_NS);
    return ns <= LONGEST_INTERVAL_NS ? ns : 0;
}

static void weigh_samples(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    int64_t interval_ns = rows->column[COLUMN_INTERVAL] ? 0 : sampling_interval_ns(chunk, piece);
    int64_t *intervals =
        interval_ns ? rows_add_column(rows, COLUMN_INTERVAL) : rows->column[COLUMN_INTERVAL];
    for (size_t i = 0; interval_ns && i < rows->count; i++)
        intervals[i] = interval_ns;
    /* Before async-profiler 4.3, a batch did not say how long it was. */
    for (size_t i = 0; intervals && piece->rule->span && !piece->has_span && i < rows->count; i++)
        rows->column[COLUMN_SPAN][i] =
            LESSER(GREATER(rows->column[COLUMN_COUNT][i] - 1, 0) * intervals[i], DURATION_LIMIT_NS);
}

/* The JVM's heap sampler chooses bytes at random, so it misses even some objects that are larger
 * than its interval. The weight is the size over the chance of being chosen. */
static int64_t bytes_per_random_sample(int64_t size, int64_t interval)
{
    if (size <= interval / SMALL_OBJECT_RATIO)
        return interval;
    return (int64_t)((double)size / -expm1(-(double)size / (double)interval));
}

static void weigh_objects(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    int64_t interval = interval_or(chunk, ASPROF_SETTINGS[PROFILE_ALLOC].event, "alloc",
                                   DEFAULT_ALLOCATION_INTERVAL_BYTES);
    int64_t *amount = rows->column[COLUMN_BYTES];
    bool is_live = piece->rule->target == PROFILE_LIVE;
    const int64_t *size = is_live ? amount : rows->column[COLUMN_OBJECT_SIZE];
    /* Any other amount is the size of a TLAB, from the sampler that counts those. */
    for (size_t i = 0; interval && i < rows->count; i++)
        if (is_live || amount[i] == GREATER(size[i], interval))
            amount[i] = bytes_per_random_sample(size[i], interval);
}

static void weigh_asprof(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    unsigned target = piece->rule->target;
    bool is_duration = TABLE_TRAITS[target].spread == SPREAD_EVEN;
    int64_t *amounts = rows->column[is_duration ? COLUMN_DURATION : COLUMN_BYTES];
    if (!amounts || !ASPROF_SETTINGS[target].interval)
        return;
    if (target == PROFILE_LIVE || rows->column[COLUMN_OBJECT_SIZE])
        weigh_objects(chunk, piece, rows);
    /* It adds up bytes or waiting, and keeps the event that completes an interval. */
    int64_t interval = decoded_number_setting(chunk, ASPROF_SETTINGS[target].event,
                                              ASPROF_SETTINGS[target].interval);
    for (size_t i = 0; i < rows->count; i++)
        amounts[i] = GREATER(amounts[i], interval);
}

/* Some recorders leave a TLAB's size at 0. */
static void fill_in_sizes(Rows *rows)
{
    int64_t *bytes = rows_add_column(rows, COLUMN_BYTES);
    for (size_t i = 0; i < rows->count; i++)
        bytes[i] = bytes[i] ? bytes[i] : rows->column[COLUMN_OBJECT_SIZE][i];
}

static void weigh_leaks(Rows *rows)
{
    int64_t *unreleased = rows_add_column(rows, COLUMN_UNRELEASED_BYTES);
    for (size_t i = 0; i < rows->count; i++)
        unreleased[i] = rows->column[COLUMN_UNRELEASED_COUNT][i] * rows->column[COLUMN_BYTES][i];
}

void weights_apply(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    unsigned target = piece->rule->target;
    if (TABLE_TRAITS[target].spread == SPREAD_EVEN && piece->has_span)
        memcpy(rows_add_column(rows, COLUMN_DURATION), rows->column[COLUMN_SPAN],
               rows->count * sizeof(int64_t));
    if (rows->column[COLUMN_OBJECT_SIZE])
        fill_in_sizes(rows);
    if (target == PROFILE_CPU || target == PROFILE_WALL)
        weigh_samples(chunk, piece, rows);
    else if (chunk->producer == PRODUCER_ASPROF)
        weigh_asprof(chunk, piece, rows);
    if (rows->column[COLUMN_UNRELEASED_COUNT] && rows->column[COLUMN_BYTES])
        weigh_leaks(rows);
}
