#include "output/text/ranking.h"

#include <math.h>

/* Of the larger total. */
#define LEAST_CHANGE 0.02

static FunctionId leaf_of(const Dataset *dataset, Stack stack)
{
    FunctionId leaf = dataset->frames.items[stack.frames[stack.depth - 1]].function;
    bool is_class = dataset->functions.items[leaf].role == ROLE_CLASS && stack.depth > 1;
    return is_class ? dataset->frames.items[stack.frames[stack.depth - 2]].function : leaf;
}

static void add_values(SideValues *sum, SideValues more)
{
    for (Side side = SIDE_BASELINE; side < SIDE_COUNT; side++)
        sum->of[side] = add_saturating(sum->of[side], more.of[side]);
}

static double score(const Ranking *ranking, SideValues value, bool by_change)
{
    if (!by_change)
        return (double)value.of[ranking->side];
    double change = fabs(ranking_rate(ranking, value, SIDE_TARGET) -
                         ranking_rate(ranking, value, SIDE_BASELINE));
    return change >= LEAST_CHANGE * GREATER(ranking_rate(ranking, ranking->total, SIDE_BASELINE),
                                            ranking_rate(ranking, ranking->total, SIDE_TARGET))
               ? change
               : 0;
}

static TopFunctions choose_top(const Ranking *ranking, const SideValues *values, size_t count,
                               bool by_change)
{
    TopFunctions top = {.count = 0};
    for (FunctionId id = 0; id < count; id++) {
        double own = score(ranking, values[id], by_change);
        size_t at = top.count;
        while (own > 0 && at && score(ranking, top.items[at - 1].value, by_change) <= own)
            at--;
        if (own <= 0 || at == TOP_FUNCTIONS)
            continue;
        top.count = LESSER(top.count + 1, TOP_FUNCTIONS);
        memmove(&top.items[at + 1], &top.items[at], (top.count - at - 1) * sizeof *top.items);
        top.items[at].function = id;
        top.items[at].value = values[id];
    }
    return top;
}

Ranking ranking_make(const Dataset *dataset, Code *code, const Table *profile, const Measure *first,
                     bool with_leaves)
{
    Ranking ranking = {table_measure_or_default(profile, first),
                       dataset->compares ? SIDE_TARGET : SIDE_BASELINE};
    for (size_t s = 0; s < dataset->sources.count; s++)
        ranking.seconds[dataset->sources.items[s].side] +=
            (double)ranges_length(&profile->recorded_ms.items[s]) / 1000;
    StackTotals totals = stack_totals(dataset, profile, ranking.measure, (Split){0});
    size_t count = dataset->functions.count;
    const FunctionId *site_of = code_sites(code);
    SideValues *leaves = NEW_ARRAY(SideValues, count), *sites = NEW_ARRAY(SideValues, count);
    for (size_t i = 0; i < totals.lines.count; i++) {
        uint32_t stack = (uint32_t)totals.lines.items[i].key;
        SideValues value = totals.values.items[totals.lines.items[i].index];
        FunctionId site = site_of[stack];
        FunctionId leaf =
            with_leaves || site == NO_ID ? leaf_of(dataset, dataset->stacks.items[stack]) : site;
        add_values(&leaves[leaf], value);
        add_values(&sites[site == NO_ID ? leaf : site], value);
        add_values(&ranking.total, value);
    }
    if (with_leaves)
        ranking.leaves = choose_top(&ranking, leaves, count, false);
    ranking.sites = choose_top(&ranking, sites, count, false);
    if (dataset->compares)
        ranking.changes = choose_top(&ranking, sites, count, true);
    free(leaves);
    free(sites);
    stack_totals_release(&totals);
    return ranking;
}

int64_t *totals_by_source(const Dataset *dataset, const Table *profile, const Measure *measure)
{
    int64_t *totals = NEW_ARRAY(int64_t, dataset->sources.count);
    Rows scratch = {0};
    for (size_t s = 0; s < profile->segments.count; s++) {
        const Segment *segment = profile->segments.items[s];
        const int64_t *values = dataset_values(dataset, measure, segment, &scratch);
        int64_t *total = &totals[dataset_source_of(dataset, segment)];
        for (size_t i = 0; i < segment->count; i++)
            *total = add_saturating(*total, values[i]);
    }
    rows_release(&scratch);
    return totals;
}
