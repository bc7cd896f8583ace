/* How a row is weighed, and how much of it falls in a range of time.
 * res/data/measure.ts does the same arithmetic, so that the page agrees to the last unit. */
#pragma once

#include "base/memory.h"
#include "model/rows.h"

#include <stdbool.h>

/* From inclusive, to exclusive. The name of a variable gives the unit. */
typedef struct {
    int64_t from, to;
} TimeRange;

static inline TimeRange range_hull(TimeRange a, TimeRange b)
{
    return (TimeRange){LESSER(a.from, b.from), GREATER(a.to, b.to)};
}

/* What two ranges share; it ends at or before its start when that is nothing. */
static inline TimeRange range_overlap(TimeRange a, TimeRange b)
{
    return (TimeRange){GREATER(a.from, b.from), LESSER(a.to, b.to)};
}

static inline int64_t range_length(TimeRange range)
{
    return GREATER(range.to - range.from, 0);
}

/* For milliseconds from 0 up, which are exact as doubles. Dividing integers is several times
 * slower. */
static inline int64_t divide_time(int64_t time_ms, int64_t step_ms)
{
    return (int64_t)((double)time_ms / (double)step_ms);
}

typedef enum { UNIT_COUNT, UNIT_BYTES, UNIT_NS } Unit;

extern const char *const UNIT_NAMES[];

typedef enum {
    SPREAD_NONE,    /* all of it at the row's start */
    SPREAD_SAMPLES, /* sample i of n at start + i * span / (n - 1) */
    SPREAD_EVEN,    /* evenly over the span */
} Spread;

/* A row's value is the part of `base` that is in range, times `factor`. */
typedef struct {
    const char *name, *label;
    Unit unit;
    Column base, factor;
    Spread spread;
} Measure;

/* Whether it counts rows, or the samples or events that they stand for. */
static inline bool measure_is_count(const Measure *measure)
{
    return measure->base == COLUMN_COUNT && measure->factor == COLUMN_NONE;
}

/* Those that measure_value() reads. */
static inline ColumnSet measure_columns(const Measure *measure)
{
    return COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN) | COLUMN_BIT(measure->base) |
           (measure->factor == COLUMN_NONE ? 0 : COLUMN_BIT(measure->factor));
}

/* How much of `base` lies less than `elapsed` after the start of a `span` above 0. */
int64_t spread_before(Spread spread, int64_t base, int64_t span, int64_t elapsed);

/* The part of a batch's value that `samples` of its `count` stand for. */
static inline int64_t share_of_samples(int64_t value, int64_t samples, int64_t count)
{
    return samples == count ? value : (int64_t)((double)value / (double)count * (double)samples);
}

/* A value that is not spread counts if the row starts in the range. */
int64_t measure_value(const Measure *measure, const Rows *rows, size_t row, TimeRange range_ms);

/* For values from 0 up. Only a forged recording reaches the limit. */
static inline int64_t add_saturating(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}
