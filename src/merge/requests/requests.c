#include "merge/requests/requests.h"

#include "base/sort.h"
#include "merge/requests/naming.h"
#include "merge/requests/nesting.h"

typedef struct {
    Requests *requests;
    Import *import;
    Namer namer;
    Interner *kinds;
    KeyMap extent_of_id;
    VEC(TimeRange) extents; /* from the first to the last sample with an id */
    size_t count, with_tag;
    bool has_untimed;
    RequestPieces pieces;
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
                           .piece = (uint32_t)x->pieces.count,
                           .row = (uint32_t)i,
                           .kind = kind};
        stacks[i] = type;
        rows->column[COLUMN_COUNT][i] = enter(x, chunk->merged->source, request, rows, i);
    }
    rows_drop_column(rows, COLUMN_REQUEST_ID);
    decoded_replace(piece, rows);
    piece->has_span = true;
    VEC_PUSH(&x->pieces, (RequestPiece){chunk, piece});
}

static void explain(const Indexing *x, Nesting nesting, Table *table)
{
    Buffer text = {0};
    if (nesting.nested) {
        units_append(&text, (double)nesting.nested, UNIT_COUNT);
        buffer_string(&text, " more lie inside others, and count as part of those; --tag NAME or "
                             "--request TYPE chooses them.");
    }
    if (nesting.interleaved) {
        buffer_string(&text, text.size ? " " : "");
        units_append(&text, (double)nesting.interleaved, UNIT_COUNT);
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
    Nesting nesting =
        nesting_resolve(requests->of_thread, thread_count, &x.pieces, import->workers);
    if (x.pieces.count && x.pieces.items[0].piece->table)
        explain(&x, nesting, x.pieces.items[0].piece->table);
    requests->has_any = x.count;

    rows_release(&rows);
    namer_release(&x.namer);
    interner_free(x.kinds);
    free(x.extent_of_id.slots);
    free(x.extents.items);
    free(x.pieces.items);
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
    const RequestList *list = &requests->of_thread[rows->column[COLUMN_THREAD][row]];
    size_t after;
    BISECT(after, list->count, list->items[after].ns.from <= ns);
    return after && ns < list->items[after - 1].ns.to ? &list->items[after - 1] : NULL;
}
