/* Tells a floor that keeps rising from one that has levelled off, or only saws. */
#pragma once

#include "model/dataset.h"

typedef struct {
    TimeRange ms;       /* in which it rose; empty if it did not */
    double first, last; /* the floor at the start and at the end of that */
    double latest;      /* the floor at the end of the readings */
    bool rises_at_first, still_rises;
    bool has_falls; /* readings also fell well in that time, and the floor rose nevertheless */
} Growth;

/* Of a column's readings in one source from `from_ms` on. `table` may be NULL. */
Growth growth_of_column(const Dataset *dataset, const Table *table, Column column, uint32_t source,
                        int64_t from_ms);

typedef struct {
    int64_t ms;
    double value;
} Reading;

/* The readings may come in any order. */
Growth growth_of_readings(const Reading *readings, size_t count);

static inline double growth_amount(Growth growth)
{
    return range_length(growth.ms) ? growth.last - growth.first : 0;
}
