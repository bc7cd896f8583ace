/* Everything that was read from the inputs, in its final form. Writers only read it.
 * Functions, frames, stacks and threads are numbered by content, so equal input gives equal ids. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/id_set.h"
#include "base/notes.h"
#include "model/kinds.h"
#include "model/labels.h"
#include "model/ranges.h"
#include "model/stack_table.h"

typedef struct {
    Text label, value;
} SourceFact;

typedef enum { SIDE_BASELINE, SIDE_TARGET, SIDE_COUNT } Side;

typedef enum {
    COLLECTOR_UNKNOWN,
    COLLECTOR_SERIAL,
    COLLECTOR_PARALLEL,
    COLLECTOR_CMS,
    COLLECTOR_G1,
    COLLECTOR_Z,
    COLLECTOR_SHENANDOAH,
    COLLECTOR_COUNT
} Collector;

extern const char *const COLLECTOR_NAMES[COLLECTOR_COUNT];

/* What a JVM has to work with. Each is 0 where it is unknown, or where there is no limit. */
typedef struct {
    Collector collector;
    int64_t heap_limit_bytes;
    int64_t cores;          /* the machine's hardware threads, which the JVM's load is a share of */
    double container_cores; /* its quota */
    int64_t container_memory_bytes;
} Resources;

/* One process. */
typedef struct {
    Text name;
    Side side;          /* always the first, unless inputs are compared */
    int64_t started_ms; /* when the JVM did; 0 if unknown */
    int64_t shift_ms;   /* what aligning added to its times */
    TimeRanges recorded_ms;
    TimeRanges periods_ms; /* the same, with the pauses between its chunks */
    Resources resources;
    VEC(SourceFact) facts;
    int64_t interval_ns[PROFILE_WALL + 1]; /* between samples, as it was set; 0 when unknown */
} Source;

typedef struct {
    Text name; /* may be empty */
    int64_t tid;
    uint32_t source, pool; /* indexes */
} Thread;

/* Why a profile's figures are only lower bounds. */
typedef enum {
    SHORTFALL_THRESHOLD = 1 << 0,
    SHORTFALL_THROTTLED = 1 << 1,
    SHORTFALL_LOST = 1 << 2,
    SHORTFALL_VIRTUAL = 1 << 3,
    SHORTFALL_ONLY_ERRORS = 1 << 4,
    SHORTFALL_TABLE_FULL = 1 << 5,
    SHORTFALL_POLLED = 1 << 6,
    SHORTFALL_SAMPLED = 1 << 7,
    SHORTFALL_UNTIMED = 1 << 8,
    SHORTFALL_UNMOUNTED = 1 << 9,
    SHORTFALL_FEW_RUNNING = 1 << 10,
    SHORTFALL_NO_RUNNING = 1 << 11,
    SHORTFALL_VIRTUAL_MONITORS = 1 << 12,
} Shortfall;

typedef struct {
    TableKind kind;
    Text key; /* its flag's name, or its event type */
    Text title, remark;
    const Measure *measures[MEASURE_LIMIT]; /* the page's default first */
    size_t measure_count;
    VEC(Segment *) segments; /* roughly in order of time; read them with dataset_unpack() */
    size_t row_count;
    ColumnSet columns;           /* that any segment has */
    IdSet stacks;                /* those that its rows name */
    VEC(TimeRanges) recorded_ms; /* by source */
    unsigned shortfalls;         /* `remark` explains them */
    int64_t threshold_ns;        /* the lowest among its event types, if known */
    bool counts_mislead;         /* its samples stand for unequal periods, so they are no default */
    bool holds_requests;         /* its events are those that mark requests */
    bool is_only_a_member;       /* of busy time; it goes once that is made */
    TargetSet members;           /* the tables whose rows it repeats */
} Table;

typedef VEC(Table) TableList;

typedef struct {
    VEC(Function) functions;
    VEC(Frame) frames;
    VEC(Stack) stacks; /* sorted by their frames */
    VEC(Thread) threads;
    TextList pools; /* their names; see pools.h */
    VEC(Source) sources;
    Labels labels;
    TableList profiles, context;
    Notes notes;
    bool compares, counts_from_boot;
    bool is_narrowed;     /* options name its profiles, or filter its rows by more than time */
    Text name;            /* of the input, for a title */
    TextList application; /* as --app has them; borrowed */

    int64_t resolution_ms;
    TimeRange axis_ms;  /* whole buckets */
    TimeRange range_ms; /* intervals count only inside it; other rows have been filtered */

    /* What the above points into. */
    Arena storage;
    StackTable *stack_table;
    StackId *final_stack_ids; /* by id in `stack_table`, which is what segments hold */
} Dataset;

Dataset *dataset_new(void);
void dataset_free(Dataset *dataset);
void table_release(Table *profile);

/* The profiles, and then the context. */
static inline size_t dataset_table_count(const Dataset *dataset)
{
    return dataset->profiles.count + dataset->context.count;
}

static inline Table *dataset_table(const Dataset *dataset, size_t index)
{
    return index < dataset->profiles.count
               ? &dataset->profiles.items[index]
               : &dataset->context.items[index - dataset->profiles.count];
}

/* The first table of a kind, or NULL. */
Table *dataset_find(const Dataset *dataset, TableKind kind);

/* Appends a segment's rows, with stacks as indexes into `stacks`. Only those and the columns whose
 * bits are set get values. */
void dataset_unpack(const Dataset *dataset, const Segment *segment, Rows *rows, ColumnSet columns);

/* The same for all of one source's rows, which replace those in `rows`. `table` may be NULL. */
void dataset_unpack_source(const Dataset *dataset, const Table *table, uint32_t source, Rows *rows,
                           ColumnSet columns);

/* `wanted` if the table has it; it may be NULL. */
const Measure *table_measure_or_default(const Table *table, const Measure *wanted);

/* A segment's rows are all of one source. */
static inline uint32_t dataset_source_of(const Dataset *dataset, const Segment *segment)
{
    return dataset->threads.items[segment_range(segment, COLUMN_THREAD).least].source;
}

/* Each row's value over the whole dataset. They lie in `scratch`, whose rows are lost. */
const int64_t *dataset_values(const Dataset *dataset, const Measure *measure,
                              const Segment *segment, Rows *scratch);

/* The recorded time of all sources, added up. */
int64_t dataset_recorded_ms(const Dataset *dataset);

/* Appends "[NAME tid=N]". */
void thread_append_label(Buffer *out, const Thread *thread);

/* Appends a figure of the profile, after "at least" if it is a lower bound. */
void profile_append_amount(Buffer *out, const Table *profile, const Measure *measure, double value);
