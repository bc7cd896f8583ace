#include "merge/requests/requests.h"

#include "base/sort.h"
#include "merge/requests/naming.h"

/* A thread is interleaved if one in so many of its requests starts in another and ends after it. */
enum { CROSSING_SHARE = 50 };

typedef struct {
    Requests *requests;
    Import *import;
    Namer namer;
    Interner *kinds;
    KeyMap extent_of_id;
    VEC(TimeRange) extents; /* from the first to the last sample with an id */
    size_t count, with_tag;
    size_t nested, interleaved;
    bool has_untimed;
    VEC(Piece *) pieces;
} Indexing;

static uint64_t id_key(uint32_t source, const Rows *rows, size_t row)
{
    const int64_t *ids = rows->column[COLUMN_REQUEST_ID];
    return ids && ids[row] ? (uint64_t)ids[row] + ((uint64_t)source << 48) : 0;
}

static void find_extents(Indexing *x, const DecodedChunk *chunk, Rows *rows)
{
    FOR_EACH_PIECE (piece, chunk) {
        if (!kind_is_timed(piece->rule->target) || !segment_has(piece->segment, COLUMN_REQUEST_ID))
            continue;
        decoded_rows(chunk, piece, rows);
        for (size_t i = 0; i < rows->count; i++) {
            uint64_t key = id_key(chunk->merged->source, rows, i);
            TimeRange at = {rows->column[COLUMN_START][i], rows->column[COLUMN_START][i]};
            uint32_t known = key_map_get(&x->extent_of_id, key);
            if (known != NO_ID) {
                x->extents.items[known] = range_hull(x->extents.items[known], at);
            } else if (key) {
                key_map_put(&x->extent_of_id, key, (uint32_t)x->extents.count);
                VEC_PUSH(&x->extents, at);
            }
        }
    }
}

/* Datadog tells only when a request ended; it began no later than its first sample. */
static void stretch_over_samples(Indexing *x, uint64_t key, Rows *rows, size_t row)
{
    int64_t *start = &rows->column[COLUMN_START][row];
    uint32_t known = key_map_get(&x->extent_of_id, key);
    TimeRange ns = {*start, *start};
    if (known != NO_ID)
        ns = range_hull(ns, x->extents.items[known]);
    *start = ns.from;
    rows->column[COLUMN_SPAN][row] = range_length(ns);
    x->has_untimed = true;
}

/* Returns whether the request stays. */
static bool enter(Indexing *x, uint32_t source, Request request, Rows *rows, size_t row)
{
    const ImportOptions *options = x->import->options;
    Requests *requests = x->requests;
    uint64_t key = id_key(source, rows, row);
    if (key && key_map_get(&requests->by_id, key) != NO_ID)
        return false;
    x->count++;
    if (options->tag && !text_is(namer_name_in(&x->namer, request.labels), options->tag))
        return false;
    x->with_tag++;
    bool is_timed = !key || rows->column[COLUMN_SPAN][row];
    if (!is_timed)
        stretch_over_samples(x, key, rows, row);
    int64_t start = rows->column[COLUMN_START][row], span = rows->column[COLUMN_SPAN][row];
    if (span < options->latency_ns)
        return false;
    request.ns = (TimeRange){start, start + span};
    if (span || is_timed)
        request.labels = namer_class(&x->namer, request.labels, span);
    rows->column[COLUMN_LABELS][row] = request.labels;
    rows->column[COLUMN_LATENCY][row] = span;
    if (key) {
        key_map_put(&requests->by_id, key, (uint32_t)requests->with_ids.count);
        VEC_PUSH(&requests->with_ids, request);
    }
    if (is_timed)
        VEC_PUSH(&requests->of_thread[rows->column[COLUMN_THREAD][row]], request);
    return true;
}

static void enter_piece(Indexing *x, const DecodedChunk *chunk, Piece *piece, Rows *rows)
{
    Import *import = x->import;
    FrameId marker = symbols_add_marker(import->symbols, piece->type.data);
    StackId type = stack_table_add(import->dataset->stack_table, &marker, 1);
    const uint32_t origin[] = {type, chunk->producer};
    uint16_t kind = (uint16_t)(1 + interner_add(x->kinds, origin, sizeof origin));
    if (text_is(piece->type, "profiler.Span"))
        x->requests->span_kind = kind;
    decoded_rows(chunk, piece, rows);
    rows_add_column(rows, COLUMN_LATENCY);
    int64_t *labels = rows_add_column(rows, COLUMN_LABELS), *stacks = rows->column[COLUMN_STACK];
    for (size_t i = 0; i < rows->count; i++) {
        Request request = {.labels =
                               namer_name(&x->namer, (uint32_t)labels[i], (StackId)stacks[i], type),
                           .kind = kind};
        stacks[i] = type;
        rows->column[COLUMN_COUNT][i] = enter(x, chunk->merged->source, request, rows, i);
    }
    rows_drop_column(rows, COLUMN_REQUEST_ID);
    decoded_replace(piece, rows);
    piece->has_span = true;
    VEC_PUSH(&x->pieces, piece);
}

/* The outer one first. */
static int compare_requests(const void *left, const void *right)
{
    const Request *a = left, *b = right;
    int order =
        a->ns.from != b->ns.from ? ORDER(a->ns.from, b->ns.from) : ORDER(b->ns.to, a->ns.to);
    return order ? order : ORDER(b->kind, a->kind);
}

static bool is_interleaved(const RequestList *list)
{
    size_t crossings = 0;
    for (const Request *own = list->items + 1, *outer = list->items;
         own < list->items + list->count; own++) {
        if (own->ns.to <= outer->ns.to)
            continue;
        crossings += own->ns.from < outer->ns.to && own->kind == outer->kind;
        outer = own;
    }
    return crossings * CROSSING_SHARE > list->count;
}

