#include "merge/labelling.h"

#include "merge/busy/members.h"
#include "merge/busy/row_activities.h"
#include "merge/requests/sampling.h"

typedef struct {
    const DecodedChunk *chunk;
    Piece *piece;
} Task;

typedef struct {
    Rows rows;
    KeyMap unions;
    char own_cache_lines[128];
} Scratch;

typedef struct {
    Import *import;
    Requests requests;
    RowActivities *activities; /* NULL unless they are wanted */
    uint32_t set_of_activity[ACTIVITY_NONE + 1];
    VEC(Task) tasks;
    Scratch *scratch;
} Labelling;

static bool may_lie_in_requests(unsigned kind)
{
    return kind_is_filtered(kind) && kind != PROFILE_REQUESTS;
}

void labelling_announce(Import *import)
{
    Buffer names = {0};
    Interner *seen = interner_new();
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c]) {
            Text own = piece->fields.all;
            if (piece->rule->target != PROFILE_REQUESTS ||
                interner_find(seen, own.data, own.size) != NO_ID)
                continue;
            interner_add(seen, own.data, own.size);
            name_list_add(&names, text_of(REQUEST_FIELD));
            buffer_text(&names, own);
        }
    Text of_requests = label_store_keep(import->labels, buffer_as_text(&names));
    name_list_add(&names, text_of(ACTIVITY_FIELD));
    Text of_members = label_store_keep(import->labels, buffer_as_text(&names));
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (kind_is_profile(piece->rule->target))
                piece->fields.derived =
                    piece_tells_time(import->chunks.items[c], piece) ? of_members : of_requests;
    interner_free(seen);
    free(names.data);
}

static uint32_t unite(const Labelling *l, Scratch *scratch, uint32_t own, uint32_t other)
{
    if (!own || !other)
        return own | other;
    uint64_t key = (uint64_t)own << 32 | other;
    uint32_t both = key_map_get(&scratch->unions, key);
    if (both == NO_ID)
        key_map_put(&scratch->unions, key, both = label_store_union(l->import->labels, own, other));
    return both;
}

/* Returns each row's request; free it. */
static Request **label_by_request(const Labelling *l, const Task *task, Scratch *scratch)
{
    Rows *rows = &scratch->rows;
    unsigned kind = task->piece->rule->target;
    bool is_sign = l->requests.span_kind && kind_is_builtin_profile(kind);
    Request **within = memory_bulk(rows->count, sizeof(Request *));
    int64_t *labels = rows->column[COLUMN_LABELS];
    for (size_t i = 0; i < rows->count; i++) {
        Request *own = within[i] =
            requests_find(&l->requests, task->chunk->merged->source, rows, i);
        rows->column[COLUMN_COUNT][i] *= own || !l->requests.are_chosen;
        if (own && is_sign)
            request_note_row(own, kind);
        if (own && !own->is_interleaved)
            labels[i] = unite(l, scratch, (uint32_t)labels[i], own->labels);
    }
    if (l->requests.are_chosen)
        task->piece->segment =
            segment_replace_column(task->piece->segment, COLUMN_COUNT, rows->column[COLUMN_COUNT]);
    return within;
}

/* The JDK's CPU profile has no measure of time, so its rows get one for busy time alone. */
static void add_durations(const Task *task, Rows *rows)
{
    int64_t interval_ns = member_interval_ns(task->chunk, task->piece);
    int64_t *durations = rows_add_column(rows, COLUMN_DURATION);
    for (size_t i = 0; i < rows->count; i++)
        durations[i] = rows->column[COLUMN_COUNT][i] * interval_ns;
    task->piece->segment = segment_replace_column(task->piece->segment, COLUMN_DURATION, durations);
}

static void label_by_activity(const Labelling *l, const Task *task, Scratch *scratch,
                              Request *const *within)
{
    Rows *rows = &scratch->rows;
    uint8_t *activities = memory_bulk(rows->count, 1);
    row_activities_find(l->activities, task->chunk, task->piece, rows, within, activities);
    int64_t *labels = rows->column[COLUMN_LABELS];
    for (size_t i = 0; i < rows->count; i++)
        labels[i] = unite(l, scratch, (uint32_t)labels[i], l->set_of_activity[activities[i]]);
    if (task->piece->rule->target == PROFILE_CPU && task->chunk->producer == PRODUCER_JDK &&
        !rows->column[COLUMN_INTERVAL])
        add_durations(task, rows);
    free(activities);
}

static bool needs_activity(const Labelling *l, const DecodedChunk *chunk, const Piece *piece)
{
    return l->activities && row_activities_concern(l->activities, chunk, piece);
}

static void label_piece(void *context, size_t index, unsigned worker)
{
    const Labelling *l = context;
    const Task *task = &l->tasks.items[index];
    Scratch *scratch = &l->scratch[worker];
    decoded_rows(task->chunk, task->piece, &scratch->rows);
    const int64_t *labels = rows_add_column(&scratch->rows, COLUMN_LABELS);
    Request **within = l->requests.has_any ? label_by_request(l, task, scratch) : NULL;
    if (needs_activity(l, task->chunk, task->piece))
        label_by_activity(l, task, scratch, within);
    task->piece->segment = segment_replace_column(task->piece->segment, COLUMN_LABELS, labels);
    free((void *)within);
}

static void open_activities(Labelling *l)
{
    LabelStore *store = l->import->labels;
    StoredField *field = label_store_field(store, (Field){text_of(ACTIVITY_FIELD)});
    for (Activity activity = ACTIVITY_RUNNING; activity < ACTIVITY_NONE; activity++) {
        Label label = label_store_value(field, text_of(ACTIVITY_NAMES[activity]), true);
        l->set_of_activity[activity] = label_store_set(store, &label, 1);
    }
    l->activities = row_activities_new(l->import, &l->requests);
}

static void label_pieces(Labelling *l)
{
    Import *import = l->import;
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->table && may_lie_in_requests(piece->rule->target) &&
                (l->requests.has_any || needs_activity(l, import->chunks.items[c], piece)))
                VEC_PUSH(&l->tasks, (Task){import->chunks.items[c], piece});
    unsigned worker_count = workers_count(import->workers);
    l->scratch = NEW_ARRAY(Scratch, worker_count);
    workers_run(import->workers, l->tasks.count, label_piece, l);
    for (Scratch *own = l->scratch; own < l->scratch + worker_count; own++) {
        rows_release(&own->rows);
        free(own->unions.slots);
    }
    free(l->scratch);
    free(l->tasks.items);
}

bool labelling_apply(Import *import, Error *err)
{
    Dataset *dataset = import->dataset;
    Labelling l = {import};
    bool is_valid = requests_index(&l.requests, import, err);
    if (is_valid && (dataset_find(dataset, PROFILE_BUSY) ||
                     field_options_name(&import->options->fields, text_of(ACTIVITY_FIELD))))
        open_activities(&l);
    if (is_valid)
        label_pieces(&l);
    Table *table = dataset_find(dataset, PROFILE_REQUESTS);
    if (table && requests_were_sampled(&l.requests, dataset))
        table->shortfalls |= SHORTFALL_SAMPLED;
    row_activities_free(l.activities);
    requests_release(&l.requests);
    return is_valid;
}
