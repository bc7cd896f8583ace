/* A profile's total and its top functions; where inputs are compared, also what changed most. */
#pragma once

#include "query/code.h"
#include "query/stack_totals.h"

enum { TOP_FUNCTIONS = 10 };

typedef struct {
    struct {
        FunctionId function;
        SideValues value;
    } items[TOP_FUNCTIONS];
    size_t count;
} TopFunctions;

typedef struct {
    const Measure *measure;
    Side side; /* the one that is ranked: the target, if there is one */
    SideValues total;
    double seconds[SIDE_COUNT]; /* that each side recorded */
    TopFunctions leaves;        /* where the leaf is a class, the function above it */
    TopFunctions sites;         /* see code_site() */
    TopFunctions changes;       /* sites, by how far their rate moved either way */
} Ranking;

/* `first` is the measure, if the profile has it; it may be NULL. */
Ranking ranking_make(const Dataset *dataset, Code *code, const Table *profile, const Measure *first,
                     bool with_leaves);

/* In each second of its side. */
static inline double ranking_rate(const Ranking *ranking, SideValues value, Side side)
{
    return ranking->seconds[side] > 0 ? (double)value.of[side] / ranking->seconds[side] : 0;
}

/* One for each source. Free it. */
int64_t *totals_by_source(const Dataset *dataset, const Table *profile, const Measure *measure);
