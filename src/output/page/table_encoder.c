#include "output/page/table_encoder.h"

#include "query/fold.h"

enum {
    /* Below this a table is small anyway, and may as well be exact. */
    FEWEST_ROUNDED_ROWS = 1 << 14,
    /* Totals are kept if they are so many times fewer than the rows. */
    LEAST_GAIN = 4,
    /* Totals by time are given up where long rows would touch more cells than this, on average. */
    MOST_CELLS_PER_ROW = 32,
    SPARE_CELLS = 1 << 22,
    /* A row that is longer is not folded, which would only make more of it. */
    LONGEST_FOLDED_CELLS = 16,
};

/* The folds that a partition's rows go through. */
enum { OWN_TIMES, OWN_STACKS, TABLE_TIMES, COARSE_ROWS, FOLD_COUNT };

typedef struct {
    const PageTable *page;
    Partition *partition;
    TableScratch *scratch;
    Fold *folds[FOLD_COUNT]; /* NULL where not wanted, or given up */
    size_t budgets[FOLD_COUNT];
} Job;

void table_scratch_release(TableScratch *scratch)
{
    block_writer_release(&scratch->writer);
    rows_release(&scratch->rows);
    rows_release(&scratch->kept);
    rows_release(&scratch->spare);
    free(scratch->plain.data);
}

static int64_t size_of(const Parts *parts)
{
    int64_t size = 0;
    for (size_t i = 0; i < parts->count; i++)
        size += part_size(&parts->items[i]);
    return size;
}

/* A wall-clock sample stands for whole intervals, and a fleet's sources tend to share theirs. */
static int64_t wall_interval_ns(const PageTable *page)
{
    const Dataset *dataset = page->stacks.dataset;
    for (size_t s = 0; page->table->kind == PROFILE_WALL && s < dataset->sources.count; s++)
        if (dataset->sources.items[s].interval_ns[PROFILE_WALL])
            return dataset->sources.items[s].interval_ns[PROFILE_WALL];
    return 0;
}

static void write_blocks(Parts *parts, const PageTable *page, Rows *rows, bool is_folded,
                         TableScratch *scratch)
{
    BlockStyle style = {.resolution_ms = page->stacks.dataset->resolution_ms,
                        .spread = TABLE_TRAITS[page->table->kind].spread,
                        .is_folded = is_folded,
                        .may_round = !is_folded && !page->detail.grain_ms &&
                                     page->table->row_count >= FEWEST_ROUNDED_ROWS,
                        .interval_ns = wall_interval_ns(page),
                        .stack_count = page->stacks.stacks.count};
    if (!is_folded)
        block_order(&scratch->writer, rows);
    size_t most = is_folded ? 4 * (size_t)BLOCK_ROWS : rows->count;
    for (size_t first = 0; first < rows->count; first += most) {
        size_t count = LESSER(rows->count - first, most);
        TimeRange time_ms =
            block_write(&scratch->plain, &scratch->writer, rows, first, count, style);
        Part part = part_pack(&scratch->plain);
        part.item_count = count;
        part.time_ms = time_ms;
        part.is_folded = is_folded;
        VEC_PUSH(parts, part);
    }
}

static FoldRule rule_for(const PageTable *page, Totals totals, TimeRange time_ms)
{
    return (FoldRule){.leaders = page->groups->leaders[totals.threads],
                      .keeps_stacks = totals.has_stacks,
                      .stack_leaders = totals.grain_ms ? page->stacks.activity_leaders : NULL,
                      .cells = {time_ms, totals.grain_ms},
                      .values = page->values,
                      .spread = TABLE_TRAITS[page->table->kind].spread,
                      .clip_ms = page->stacks.dataset->range_ms,
                      .weighed = page_column_of(page->table->measures[0])};
}

