/* A profile added up over all its time, for the formats that have no time axis. */
#pragma once

#include "base/sort.h"
#include "model/dataset.h"

typedef struct {
    int64_t of[SIDE_COUNT];
} SideValues;

typedef struct {
    /* Sorted. The key is the thread (or 0) above 32 bits and the stack below; the index is into
     * `values`. */
    VEC(SortItem) lines;
    VEC(SideValues) values;
} StackTotals;

/* Where inputs are compared, threads of one name count as the first of them. */
StackTotals stack_totals(const Dataset *dataset, const Table *profile, const Measure *measure,
                         bool by_thread);
void stack_totals_release(StackTotals *totals);
