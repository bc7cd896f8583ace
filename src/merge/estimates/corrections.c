#include "merge/estimates/corrections.h"

#include "merge/estimates/exceptions.h"
#include "merge/estimates/joins.h"
#include "merge/estimates/running_totals.h"
#include "merge/estimates/throttles.h"
#include "merge/estimates/timers.h"

/* Returns whether it has changed the rows. */
typedef bool (*RowVisitor)(void *state, const DecodedChunk *chunk, Rows *rows);

enum { ANY_QUIRK = -1 };

static void visit_rows(const Period *period, unsigned target, int quirk, RowVisitor visit,
                       void *state)
{
    Rows rows = {0};
    for (size_t i = 0; i < period->chunks.count; i++) {
        DecodedChunk *chunk = period->chunks.items[i];
        FOR_EACH_PIECE (piece, chunk) {
            if (piece->rule->target != target ||
                (quirk != ANY_QUIRK && (int)piece->rule->quirk != quirk))
                continue;
            decoded_rows(chunk, piece, &rows);
            if (visit(state, chunk, &rows))
                decoded_update(piece, &rows);
        }
    }
    rows_release(&rows);
}

/* A thread's first jdk.ObjectAllocationSample carries all it has allocated since it started. If
 * that was before the recording, the weight is capped at the median of the later ones. */
typedef struct {
    KeyMap started, virtual, first_by_thread;
    VEC(int64_t) first_ns;
    VEC(SortItem) later_weights;
} FirstWeights;

static bool note_started(void *state, const DecodedChunk *chunk, Rows *rows)
{
    (void)chunk;
    for (size_t i = 0; i < rows->count; i++)
        key_map_put(&((FirstWeights *)state)->started, (uint64_t)rows->column[COLUMN_THREAD][i], 1);
    return false;
}

static bool find_firsts(void *state, const DecodedChunk *chunk, Rows *rows)
{
    (void)chunk;
    FirstWeights *weights = state;
    const int64_t *bytes = rows_add_column(rows, COLUMN_BYTES);
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t thread = (uint64_t)rows->column[COLUMN_THREAD][i];
        int64_t ns = rows->column[COLUMN_START][i];
        uint32_t index = key_map_get(&weights->first_by_thread, thread);
        if (index == NO_ID) {
            key_map_put(&weights->first_by_thread, thread, (uint32_t)weights->first_ns.count);
            VEC_PUSH(&weights->first_ns, ns);
            continue;
        }
        weights->first_ns.items[index] = LESSER(weights->first_ns.items[index], ns);
        VEC_PUSH(&weights->later_weights, (SortItem){bytes[i], 0});
    }
    return false;
}

static bool cap_firsts(void *state, const DecodedChunk *chunk, Rows *rows)
{
    (void)chunk;
    enum { USUAL_WITHOUT_OTHERS = 1 << 20 };
    FirstWeights *weights = state;
    size_t count = weights->later_weights.count;
    int64_t median = count ? weights->later_weights.items[count / 2].key : USUAL_WITHOUT_OTHERS;
    int64_t largest = count ? weights->later_weights.items[count - 1].key : INT64_MAX;
    bool changed = false;
    for (size_t i = 0; i < rows->count; i++) {
        uint64_t thread = (uint64_t)rows->column[COLUMN_THREAD][i];
        if (rows->column[COLUMN_START][i] !=
                weights->first_ns.items[key_map_get(&weights->first_by_thread, thread)] ||
            key_map_get(&weights->started, thread) != NO_ID)
            continue;
        /* A virtual thread's weight is its carrier's, so its first is nearly always sound. */
        int64_t cap = key_map_get(&weights->virtual, thread) == NO_ID ? median : largest;
        int64_t *bytes = rows_add_column(rows, COLUMN_BYTES);
        bytes[i] = LESSER(bytes[i], cap);
        changed = true;
    }
    return changed;
}

static void cap_first_weights(const Period *period)
{
    FirstWeights weights = {0};
    visit_rows(period, PROFILE_ALLOC, QUIRK_FIRST_WEIGHT, find_firsts, &weights);
    if (weights.first_ns.count) {
        visit_rows(period, TARGET_THREAD_START, ANY_QUIRK, note_started, &weights);
        for (size_t c = 0; c < period->chunks.count; c++)
            for (size_t i = 0; i < period->chunks.items[c]->threads.count; i++)
                if (period->chunks.items[c]->threads.items[i].is_virtual)
                    key_map_put(&weights.virtual,
                                period->chunks.items[c]->threads.items[i].final_id, 1);
        sort_by_key(weights.later_weights.items, NULL, weights.later_weights.count);
        visit_rows(period, PROFILE_ALLOC, QUIRK_FIRST_WEIGHT, cap_firsts, &weights);
    }
    free(weights.started.slots);
    free(weights.virtual.slots);
    free(weights.first_by_thread.slots);
    free(weights.first_ns.items);
    free(weights.later_weights.items);
}