static void start_folds(Job *job)
{
    const PageTable *page = job->page;
    const Partition *partition = job->partition;
    for (size_t i = 0; i < FOLD_COUNT; i++)
        job->budgets[i] = SIZE_MAX;
    /* Without totals, this one only adds up the columns. */
    Totals by_stack = page->has_totals ? partition->totals[TOTALS_BY_STACK] : (Totals){BY_SIDE};
    job->folds[OWN_STACKS] = fold_new(rule_for(page, by_stack, partition->time_ms));
    if (!page->has_totals)
        return;
    job->folds[OWN_TIMES] =
        fold_new(rule_for(page, partition->totals[TOTALS_BY_TIME], partition->time_ms));
    job->folds[TABLE_TIMES] =
        fold_new(rule_for(page, page->totals[TOTALS_BY_TIME], partition->time_ms));
    job->budgets[OWN_TIMES] = job->budgets[TABLE_TIMES] =
        MOST_CELLS_PER_ROW * partition->row_count + SPARE_CELLS;
    if (!page->detail.grain_ms)
        return;
    FoldRule rule =
        rule_for(page, (Totals){BY_THREAD, true, page->detail.grain_ms}, partition->time_ms);
    rule.cells.gaps = &page->detail.fine_ms;
    job->folds[COARSE_ROWS] = fold_new(rule);
}

static void add_to_fold(Job *job, size_t which, const Rows *rows)
{
    size_t cost = job->folds[which] ? fold_add(job->folds[which], rows, job->budgets[which]) : 0;
    if (cost > job->budgets[which]) {
        fold_free(job->folds[which]);
        job->folds[which] = NULL;
    }
    job->budgets[which] -= cost;
}

/* Returns the segment after the last one that was taken. */
static size_t load_rows(Job *job, size_t first)
{
    const PageTable *page = job->page;
    const Partition *partition = job->partition;
    ColumnSet wanted = BASIC_COLUMNS | page->values;
    if (page->values & COLUMN_BIT(COLUMN_DURATION))
        wanted |= page->table->columns & COLUMN_BIT(COLUMN_INTERVAL);
    if (page->table->kind == PROFILE_LOCK)
        wanted |= page->table->columns & COLUMN_BIT(COLUMN_OWNER);
    Rows *rows = &job->scratch->rows;
    rows->count = 0;
    do
        page_stacks_unpack(&page->stacks, partition->segments[first++], rows, wanted,
                           &job->scratch->spare);
    while (first < partition->segment_count &&
           rows->count + partition->segments[first]->count <= BLOCK_ROWS);
    if (rows->column[COLUMN_INTERVAL]) {
        int64_t *durations = rows->column[COLUMN_DURATION];
        for (size_t i = 0; i < rows->count; i++)
            durations[i] += rows->column[COLUMN_COUNT][i] * rows->column[COLUMN_INTERVAL][i];
        rows_drop_column(rows, COLUMN_INTERVAL);
    }
    return first;
}

static void write_kept(Job *job)
{
    write_blocks(&job->partition->blocks, job->page, &job->scratch->kept, false, job->scratch);
    job->scratch->kept.count = 0;
}

static bool is_fine(const Job *job, const Rows *rows, size_t row)
{
    int64_t start = rows->column[COLUMN_START][row];
    if (job->page->slow_ns && rows->column[COLUMN_DURATION][row] >= job->page->slow_ns)
        return true;
    return detail_is_fine(&job->page->detail, start, start + rows->column[COLUMN_SPAN][row]);
}

static void fold_threads(const Job *job, Rows *rows)
{
    int64_t *threads = rows->column[COLUMN_THREAD];
    for (size_t i = 0; i < rows->count; i++)
        if (!is_fine(job, rows, i))
            threads[i] = job->page->groups->pool_threads[threads[i]];
}

