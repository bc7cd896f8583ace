/* A table as a page holds it: cut into partitions by source and time, each with blocks of rows, and
 * with totals that answer wide questions without the rows. */
#pragma once

#include "output/page/part.h"
#include "output/page/stacks.h"
#include "output/page/thread_groups.h"

typedef struct {
    Grouping threads;
    bool has_stacks;
    int64_t grain_ms; /* 0 when all its time is one cell */
    Parts blocks;     /* none if it would not have paid */
} Totals;

enum { TOTALS_BY_TIME, TOTALS_BY_STACK, TOTALS_COUNT };

typedef struct {
    const Segment *const *segments;
    size_t segment_count, row_count;
    TimeRange time_ms;
    uint32_t first_source, last_source;
    Parts blocks;
    Totals totals[TOTALS_COUNT];
    /* What it adds to its table's totals, and to each of its columns. */
    Segment *shares[TOTALS_COUNT];
    bool has_time_share; /* false if that would have taken too long */
    int64_t sums[COLUMN_LIMIT];
} Partition;

typedef struct {
    const Table *table;
    bool is_composed; /* it has no rows or stacks but its members' */
    bool is_member;   /* of a composed one */
    Detail detail;    /* the page's, or with a grain of its own if it has very many requests */
    int64_t slow_ns;  /* in that case, rows this long are not folded; else 0 */
    const ThreadGroups *groups;
    ColumnSet values; /* the count, and a column for each measure */
    bool has_totals;
    TimeRange time_ms;
    const Segment **segments; /* in order of source */
    PageStacks stacks;
    Parts stack_parts;
    VEC(Partition) partitions;
    Totals totals[TOTALS_COUNT];
} PageTable;

/* The page has no factors: a sampled time is a duration there. */
static inline Column page_column_of(const Measure *measure)
{
    return measure->factor == COLUMN_NONE ? measure->base : COLUMN_DURATION;
}

/* Cuts it up for some level of detail, and drops what was encoded for another. Of a new one, only
 * `table`, `groups` and the two flags are set. */
void page_table_plan(PageTable *page, const Dataset *dataset, const Detail *detail);
void page_table_release(PageTable *page);
