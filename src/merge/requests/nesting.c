#include "merge/requests/nesting.h"

#include "base/sort.h"

/* A thread is interleaved if one in so many of its requests starts in another and ends after it. */
enum { CROSSING_SHARE = 50, TASK_COUNT = 64 };

typedef struct {
    RequestList *lists;
    size_t list_count;
    const RequestPieces *pieces;
    bool **is_nested; /* by piece and row */
    _Atomic size_t nested, interleaved;
} Search;

/* The outer one first. */
static int compare_requests(const void *left, const void *right)
{
    const Request *a = left, *b = right;
    int order =
        a->ns.from != b->ns.from ? ORDER(a->ns.from, b->ns.from) : ORDER(b->ns.to, a->ns.to);
    return order ? order : ORDER(b->kind, a->kind);
}

static void sort_requests(RequestList *list)
{
    bool is_sorted = true;
    for (size_t i = 1; i < list->count; i++)
        is_sorted &= compare_requests(&list->items[i - 1], &list->items[i]) <= 0;
    if (!is_sorted)
        VEC_SORT(list, compare_requests);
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
static bool seems_nested(const Request *own, const Request *outer)
{
    return own->ns.to <= outer->ns.to ||
           (own->kind != outer->kind && own->ns.from + range_length(own->ns) / 2 < outer->ns.to);
}

/* Each chunk sets its clock anew, which can push a short request into a neighbour from the chunk
 * before or after. The recorder's ticks run on, and show that. */
static bool are_apart_in_ticks(const Search *s, const Request *own, const Request *outer)
{
    const DecodedChunk *ours = s->pieces->items[own->piece].chunk,
                       *theirs = s->pieces->items[outer->piece].chunk;
    if (ours == theirs || ours->producer != theirs->producer)
        return false;
    double slip_ns = (double)(decoded_range_ns(ours).from - decoded_range_ns(theirs).from) -
                     (double)outline_ticks_between(&theirs->outline, &ours->outline) *
                         theirs->merged->ns_per_tick;
    return (double)(own->ns.from - outer->ns.to) >= slip_ns ||
           (double)(own->ns.to - outer->ns.from) <= slip_ns;
}

static void keep_outermost(Search *s, RequestList *list)
{
    sort_requests(list);
    bool interleaves = is_interleaved(list);
    size_t kept = 0, nested = 0;
    for (const Request *own = list->items; own < list->items + list->count; own++) {
        if (!kept || !seems_nested(own, &list->items[kept - 1])) {
            list->items[kept] = *own;
            list->items[kept++].is_interleaved = interleaves;
        } else if (!interleaves && !are_apart_in_ticks(s, own, &list->items[kept - 1])) {
            s->is_nested[own->piece][own->row] = true;
            nested++;
        }
    }
    s->nested += nested;
    s->interleaved += interleaves ? list->count : 0;
    list->count = kept;
}

static void resolve_lists(void *context, size_t task, unsigned worker)
{
    Search *s = context;
    for (size_t i = task; i < s->list_count; i += TASK_COUNT)
        if (s->lists[i].count)
            keep_outermost(s, &s->lists[i]);
}

static void drop_nested_rows(void *context, size_t index, unsigned worker)
{
    const Search *s = context;
    Piece *piece = s->pieces->items[index].piece;
    size_t count = piece->segment->count;
    if (!memchr(s->is_nested[index], true, count))
        return;
    int64_t *counts = memory_bulk(count, sizeof *counts);
    segment_unpack_column(piece->segment, COLUMN_COUNT, counts);
    for (size_t i = 0; i < count; i++)
        counts[i] *= !s->is_nested[index][i];
    piece->segment = segment_replace_column(piece->segment, COLUMN_COUNT, counts);
    free(counts);
}

Nesting nesting_resolve(RequestList *lists, size_t list_count, const RequestPieces *pieces,
                        Workers *workers)
{
    Search s = {lists, list_count, pieces, NEW_ARRAY(bool *, pieces->count)};
    for (size_t i = 0; i < pieces->count; i++)
        s.is_nested[i] = NEW_ARRAY(bool, pieces->items[i].piece->segment->count);
    workers_run(workers, pieces->count ? TASK_COUNT : 0, resolve_lists, &s);
    workers_run(workers, s.nested ? pieces->count : 0, drop_nested_rows, &s);
    for (size_t i = 0; i < pieces->count; i++)
        free(s.is_nested[i]);
    free((void *)s.is_nested);
    return (Nesting){s.nested, s.interleaved};
}
