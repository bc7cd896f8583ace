/* A table added up over all its time, by stack and by the values of some dimensions. */
#pragma once

#include "base/sort.h"
#include "query/dimension.h"

typedef struct {
    int64_t of[SIDE_COUNT];
} SideValues;

/* A group is one value of each dimension. Groups are numbered in the order of those. */
typedef struct {
    /* Sorted. The key is the group above 32 bits and the stack below; the index is into `values`.
     */
    VEC(SortItem) lines;
    VEC(SideValues) values;
    Split split;
    uint32_t *group_values;
    size_t group_count;
} StackTotals;

/* Borrows the split's dimensions. */
StackTotals stack_totals(const Dataset *dataset, const Table *table, const Measure *measure,
                         Split split);
/* Makes each value a number of grains. What is left over goes to the next line, so that the total
 * is right, and most lines that are far smaller than a grain become 0. A grain of 0 changes
 * nothing. */
void stack_totals_coarsen(StackTotals *totals, double grain);
void stack_totals_release(StackTotals *totals);

static inline size_t line_group(SortItem line)
{
    return (size_t)(line.key >> 32);
}

/* The group's value in the split's dimension at `depth`. */
static inline uint32_t group_value(const StackTotals *totals, size_t group, size_t depth)
{
    return totals->group_values[group * totals->split.count + depth];
}
