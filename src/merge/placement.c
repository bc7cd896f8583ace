#include "merge/placement.h"

#include "merge/estimates/weights.h"

typedef struct {
    const DecodedChunk *chunk;
    Piece *piece;
    IdSet *stacks;
} Task;

/* One end of the range. Events outside the axis count at its edge, unless the user has named a
 * time out there. */
typedef struct {
    int64_t ns;
    bool is_off_axis;
} Bound;

/* Offsets count from each side's own start and end. */
typedef struct {
    Bound from, to;
    TimeRange range_ms, axis_ms;
} SideRange;

typedef struct {
    Import *import;
    const RowFilter *filter;
    SideRange sides[SIDE_COUNT];
    VEC(Task) tasks;
    Rows *scratch;
} Placement;

static TimeRange whole_buckets(TimeRange range, int64_t bucket)
{
    TimeRange whole = {floor_divide(range.from, bucket) * bucket,
                       ceiling_divide(range.to, bucket) * bucket};
    whole.to = GREATER(whole.to, whole.from + bucket);
    return whole;
}

static bool resolve_range(const ImportOptions *options, TimeRange span, SideRange *p, Error *err)
{
    int64_t bucket_ns = options->resolution_ms * MS_NS;
    TimeRange axis = whole_buckets(span, bucket_ns), range = axis;
    if (options->from.kind)
        range.from = time_spec_resolve(options->from, span);
    /* A clock time as the end is the first one after the start. */
    TimeRange rest = {options->to.kind == TIME_OF_DAY ? CLAMP(range.from, span.from, span.to)
                                                      : span.from,
                      span.to};
    if (options->to.kind)
        range.to = time_spec_resolve(options->to, rest);
    if (options->from.kind && options->to.kind && !time_spec_check_order(range.from, range.to, err))
        return false;
    if (range.from > axis.from && range.from <= span.from)
        range.from = axis.from;
    if (range.to >= span.to && range.to < axis.to)
        range.to = axis.to;
    p->from = (Bound){options->from.kind ? range.from : INT64_MIN,
                      range.from < axis.from || range.from > axis.to};
    p->to = (Bound){options->to.kind ? range.to : INT64_MAX,
                    range.to < axis.from || range.to > axis.to};

    range = (TimeRange){CLAMP(range.from, axis.from, axis.to), CLAMP(range.to, axis.from, axis.to)};
    if (range.from < range.to)
        axis = whole_buckets(range, bucket_ns);
    p->range_ms = (TimeRange){floor_divide(range.from, MS_NS), floor_divide(range.to, MS_NS)};
    p->axis_ms = (TimeRange){axis.from / MS_NS, axis.to / MS_NS};
    return true;
}

static bool set_range(Placement *p, Error *err)
{
    Dataset *dataset = p->import->dataset;
    dataset->resolution_ms = p->import->options->resolution_ms;
    for (Side side = SIDE_BASELINE; side <= (Side)dataset->compares; side++) {
        SideRange *own = &p->sides[side];
        if (!resolve_range(p->import->options, p->import->merged->span_ns[side], own, err))
            return false;
        dataset->range_ms = side ? range_hull(dataset->range_ms, own->range_ms) : own->range_ms;
        dataset->axis_ms = side ? range_hull(dataset->axis_ms, own->axis_ms) : own->axis_ms;
    }
    /* Rates are taken over the recorded time, so it must not reach beyond the range. */
    for (size_t s = 0; s < dataset->sources.count; s++) {
        Source *source = &dataset->sources.items[s];
        TimeRange range_ms = p->sides[source->side].range_ms;
        ranges_clip(&source->recorded_ms, range_ms);
        ranges_clip(&source->periods_ms, range_ms);
        for (size_t i = 0; i < dataset_table_count(dataset); i++)
            ranges_clip(&dataset_table(dataset, i)->recorded_ms.items[s], range_ms);
    }
    return true;
}

