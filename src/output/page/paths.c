#include "output/page/paths.h"

#include "base/key_map.h"

#include <math.h>

PagePaths paths_list(const Dataset *dataset, const Table *table)
{
    PagePaths paths = {0};
    uint32_t shared = 0;
    for (size_t id = 0; id < table->stacks.limit; id++) {
        Stack path = dataset->stacks.items[id];
        path.shared = shared = LESSER(shared, path.shared);
        if (id_set_has(&table->stacks, id)) {
            VEC_PUSH(&paths, (PagePath){path});
            shared = path.depth;
        }
    }
    return paths;
}

/* Each path's share of the table, and a whole one for those in the fine times. */
static double *weigh_paths(const Dataset *dataset, const Table *table, const Detail *detail)
{
    size_t count = table->stacks.count;
    double *weights = NEW_ARRAY(double, count), total = 0;
    Rows rows = {0}, scratch = {0};
    for (size_t s = 0; s < table->segments.count; s++, rows.count = 0) {
        const Segment *segment = table->segments.items[s];
        dataset_unpack(dataset, segment, &rows, BASIC_COLUMNS);
        const int64_t *values = dataset_values(dataset, table->measures[0], segment, &scratch);
        for (size_t i = 0; i < rows.count; i++) {
            int64_t start = rows.column[COLUMN_START][i];
            bool is_fine = detail_is_fine(detail, start, start + rows.column[COLUMN_SPAN][i]);
            weights[id_set_rank(&table->stacks, (size_t)rows.column[COLUMN_STACK][i])] +=
                is_fine ? INFINITY : (double)values[i];
            total += (double)values[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = LESSER(weights[i] / GREATER(total, 1), 1);
    rows_release(&rows);
    rows_release(&scratch);
    return weights;
}

/* A frame that some consecutive paths run through. */
typedef struct {
    uint32_t depth;
    double weight;
    size_t first_waiting; /* of its paths that are rare so far */
} Fork;

typedef struct {
    VEC(Fork) forks;       /* from the root to the latest path */
    VEC(uint32_t) waiting; /* paths */
    double rare_share;
    uint32_t *depths, *leaders; /* by path: where it ends, and the first that ends there too */
} Cutter;

/* The rare paths under a frame end there, if it is not rare itself. */
static void close_fork(Cutter *c, Fork fork)
{
    if (fork.weight < c->rare_share && fork.depth)
        return;
    for (size_t i = fork.first_waiting; i < c->waiting.count; i++) {
        c->depths[c->waiting.items[i]] = fork.depth;
        c->leaders[c->waiting.items[i]] = c->waiting.items[fork.first_waiting];
    }
    c->waiting.count = fork.first_waiting;
}

/* Goes back from the path that has just ended to the frame at `depth`, which the next one shares.
 */
static void return_to(Cutter *c, Fork ended, uint32_t depth)
{
    while (c->forks.count && c->forks.items[c->forks.count - 1].depth >= depth) {
        Fork fork = c->forks.items[--c->forks.count];
        ended = (Fork){fork.depth, fork.weight + ended.weight, fork.first_waiting};
        if (fork.depth > depth)
            close_fork(c, ended);
    }
    VEC_PUSH(&c->forks, (Fork){depth, ended.weight, ended.first_waiting});
}

uint32_t *paths_cut_rare(PagePaths *paths, const Dataset *dataset, const Table *table,
                         const Detail *detail)
{
    size_t count = paths->count, kept = 0;
    double *weights = weigh_paths(dataset, table, detail);
    Cutter c = {.rare_share = detail->rare_share,
                .depths = NEW_ARRAY(uint32_t, count),
                .leaders = NEW_ARRAY(uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        Fork own = {.weight = weights[i], .first_waiting = c.waiting.count};
        c.leaders[i] = NO_ID;
        if (weights[i] < c.rare_share)
            VEC_PUSH(&c.waiting, i);
        return_to(&c, own, i + 1 < count ? paths->items[i + 1].path.shared : 0);
    }
    close_fork(&c, (Fork){0});

    uint32_t *new_indexes = c.leaders, shared = 0;
    for (uint32_t i = 0; i < count; i++) {
        PagePath own = {paths->items[i].path, c.leaders[i] != NO_ID};
        shared = LESSER(shared, own.path.shared);
        if (own.is_cut && c.leaders[i] != i) {
            new_indexes[i] = new_indexes[c.leaders[i]];
            continue;
        }
        own.path.depth = own.is_cut ? c.depths[i] : own.path.depth;
        own.path.shared = LESSER(shared, own.path.depth);
        shared = own.path.depth;
        new_indexes[i] = (uint32_t)kept;
        paths->items[kept++] = own;
    }
    paths->count = kept;
    free(weights);
    free(c.forks.items);
    free(c.waiting.items);
    free(c.depths);
    return new_indexes;
}