static void coarsen(Job *job, Rows *rows)
{
    Rows *kept = &job->scratch->kept;
    if (!kept->count)
        rows_start(kept, rows->columns);
    rows_reserve(kept, rows->count);
    int64_t longest_ms = LONGEST_FOLDED_CELLS * job->page->detail.grain_ms;
    size_t folded = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->column[COLUMN_SPAN][i] <= longest_ms && !is_fine(job, rows, i)) {
            if (folded++ != i)
                rows_copy(rows, folded - 1, i);
            continue;
        }
        FOR_EACH_COLUMN (c, rows->columns)
            kept->column[c][kept->count] = rows->column[c][i];
        kept->count++;
    }
    rows->count = folded;
    add_to_fold(job, COARSE_ROWS, rows);
    if (kept->count >= BLOCK_ROWS)
        write_kept(job);
}

static void keep_totals(Job *job, Totals *totals, Rows *rows)
{
    size_t written = 0;
    for (size_t i = 0; i < job->partition->blocks.count; i++)
        written += job->partition->blocks.items[i].item_count;
    if (job->page->has_totals && LEAST_GAIN * rows->count <= written)
        write_blocks(&totals->blocks, job->page, rows, true, job->scratch);
}

static void finish_folds(Job *job)
{
    Partition *partition = job->partition;
    Rows *rows = &job->scratch->rows;
    if (job->folds[COARSE_ROWS]) {
        write_kept(job);
        fold_result(job->folds[COARSE_ROWS], rows);
        write_blocks(&partition->blocks, job->page, rows, true, job->scratch);
    }
    if (job->folds[OWN_TIMES]) {
        fold_result(job->folds[OWN_TIMES], rows);
        keep_totals(job, &partition->totals[TOTALS_BY_TIME], rows);
    }
    if (job->folds[TABLE_TIMES]) {
        fold_result(job->folds[TABLE_TIMES], rows);
        partition->shares[TOTALS_BY_TIME] = segment_pack(rows);
        partition->has_time_share = true;
    }
    fold_result(job->folds[OWN_STACKS], rows);
    partition->shares[TOTALS_BY_STACK] = segment_pack(rows);
    FOR_EACH_COLUMN (c, job->page->values)
        for (size_t i = 0; i < rows->count; i++)
            partition->sums[c] = add_saturating(partition->sums[c], rows->column[c][i]);
    keep_totals(job, &partition->totals[TOTALS_BY_STACK], rows);
    for (size_t i = 0; i < FOLD_COUNT; i++)
        fold_free(job->folds[i]);
}

int64_t encode_partition(const PageTable *page, Partition *partition, TableScratch *scratch)
{
    Job job = {page, partition, scratch};
    start_folds(&job);
    Rows *rows = &scratch->rows;
    for (size_t next = 0; next < partition->segment_count;) {
        next = load_rows(&job, next);
        /* Writing rounds, and totals must agree with what it writes. */
        if (job.folds[COARSE_ROWS])
            fold_threads(&job, rows);
        else
            write_blocks(&partition->blocks, page, rows, false, scratch);
        for (size_t which = 0; which < COARSE_ROWS; which++)
            add_to_fold(&job, which, rows);
        if (job.folds[COARSE_ROWS])
            coarsen(&job, rows);
    }
    finish_folds(&job);
    return size_of(&partition->blocks) + size_of(&partition->totals[TOTALS_BY_TIME].blocks) +
           size_of(&partition->totals[TOTALS_BY_STACK].blocks);
}

int64_t encode_totals(PageTable *page, size_t which, TableScratch *scratch)
{
    if (!page->has_totals)
        return 0;
    Fold *fold = fold_new(rule_for(page, page->totals[which], page->time_ms));
    Rows *rows = &scratch->rows;
    bool is_whole = true;
    for (size_t p = 0; p < page->partitions.count; p++) {
        const Partition *partition = &page->partitions.items[p];
        is_whole &= which != TOTALS_BY_TIME || partition->has_time_share;
        rows->count = 0;
        if (partition->shares[which])
            segment_unpack(partition->shares[which], rows);
        fold_add_folded(fold, rows);
    }
    fold_result(fold, rows);
    fold_free(fold);
    if (is_whole)
        write_blocks(&page->totals[which].blocks, page, rows, true, scratch);
    return size_of(&page->totals[which].blocks);
}