/* The clocks of two recorders differ a little, so it need only lie mostly in the other. */
static bool is_nested(const Request *own, const Request *outer)
{
    return own->ns.to <= outer->ns.to ||
           (own->kind != outer->kind && own->ns.from + range_length(own->ns) / 2 < outer->ns.to);
}

static void keep_outermost(Indexing *x, RequestList *list)
{
    bool is_sorted = true;
    for (size_t i = 1; i < list->count; i++)
        is_sorted &= compare_requests(&list->items[i - 1], &list->items[i]) <= 0;
    if (!is_sorted)
        VEC_SORT(list, compare_requests);
    bool interleaves = is_interleaved(list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept && is_nested(&list->items[i], &list->items[kept - 1]))
            continue;
        list->items[kept] = list->items[i];
        list->items[kept++].is_interleaved = interleaves;
    }
    if (interleaves)
        x->interleaved += list->count;
    else if (kept < list->count)
        x->nested += list->count - kept;
    list->count = kept;
}

static Request *find_at(const RequestList *list, int64_t ns)
{
    size_t after;
    BISECT(after, list->count, list->items[after].ns.from <= ns);
    return after ? &list->items[after - 1] : NULL;
}

static void drop_nested_rows(void *context, size_t index, unsigned worker)
{
    const Indexing *x = context;
    Piece *piece = x->pieces.items[index];
    Rows rows = {0};
    segment_unpack(piece->segment, &rows);
    int64_t *counts = rows.column[COLUMN_COUNT];
    for (size_t i = 0; i < rows.count; i++) {
        int64_t start = rows.column[COLUMN_START][i], end = start + rows.column[COLUMN_SPAN][i];
        const Request *outer =
            find_at(&x->requests->of_thread[rows.column[COLUMN_THREAD][i]], start);
        if (outer && !outer->is_interleaved && start < outer->ns.to)
            counts[i] *= outer->ns.from == start && outer->ns.to == end &&
                         outer->labels == rows.column[COLUMN_LABELS][i];
    }
    piece->segment = segment_replace_column(piece->segment, COLUMN_COUNT, counts);
    rows_release(&rows);
}

static void explain(const Indexing *x, Table *table)
{
    Buffer text = {0};
    if (x->nested) {
        units_append(&text, (double)x->nested, UNIT_COUNT);
        buffer_string(&text, " more lie inside others, and count as part of those; --tag NAME or "
                             "--request TYPE chooses them.");
    }
    if (x->interleaved) {
        buffer_string(&text, text.size ? " " : "");
        units_append(&text, (double)x->interleaved, UNIT_COUNT);
        buffer_string(&text, " overlap on their threads, so no samples are known to be theirs.");
    }
    table->remark = arena_copy(&x->import->dataset->storage, buffer_as_text(&text));
    table->shortfalls |= x->has_untimed ? SHORTFALL_UNTIMED : 0;
    free(text.data);
}

static bool check_choice(const Indexing *x, Error *err)
{
    const ImportOptions *options = x->import->options;
    if (options->request_types.count && !x->count)
        return error_set(err, "--request: the input has no %s event with a thread and a duration",
                         options->request_types.items[0]);
    if (options->tag && !x->with_tag)
        return error_set(err, "--tag: the input has no request or span named '%s'", options->tag);
    if (options->has_latency && !x->count)
        return error_set(err, "--latency: the input has no requests (%s)",
                         TABLE_TRAITS[PROFILE_REQUESTS].how_to_record);
    return true;
}

bool requests_index(Requests *requests, Import *import, Error *err)
{
    size_t thread_count = import->dataset->threads.count;
    *requests = (Requests){NEW_ARRAY(RequestList, thread_count), thread_count,
                           .are_chosen = import->options->has_latency || import->options->tag};
    Indexing x = {requests, import, namer_make(import), interner_new()};
    Rows rows = {0};
    bool has_ids = false;
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            has_ids |= piece->rule->target == PROFILE_REQUESTS &&
                       segment_has(piece->segment, COLUMN_REQUEST_ID);
    for (size_t c = 0; has_ids && c < import->chunks.count; c++)
        find_extents(&x, import->chunks.items[c], &rows);
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->rule->target == PROFILE_REQUESTS)
                enter_piece(&x, import->chunks.items[c], piece, &rows);
    for (size_t thread = 0; thread < thread_count; thread++)
        if (requests->of_thread[thread].count)
            keep_outermost(&x, &requests->of_thread[thread]);
    workers_run(import->workers, x.nested ? x.pieces.count : 0, drop_nested_rows, &x);
    if (x.pieces.count && x.pieces.items[0]->table)
        explain(&x, x.pieces.items[0]->table);
    requests->has_any = x.count;

    rows_release(&rows);
    namer_release(&x.namer);
    interner_free(x.kinds);
    free(x.extent_of_id.slots);
    free(x.extents.items);
    free((void *)x.pieces.items);
    return check_choice(&x, err);
}

void requests_release(Requests *requests)
{
    for (size_t thread = 0; thread < requests->thread_count; thread++)
        free(requests->of_thread[thread].items);
    free(requests->of_thread);
    free(requests->with_ids.items);
    free(requests->by_id.slots);
}

Request *requests_find(const Requests *requests, uint32_t source, const Rows *rows, size_t row)
{
    uint64_t key = id_key(source, rows, row);
    uint32_t known = key ? key_map_get(&requests->by_id, key) : NO_ID;
    if (known != NO_ID)
        return &requests->with_ids.items[known];
    int64_t ns = rows->column[COLUMN_START][row];
    Request *request = find_at(&requests->of_thread[rows->column[COLUMN_THREAD][row]], ns);
    return request && ns < request->ns.to ? request : NULL;
}
