#include "merge/busy/busy_table.h"

#include "merge/busy/members.h"
#include "model/activities.h"

static const EventRule BUSY_RULE = {"", PROFILE_BUSY};

bool busy_table_is_possible(const Import *import, bool is_asked_for)
{
    TargetSet held = 0;
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece_tells_time(import->chunks.items[c], piece))
                held |= TARGET_BIT(piece->rule->target);
    if (is_asked_for || held & TARGET_BIT(PROFILE_WALL))
        return held;
    return held & TARGET_BIT(PROFILE_CPU) && bits_count(held) > 1;
}

static void take_shortfalls(Table *busy, const Table *member)
{
    busy->shortfalls |= member->shortfalls;
    busy->threshold_ns = GREATER(busy->threshold_ns, member->threshold_ns);
}

static bool names_virtual_threads(const Symbols *symbols)
{
    for (FunctionId id = 0; id < symbols_function_count(symbols); id++)
        if (text_is(symbols_function(symbols, id).owner, "java/lang/VirtualThread"))
            return true;
    return false;
}

/* What the samplers miss. Their own profiles count samples, and do not claim to hold all time. */
static unsigned sampling_shortfalls(const Import *import, const TimeRanges *wall_ms)
{
    unsigned shortfalls = 0;
    TargetSet sampled = 0;
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        if (chunk->has_virtual_threads && chunk->merged->settings_chunk->traces_parks)
            shortfalls |= SHORTFALL_VIRTUAL_MONITORS;
        FOR_EACH_PIECE (piece, chunk) {
            if (!kind_is_timed(piece->rule->target) || !piece_has_rows(piece) ||
                !piece_tells_time(chunk, piece))
                continue;
            sampled |= TARGET_BIT(piece->rule->target);
            if (chunk->producer == PRODUCER_JDK && !segment_has(piece->segment, COLUMN_INTERVAL) &&
                !wall_ms[chunk->merged->source].count)
                shortfalls |= SHORTFALL_FEW_RUNNING;
        }
    }
    if (sampled & TARGET_BIT(PROFILE_WALL) && names_virtual_threads(import->symbols))
        shortfalls |= SHORTFALL_UNMOUNTED;
    return sampled ? shortfalls : SHORTFALL_NO_RUNNING;
}

void busy_table_cover(Import *import)
{
    Dataset *dataset = import->dataset;
    Table *busy = dataset_find(dataset, PROFILE_BUSY);
    if (!busy)
        return;
    TimeRanges *wall_ms = wall_coverage_ms(import);
    for (size_t s = 0; s < dataset->sources.count; s++) {
        TimeRanges *own = &busy->recorded_ms.items[s];
        for (size_t p = 0; p < dataset->profiles.count; p++) {
            const Table *member = &dataset->profiles.items[p];
            if (!(BUSY_MEMBERS & TARGET_BIT(member->kind)))
                continue;
            TimeRanges used =
                ranges_without(&member->recorded_ms.items[s],
                               member->kind == PROFILE_WALL ? &(TimeRanges){0} : &wall_ms[s]);
            for (size_t i = 0; i < used.count; i++)
                VEC_PUSH(own, used.items[i]);
            if (used.count)
                take_shortfalls(busy, member);
            free(used.items);
        }
        ranges_unite(own, 0);
    }
    busy->shortfalls |= sampling_shortfalls(import, wall_ms);
    wall_coverage_free(wall_ms, import);
}

typedef struct {
    DecodedChunk *chunk;
    size_t piece;
    Segment *busy;
    bool has_activity;
} Task;

typedef struct {
    const Dataset *dataset;
    Table *busy;
    uint8_t *activity_of_set;
    VEC(Task) tasks;
    Rows *scratch;
} Filling;

/* Its samples in the range become one duration. */
static void turn_into_duration(Rows *rows, size_t row, TimeRange range_ms)
{
    static const Measure SAMPLED = {.base = COLUMN_COUNT, COLUMN_INTERVAL, SPREAD_SAMPLES};
    int64_t *start = &rows->column[COLUMN_START][row], *span = &rows->column[COLUMN_SPAN][row];
    if (!*span) {
        rows->column[COLUMN_DURATION][row] =
            rows->column[COLUMN_COUNT][row] * rows->column[COLUMN_INTERVAL][row];
        return;
    }
    rows->column[COLUMN_DURATION][row] = measure_value(&SAMPLED, rows, row, range_ms);
    TimeRange inside = range_overlap(range_ms, (TimeRange){*start, *start + *span});
    *start = inside.from;
    *span = range_length(inside);
}

static void fill_piece(void *context, size_t index, unsigned worker)
{
    Filling *f = context;
    Task *task = &f->tasks.items[index];
    const Segment *segment = task->chunk->pieces.items[task->piece].segment;
    Rows *rows = &f->scratch[worker];
    rows->count = 0;
    segment_unpack_columns(segment, rows,
                           BASIC_COLUMNS | COLUMN_BIT(COLUMN_STATE) | COLUMN_BIT(COLUMN_LABELS) |
                               COLUMN_BIT(COLUMN_DURATION) | COLUMN_BIT(COLUMN_INTERVAL));
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        Activity activity = f->activity_of_set[rows->column[COLUMN_LABELS][i]];
        task->has_activity |= activity != ACTIVITY_NONE;
        if (activity >= BUSY_ACTIVITY_COUNT)
            continue;
        rows_copy(rows, kept, i);
        if (segment_has(segment, COLUMN_INTERVAL))
            turn_into_duration(rows, kept, f->dataset->range_ms);
        id_set_add(&f->busy->stacks, (size_t)rows->column[COLUMN_STACK][kept++]);
    }
    rows->count = kept;
    rows_drop_column(rows, COLUMN_INTERVAL);
    task->busy = segment_pack(rows);
}

void busy_table_fill(Import *import)
{
    Filling f = {import->dataset, dataset_find(import->dataset, PROFILE_BUSY)};
    if (!f.busy)
        return;
    for (size_t c = 0; c < import->chunks.count; c++) {
        DecodedChunk *chunk = import->chunks.items[c];
        FOR_EACH_PIECE (piece, chunk)
            if (BUSY_MEMBERS & TARGET_BIT(piece->rule->target) && piece->table && piece->segment &&
                segment_range(piece->segment, COLUMN_LABELS).most)
                VEC_PUSH(&f.tasks, (Task){chunk, (size_t)(piece - chunk->pieces.items)});
    }
    f.activity_of_set = activities_of_sets(&import->dataset->labels);
    f.scratch = NEW_ARRAY(Rows, workers_count(import->workers));
    workers_run(import->workers, f.tasks.count, fill_piece, &f);
    for (size_t i = 0; i < f.tasks.count; i++) {
        const Task *task = &f.tasks.items[i];
        if (task->has_activity)
            f.busy->members |= TARGET_BIT(task->chunk->pieces.items[task->piece].rule->target);
        if (task->busy)
            VEC_PUSH(&task->chunk->pieces,
                     (Piece){&BUSY_RULE, text_of(""), task->busy, .table = f.busy});
    }
    rows_free_array(f.scratch, workers_count(import->workers));
    free(f.activity_of_set);
    free(f.tasks.items);
}
