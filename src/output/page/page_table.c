#include "output/page/page_table.h"

#include "base/sort.h"
#include "model/latency.h"
#include "output/page/block.h"

enum {
    /* A browser decodes fewer in about a tenth of a second. */
    FEWEST_ROWS_WITH_TOTALS = 1 << 21,
    PARTITION_ROWS = 1 << 20,
    /* A few times what a heatmap has of cells, and what the lanes have. */
    MOST_TIME_CELLS = 1 << 17,
    MOST_LANE_CELLS = 1000,
    /* With fewer, totals by pool and stack would be nearly as many as the rows. */
    FEWEST_ROWS_PER_STACK = 8,
    /* With more in a source, so would those by thread and stack. */
    MOST_THREADS_APART = 500,
    /* More requests than this are folded, into about as many rows at most. */
    MOST_REQUEST_ROWS = 1 << 18,
    FEWEST_REQUEST_CELLS = 300,
    SLOWEST_REQUESTS = 5000,
};

/* The shortest of some times that divide the cells which the page chooses for so long a time. */
static int64_t choose_grain_ms(const Dataset *dataset, int64_t most_cells)
{
    static const int64_t grains_ms[] = {100,   500,    1000,   5000,   10000,  30000,
                                        60000, 120000, 300000, 600000, 3600000};
    int64_t length_ms = LESSER(dataset_recorded_ms(dataset), range_length(dataset->axis_ms));
    size_t i = 0;
    while (i + 1 < LENGTH(grains_ms) && length_ms / grains_ms[i] > most_cells)
        i++;
    return ceiling_divide(grains_ms[i], dataset->resolution_ms) * dataset->resolution_ms;
}

static void sort_segments(PageTable *page, const Dataset *dataset)
{
    size_t count = page->table->segments.count;
    Segment *const *segments = page->table->segments.items;
    SortItem *order = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortItem){dataset_source_of(dataset, segments[i]), i};
    sort_by_key(order, NULL, count);
    page->segments = NEW_ARRAY(const Segment *, count);
    for (size_t i = 0; i < count; i++)
        page->segments[i] = segments[order[i].index];
    free(order);
}

/* In whole buckets, and within the axis. */
static TimeRange time_of(const Dataset *dataset, const Segment *segment)
{
    int64_t resolution = dataset->resolution_ms;
    ValueRange starts = segment_range(segment, COLUMN_START);
    int64_t end = starts.most + 1;
    if (segment_range(segment, COLUMN_SPAN).most) {
        Rows rows = {0};
        segment_unpack_columns(segment, &rows, COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN));
        for (size_t i = 0; i < rows.count; i++)
            end = GREATER(end, rows.column[COLUMN_START][i] + rows.column[COLUMN_SPAN][i] + 1);
        rows_release(&rows);
    }
    TimeRange time = {floor_divide(starts.least, resolution) * resolution,
                      ceiling_divide(end, resolution) * resolution};
    return range_overlap(time, dataset->axis_ms);
}

static bool has_room(const PageTable *page, const Partition *partition, const Segment *next,
                     uint32_t source)
{
    size_t rows = partition->row_count + next->count;
    if (!page->has_totals)
        return rows <= BLOCK_ROWS;
    if (source != partition->last_source)
        return rows <= BLOCK_ROWS;
    /* A cell that several partitions share is added up in each. */
    return rows <= PARTITION_ROWS + PARTITION_ROWS / 4 ||
           range_length(partition->time_ms) < 2 * page->detail.grain_ms;
}

static void cut_partitions(PageTable *page, const Dataset *dataset)
{
    for (size_t i = 0; i < page->table->segments.count; i++) {
        const Segment *segment = page->segments[i];
        uint32_t source = dataset_source_of(dataset, segment);
        TimeRange time_ms = time_of(dataset, segment);
        if (!i ||
            !has_room(page, &page->partitions.items[page->partitions.count - 1], segment, source))
            VEC_PUSH(&page->partitions,
                     (Partition){page->segments + i, .time_ms = time_ms, .first_source = source});
        Partition *partition = &page->partitions.items[page->partitions.count - 1];
        partition->segment_count++;
        partition->row_count += segment->count;
        partition->last_source = source;
        partition->time_ms = range_hull(partition->time_ms, time_ms);
        page->time_ms = i ? range_hull(page->time_ms, time_ms) : time_ms;
    }
}