/* Each dump reports the objects that are live then; one that lives on counts once. */
typedef struct {
    Interner *objects;
    VEC(const DecodedChunk *) reporter;
} LiveObjects;

static bool drop_repeated_objects(void *state, const DecodedChunk *chunk, Rows *rows)
{
    LiveObjects *live = state;
    bool changed = false;
    for (size_t i = 0; i < rows->count; i++) {
        /* Chunks' clocks disagree a little, but the ticks of an allocation are the same in all. */
        double ticks = (double)(rows->column[COLUMN_START][i] - decoded_range_ns(chunk).from) /
                       chunk->merged->ns_per_tick;
        int64_t object[] = {(int64_t)((ticks + (double)chunk->outline.start_ticks) / 1024),
                            rows->column[COLUMN_THREAD][i]};
        uint32_t id = interner_add(live->objects, object, sizeof object);
        if (id >= live->reporter.count) {
            VEC_PUSH(&live->reporter, chunk);
        } else if (live->reporter.items[id] != chunk) {
            rows->column[COLUMN_COUNT][i] = 0;
            changed = true;
        }
    }
    return changed;
}

static void count_objects_once(const Period *period)
{
    LiveObjects live = {.objects = interner_new()};
    visit_rows(period, PROFILE_LIVE, QUIRK_REPEATED, drop_repeated_objects, &live);
    interner_free(live.objects);
    free((void *)live.reporter.items);
}

/* Pairs each malloc with its free, and counts those that have none as unreleased. */
typedef struct {
    VEC(SortItem) calls; /* by time; the index is into `addresses` */
    VEC(int64_t) addresses;
    size_t malloc_count, next;
    bool *is_unreleased;
    int64_t tail_from_ns;
} Leaks;

static bool note_calls(void *state, const DecodedChunk *chunk, Rows *rows)
{
    (void)chunk;
    Leaks *leaks = state;
    const int64_t *addresses = rows_add_column(rows, COLUMN_ADDRESS);
    for (size_t i = 0; i < rows->count; i++) {
        VEC_PUSH(&leaks->calls, (SortItem){rows->column[COLUMN_START][i], leaks->addresses.count});
        VEC_PUSH(&leaks->addresses, addresses[i]);
    }
    return false;
}

static bool mark_unreleased(void *state, const DecodedChunk *chunk, Rows *rows)
{
    (void)chunk;
    Leaks *leaks = state;
    int64_t *unreleased = rows_add_column(rows, COLUMN_UNRELEASED_COUNT);
    for (size_t i = 0; i < rows->count; i++)
        unreleased[i] = leaks->is_unreleased[leaks->next++] &&
                        rows->column[COLUMN_START][i] < leaks->tail_from_ns;
    return true;
}

static void find_leaks(const Period *period)
{
    Leaks leaks = {0};
    visit_rows(period, PROFILE_NATIVEMEM, ANY_QUIRK, note_calls, &leaks);
    leaks.malloc_count = leaks.calls.count;
    if (!leaks.malloc_count)
        return;
    visit_rows(period, TARGET_FREE, ANY_QUIRK, note_calls, &leaks);
    period->import->merged->lacks_frees |= leaks.calls.count == leaks.malloc_count;
    sort_by_key(leaks.calls.items, NULL, leaks.calls.count);
    for (size_t i = 0; i < leaks.calls.count; i++)
        leaks.calls.items[i].key = leaks.addresses.items[leaks.calls.items[i].index];
    sort_by_key(leaks.calls.items, NULL, leaks.calls.count);
    /* A block is unreleased when its malloc is the last call for its address. */
    leaks.is_unreleased = NEW_ARRAY(bool, leaks.calls.count);
    for (size_t i = 0; i < leaks.calls.count; i++)
        leaks.is_unreleased[leaks.calls.items[i].index] =
            i + 1 == leaks.calls.count || leaks.calls.items[i + 1].key != leaks.calls.items[i].key;
    TimeRange span = period->chunks.items[0]->merged->period_ns;
    double tail = period->import->options->leak_tail;
    leaks.tail_from_ns =
        tail > 0 ? span.to - (int64_t)((double)(span.to - span.from) * tail) : INT64_MAX;
    visit_rows(period, PROFILE_NATIVEMEM, ANY_QUIRK, mark_unreleased, &leaks);
    free(leaks.calls.items);
    free(leaks.addresses.items);
    free(leaks.is_unreleased);
}

static void correct_period(const Period *period)
{
    cap_first_weights(period);
    count_objects_once(period);
    find_leaks(period);
    exceptions_correct(period);
    throttles_find_holes(period);
    timers_correct(period);
    running_totals_subtract(period);
    joins_apply(period);
}

void corrections_apply(Import *import)
{
    periods_visit(import, correct_period);
}