/* The dataset has one range, so when each side has its own, what lies outside it has to go. */
static void cut_to_range(Rows *rows, size_t i, Spread spread, TimeRange range, int64_t part)
{
    int64_t start = rows->column[COLUMN_START][i];
    TimeRange own =
        range_overlap(range, (TimeRange){start, start + rows->column[COLUMN_SPAN][i] + 1});
    if (part == rows->column[spread == SPREAD_EVEN ? COLUMN_DURATION : COLUMN_COUNT][i])
        return;
    rows->column[spread == SPREAD_EVEN ? COLUMN_DURATION : COLUMN_COUNT][i] = part;
    rows->column[COLUMN_START][i] = own.from;
    rows->column[COLUMN_SPAN][i] =
        spread == SPREAD_EVEN || part > 1 ? GREATER(range_length(own) - 1, 0) : 0;
}

static bool starts_in_range(const SideRange *p, int64_t true_ns, int64_t placed_ns)
{
    return (p->from.is_off_axis ? true_ns : placed_ns) >= p->from.ns &&
           (p->to.is_off_axis ? true_ns : placed_ns) < p->to.ns;
}

static int64_t rounded_ms(int64_t ns)
{
    return (ns + MS_NS / 2) / MS_NS;
}

static void split_off_samples(Rows *rows, size_t row, int64_t count, int64_t at_ns)
{
    if (!count)
        return;
    rows_reserve(rows, 1);
    size_t added = rows->count++;
    rows_copy(rows, added, row);
    rows->column[COLUMN_START][added] = at_ns;
    rows->column[COLUMN_SPAN][added] = 0;
    rows->column[COLUMN_COUNT][added] = count;
}

/* The samples of a batch that lie outside the period become rows at its edges. */
static void fit_batches(Rows *rows, TimeRange period_ns)
{
    for (size_t i = 0, count = rows->count; i < count; i++) {
        int64_t start = rows->column[COLUMN_START][i], n = rows->column[COLUMN_COUNT][i];
        int64_t span = rows->column[COLUMN_SPAN][i] = n > 1 ? rows->column[COLUMN_SPAN][i] : 0;
        int64_t last_ns = period_ns.to - 2 * MS_NS; /* leaves room for rounding */
        if (span < MS_NS / 2 || (start >= period_ns.from && start + span <= last_ns))
            continue;
        double step = (double)span / (double)(n - 1);
        double early = ((double)period_ns.from - (double)start) / step + 1,
               fitting = ((double)last_ns - (double)start) / step + 1;
        int64_t first = start >= period_ns.from ? 0 : (int64_t)CLAMP(early, 0, (double)n);
        int64_t end = (int64_t)CLAMP(fitting, (double)first, (double)n);
        split_off_samples(rows, i, first, period_ns.from);
        split_off_samples(rows, i, n - end, period_ns.to - 1);
        rows->column[COLUMN_START][i] = start + (int64_t)((double)first * step);
        rows->column[COLUMN_SPAN][i] =
            end > first ? (int64_t)((double)(end - first - 1) * step) : 0;
        rows->column[COLUMN_COUNT][i] = end - first;
    }
}

static void finish_columns(const Task *task, Spread spread, Rows *rows)
{
    /* A single sample has no spread, and keeps its time. */
    for (size_t i = 0; rows->column[COLUMN_LEAD] && i < rows->count; i++)
        if (spread != SPREAD_SAMPLES || rows->column[COLUMN_COUNT][i] > 1)
            rows->column[COLUMN_START][i] -= rows->column[COLUMN_LEAD][i];
    FOR_EACH_COLUMN (c, rows->columns & columns_of_type(VALUE_THREAD)) {
        int64_t *threads = rows->column[c];
        for (size_t i = 0; i < rows->count; i++)
            threads[i] = threads[i] ? task->chunk->threads.items[threads[i] - 1].final_id + 1 : 0;
    }
    FOR_EACH_COLUMN (c, rows->columns)
        if (COLUMN_TRAITS[c].is_working)
            rows_drop_column(rows, (Column)c);
}

