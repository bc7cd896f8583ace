/* Adds up rows that agree in a group of threads, a stack and a cell of time. The result is rows
 * again, each of which spans its cell, so that totals are stored and read like any other rows. */
#pragma once

#include "model/kinds.h"
#include "model/ranges.h"

/* How time is cut. Cells start at multiples of the grain, and stop at the edges of the `gaps`. */
typedef struct {
    TimeRange whole_ms; /* the one cell, without a grain */
    int64_t grain_ms;
    const TimeRanges *gaps; /* which no row touches; may be NULL */
} TimeCells;

typedef struct {
    const uint32_t *leaders; /* by thread: the one that stands for its group; NULL keeps threads */
    bool keeps_stacks;
    const uint32_t *stack_leaders; /* without stacks: the same for them; NULL makes them one */
    TimeCells cells;
    ColumnSet values;  /* the count, and up to MEASURE_LIMIT in all */
    Spread spread;     /* of the duration, and of the count too if it is SPREAD_SAMPLES */
    TimeRange clip_ms; /* what is spread counts only inside it */
    Column weighed;    /* the value by which COLUMN_WEIGHT is worked out, where stacks are kept */
} FoldRule;

typedef struct Fold Fold;

Fold *fold_new(FoldRule rule);
void fold_free(Fold *fold);

/* Returns how many cells the rows touched, which is what it cost. It stops once that is over
 * `budget`, and the fold is then of no use. */
size_t fold_add(Fold *fold, const Rows *rows, size_t budget);
/* Adds the result of a fold whose cells each lie within one of this one's. */
void fold_add_folded(Fold *fold, const Rows *rows);

/* Replaces `rows` with the sums, in order of thread, time and stack. */
void fold_result(const Fold *fold, Rows *rows);
