/* A profile's value against time, for one unbroken period of one source. */
#pragma once

#include "model/dataset.h"

/* A stretch of time in one source. */
typedef struct {
    uint32_t source;
    TimeRange ms;
} Stretch;

typedef struct {
    Stretch span;
    int64_t bin_ms;
    size_t count;
    /* Running totals before each bin, and after the last: of values, and of their squares.
     * Durations count in thread-bins, so 2 is two threads waiting throughout, and have no squares.
     */
    double *sums, *squares;
} Series;

typedef struct {
    const Table *profile;
    const Measure *measure;
    const bool *threads; /* which count; NULL for all */
    bool only_runnable;
} RowChoice;

/* `segments` are those of the profile that belong to the span. `rows_per_ms`, of all the source's
 * profiles, keeps the bins in proportion to the input. */
Series series_build(RowChoice choice, Stretch span, double rows_per_ms, Segment *const *segments,
                    size_t segment_count);
/* An empty one, without squares. Weights spread evenly over their time; sums work once it is
 * closed. */
Series series_open(Stretch span, int64_t bin_ms);
void series_add(Series *series, TimeRange ms, double weight);
void series_close(Series *series);
void series_release(Series *series);

static inline double series_sum(const Series *series, size_t first, size_t end)
{
    return series->sums[end] - series->sums[first];
}

static inline TimeRange segment_time(const Segment *segment)
{
    return (TimeRange){segment_range(segment, COLUMN_START).least,
                       segment_range(segment, COLUMN_START).most +
                           segment_range(segment, COLUMN_SPAN).most + 1};
}