/* Rounds a row to milliseconds, and says whether any of it is in range. */
static bool place_row(const Placement *p, const Task *task, Spread spread, TimeRange edges_ns,
                      Rows *rows, size_t i)
{
    int64_t true_ns = rows->column[COLUMN_START][i], span_ns = rows->column[COLUMN_SPAN][i];
    int64_t start_ns = CLAMP(true_ns, edges_ns.from, edges_ns.to - 1);
    const SideRange *side = &p->sides[task->chunk->side];
    bool starts_inside = starts_in_range(side, true_ns, start_ns);
    if (spread == SPREAD_EVEN && span_ns) {
        TimeRange period = task->chunk->merged->period_ns;
        int64_t clipped_start = GREATER(true_ns, period.from),
                end = LESSER(true_ns + span_ns, period.to);
        int64_t inside_ns = GREATER(end - clipped_start, 0),
                *amount = &rows->column[COLUMN_DURATION][i];
        if (inside_ns < span_ns)
            *amount = *amount == span_ns
                          ? inside_ns
                          : (int64_t)((double)*amount * (double)inside_ns / (double)span_ns);
        span_ns = inside_ns;
        start_ns = span_ns ? clipped_start : start_ns;
    }
    int64_t start = rows->column[COLUMN_START][i] = floor_divide(start_ns, MS_NS);
    int64_t span = rows->column[COLUMN_SPAN][i] = span_ns ? rounded_ms(span_ns) : 0;
    if (!span)
        return starts_inside;
    /* What is not spread counts where the row starts. */
    if (spread == SPREAD_EVEN && !starts_inside)
        FOR_EACH_COLUMN (c, rows->columns & columns_of_amounts() & ~COLUMN_BIT(COLUMN_DURATION))
            rows->column[c][i] = 0;
    TimeRange range = side->range_ms;
    int64_t base = rows->column[spread == SPREAD_EVEN ? COLUMN_DURATION : COLUMN_COUNT][i];
    int64_t part = spread_before(spread, base, span, range.to - start) -
                   spread_before(spread, base, span, range.from - start);
    if (p->import->options->compares)
        cut_to_range(rows, i, spread, range, part);
    return part > 0 || (starts_inside && (spread == SPREAD_EVEN || start < range.to));
}

static void place_piece(void *context, size_t index, unsigned worker)
{
    Placement *p = context;
    const Task *task = &p->tasks.items[index];
    Rows *rows = &p->scratch[worker];
    decoded_rows(task->chunk, task->piece, rows);
    weights_apply(task->chunk, task->piece, rows);
    unsigned kind = task->piece->rule->target;
    if (kind_is_filtered(kind))
        row_filter_apply(p->filter, task->piece, rows);
    Spread spread = TABLE_TRAITS[kind].spread;
    finish_columns(task, spread, rows);
    bool has_stacks = kind_has_stacks(kind);
    TimeRange edges_ns =
        whole_buckets(task->chunk->merged->period_ns, p->import->options->resolution_ms * MS_NS);
    if (spread == SPREAD_SAMPLES)
        fit_batches(rows, edges_ns);
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (!rows->column[COLUMN_COUNT][i] || !place_row(p, task, spread, edges_ns, rows, i))
            continue;
        if (has_stacks)
            id_set_add(task->stacks, (size_t)rows->column[COLUMN_STACK][i]);
        if (kept != i)
            rows_copy(rows, kept, i);
        kept++;
    }
    rows->count = kept;
    free(task->piece->segment);
    task->piece->segment = segment_pack(rows);
}

bool place_rows(Import *import, const RowFilter *filter, Error *err)
{
    Placement p = {.import = import, .filter = filter};
    if (!set_range(&p, err))
        return false;
    Dataset *dataset = import->dataset;
    for (size_t i = 0; i < dataset_table_count(dataset); i++)
        if (kind_has_stacks(dataset_table(dataset, i)->kind))
            dataset_table(dataset, i)->stacks =
                id_set_make(stack_table_id_limit(dataset->stack_table));
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->table)
                VEC_PUSH(&p.tasks, (Task){import->chunks.items[c], piece, &piece->table->stacks});
    p.scratch = NEW_ARRAY(Rows, workers_count(import->workers));
    workers_run(import->workers, p.tasks.count, place_piece, &p);
    rows_free_array(p.scratch, workers_count(import->workers));
    free(p.tasks.items);
    return true;
}
