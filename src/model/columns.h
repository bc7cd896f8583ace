/* The columns that a table can have. Each has one name and one meaning in every table, and a table
 * stores only those that it uses. A new one is a name here and a row in columns.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* When. In a finished table these are milliseconds, the start since the epoch. */
    COLUMN_START,
    COLUMN_SPAN, /* the length of a duration or of a batch of samples; 0 for a point in time */

    /* Where. These are ids. */
    COLUMN_STACK,
    COLUMN_THREAD,
    COLUMN_STATE,
    COLUMN_LABELS,  /* see labels.h */
    COLUMN_OWNER,   /* the thread that held the lock that the row waits for */
    COLUMN_CARRIER, /* of a virtual thread */

    /* How much. These add up over rows. */
    COLUMN_COUNT, /* the samples or events that the row stands for */
    COLUMN_DURATION,
    COLUMN_BYTES,
    COLUMN_PERIODS, /* of a counter of perf's */
    COLUMN_UNRELEASED_COUNT,
    COLUMN_UNRELEASED_BYTES,
    COLUMN_DEADLOCKED, /* 1 where a thread dump states that the thread is */
    COLUMN_PAUSE_TIME, /* the part of a collection in which the application stood still */
    COLUMN_TIME_TO_SAFEPOINT,
    COLUMN_CPU_TIME,
    COLUMN_THROTTLED_TIME,
    COLUMN_SLICES, /* periods of a container's quota in which it ran */
    COLUMN_THROTTLED_SLICES,
    COLUMN_WEIGHT, /* how many equal rows would be as noisy as those that were folded into this */

    /* Readings. Except in a load, 0 means that it was not recorded. */
    COLUMN_JVM_LOAD,
    COLUMN_MACHINE_LOAD,
    COLUMN_THREAD_LOAD,
    COLUMN_HEAP_USED,
    COLUMN_HEAP_BEFORE,
    COLUMN_HEAP_AFTER,
    COLUMN_HEAP_LIMIT,
    COLUMN_METASPACE_AFTER,
    COLUMN_LONGEST_PAUSE,
    COLUMN_RESIDENT,
    COLUMN_LATENCY, /* all of a request's time, even if it began before the recording */
    COLUMN_LIVE_THREADS,
    COLUMN_DAEMON_THREADS,

    /* What estimates are made from. */
    COLUMN_INTERVAL,      /* the time that each sample stands for */
    COLUMN_OBJECT_SIZE,   /* of the sampled object, which tells how likely it was to be chosen */
    COLUMN_ADDRESS,       /* of a block of native memory */
    COLUMN_THROWN,        /* how many throws the recorder counted */
    COLUMN_LEAD,          /* how long before its start the row's span begins */
    COLUMN_POOL_THREADS,  /* that a round of the wall sampler chose from */
    COLUMN_TAKEN_THREADS, /* that it chose */
    COLUMN_JOIN_ID,       /* what events about one thing share; see joins.h */
    COLUMN_REQUEST_ID,    /* by which Datadog's samples name their request */

    COLUMN_LIMIT,
    COLUMN_NONE = COLUMN_LIMIT,
} Column;

/* A bit for each Column. */
typedef uint64_t ColumnSet;
_Static_assert(COLUMN_LIMIT <= 64, "each column needs a bit");
#define COLUMN_BIT(column) ((ColumnSet)1 << (column))
/* Every row has these, though they may be 0. */
#define BASIC_COLUMNS                                                                              \
    (COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN) | COLUMN_BIT(COLUMN_STACK) |               \
     COLUMN_BIT(COLUMN_THREAD) | COLUMN_BIT(COLUMN_COUNT))

typedef enum {
    VALUE_ID,
    VALUE_THREAD, /* a thread's id plus one; 0 for none */
    VALUE_COUNT,
    VALUE_BYTES,
    VALUE_NS,
    VALUE_MS,
    VALUE_LOAD, /* a share of all CPUs, in parts of FULL_CPU_LOAD */
} ValueType;

enum { FULL_CPU_LOAD = 10000 };

typedef struct {
    const char *name;
    ValueType type;
    bool is_amount;  /* it adds up over rows */
    bool is_working; /* finished tables do not have it */
} ColumnTraits;

extern const ColumnTraits COLUMN_TRAITS[COLUMN_LIMIT];

ColumnSet columns_of_type(ValueType type);
ColumnSet columns_of_amounts(void);