static Grouping stack_grouping(const PageTable *page, const Partition *partition)
{
    if (partition->row_count < FEWEST_ROWS_PER_STACK * page->stacks.stacks.count)
        return BY_SIDE;
    TimeRange ids = {INT64_MAX, 0};
    for (size_t i = 0; i < partition->segment_count; i++) {
        ValueRange own = segment_range(partition->segments[i], COLUMN_THREAD);
        ids = range_hull(ids, (TimeRange){own.least, own.most + 1});
    }
    return range_length(ids) <= MOST_THREADS_APART ? BY_THREAD : BY_POOL;
}

static void drop_parts(PageTable *page)
{
    for (size_t p = 0; p < page->partitions.count; p++) {
        Partition *partition = &page->partitions.items[p];
        parts_release(&partition->blocks);
        for (size_t i = 0; i < TOTALS_COUNT; i++) {
            parts_release(&partition->totals[i].blocks);
            free(partition->shares[i]);
        }
    }
    page->partitions.count = 0;
    parts_release(&page->stack_parts);
    for (size_t i = 0; i < TOTALS_COUNT; i++)
        parts_release(&page->totals[i].blocks);
}

/* The start of the lowest class of latency that leaves few enough rows from there up. */
static int64_t slow_limit_ns(const Table *table)
{
    size_t counts[LATENCY_CLASS_COUNT] = {0}, slower = 0;
    Rows rows = {0};
    for (size_t s = 0; s < table->segments.count; s++, rows.count = 0) {
        segment_unpack_columns(table->segments.items[s], &rows, COLUMN_BIT(COLUMN_DURATION));
        for (size_t i = 0; i < rows.count; i++)
            counts[latency_class_of(rows.column[COLUMN_DURATION][i])]++;
    }
    rows_release(&rows);
    unsigned class = LATENCY_CLASS_COUNT;
    while (class && slower + counts[class - 1] <= SLOWEST_REQUESTS)
        slower += counts[--class];
    return (int64_t)ceil(pow(10, (double)class / CLASSES_PER_DECADE));
}

/* A page's size follows its samples, and not the number of its requests. */
static void fold_requests(PageTable *page, const Dataset *dataset)
{
    if (!page->table->holds_requests || page->table->row_count <= MOST_REQUEST_ROWS)
        return;
    int64_t cells =
        GREATER(MOST_REQUEST_ROWS / (int64_t)page->stacks.stacks.count, FEWEST_REQUEST_CELLS);
    int64_t grain_ms = choose_grain_ms(dataset, cells);
    if (grain_ms > page->detail.grain_ms)
        page->detail.grain_ms = grain_ms;
    page->detail.fine_ms = (TimeRanges){0};
    page->slow_ns = page->slow_ns ? page->slow_ns : slow_limit_ns(page->table);
}

void page_table_plan(PageTable *page, const Dataset *dataset, const Detail *detail)
{
    const Table *table = page->table;
    drop_parts(page);
    bool has_stacks = page->segments && !page->detail.rare_share && !detail->rare_share;
    page->detail = *detail;
    if (page->is_composed)
        return;
    if (!page->segments)
        sort_segments(page, dataset);
    if (!has_stacks) {
        page_stacks_release(&page->stacks);
        page->stacks = page_stacks_make(dataset, table, detail);
    }
    fold_requests(page, dataset);
    page->values = COLUMN_BIT(COLUMN_COUNT) | (page->is_member ? COLUMN_BIT(COLUMN_DURATION) : 0);
    for (size_t i = 0; i < table->measure_count; i++)
        page->values |= COLUMN_BIT(page_column_of(table->measures[i]));
    page->has_totals = page->detail.grain_ms || table->row_count >= FEWEST_ROWS_WITH_TOTALS;
    cut_partitions(page, dataset);

    page->totals[TOTALS_BY_TIME] =
        (Totals){BY_SIDE, .grain_ms = choose_grain_ms(dataset, MOST_TIME_CELLS)};
    page->totals[TOTALS_BY_STACK] = (Totals){BY_SIDE, .has_stacks = true};
    for (size_t p = 0; p < page->partitions.count; p++) {
        Partition *partition = &page->partitions.items[p];
        partition->totals[TOTALS_BY_TIME] =
            (Totals){BY_THREAD, .grain_ms = choose_grain_ms(dataset, MOST_LANE_CELLS)};
        partition->totals[TOTALS_BY_STACK] =
            (Totals){stack_grouping(page, partition), .has_stacks = true};
    }
}

void page_table_release(PageTable *page)
{
    drop_parts(page);
    free(page->partitions.items);
    free((void *)page->segments);
    page_stacks_release(&page->stacks);
}
