#include "merge/estimates/wall_gaps.h"

#include "base/sort.h"
#include "merge/estimates/weights.h"

/* If the process ran for longer between two samples, the thread's id may have passed to another. */
#define LONGEST_DELAY_NS (5 * SECOND_NS)
/* If the process did not run for so long, it stood still. */
#define LONGEST_ROUND_NS SECOND_NS
#define LONGEST_SLOT_NS (SECOND_NS / 4)
/* No JVM takes so much of its time to reach safepoints. */
#define SHARE_BEYOND_SAFEPOINTS 0.1
enum { ROWS_PER_SLOT = 256, MOST_SLOTS_PER_ROW = 4, UNKNOWN = 0 };

typedef struct {
    double intervals, samples;
} Pace;

typedef struct {
    Pace pace;
    size_t active; /* the slots up to and with this one that have a row */
} Slot;

typedef struct {
    Piece *piece;
    size_t first_row;
} NumberedPiece;

/* Times are in intervals since the chunk's start. */
typedef struct {
    DecodedChunk *chunk;
    VEC(NumberedPiece) pieces;
    int64_t interval_ns;
    double intervals_per_tick, longest_delay, longest_round, slots_per_interval;
    bool has_spans;
    size_t row_count, slot_count;
    uint32_t *weights; /* of all pieces' rows: first their samples, then intervals or UNKNOWN */
    Slot *slots;       /* equal parts of the chunk */
    Pace whole;
    double remainder; /* of the weights that were rounded to whole intervals */
    Rows rows;
} Gaps;

static void unpack(Gaps *g, size_t piece, ColumnSet columns)
{
    g->rows.count = 0;
    segment_unpack_columns(g->pieces.items[piece].piece->segment, &g->rows, columns);
}

#define TIMED_COLUMNS (BASIC_COLUMNS & ~COLUMN_BIT(COLUMN_STACK))

/* For each of the chunk's threads, the first that is the same: merged copies each bring theirs. */
static uint32_t *find_first_alike(const DecodedChunk *chunk)
{
    uint32_t *firsts = NEW_ARRAY(uint32_t, chunk->threads.count);
    KeyMap first_of_id = {0};
    for (size_t i = chunk->threads.count; i--;)
        key_map_put(&first_of_id, chunk->threads.items[i].final_id, (uint32_t)i);
    for (size_t i = 0; i < chunk->threads.count; i++)
        firsts[i] = key_map_get(&first_of_id, chunk->threads.items[i].final_id);
    free(first_of_id.slots);
    return firsts;
}

/* Lists the rows thread by thread, with the ticks of their last sample, or else of their first.
 * `ends` gets the end of each thread's run. */
static SortItem *list_by_thread(Gaps *g, size_t *ends)
{
    uint32_t *alike = find_first_alike(g->chunk);
    for (size_t p = 0; p < g->pieces.count; p++) {
        unpack(g, p, COLUMN_BIT(COLUMN_THREAD));
        for (size_t i = 0; i < g->rows.count; i++)
            ends[alike[g->rows.column[COLUMN_THREAD][i]] + 1]++;
    }
    for (size_t thread = 0; thread < g->chunk->threads.count; thread++)
        ends[thread + 1] += ends[thread];
    SortItem *list = memory_bulk(g->row_count, sizeof *list);
    for (size_t p = 0, row = 0; p < g->pieces.count; p++) {
        unpack(g, p, TIMED_COLUMNS);
        int64_t *const *column = g->rows.column;
        for (size_t i = 0; i < g->rows.count; i++, row++) {
            uint64_t span = column[COLUMN_COUNT][i] > 1 ? (uint64_t)column[COLUMN_SPAN][i] : 0;
            list[ends[alike[column[COLUMN_THREAD][i]]]++] =
                (SortItem){(int64_t)((uint64_t)column[COLUMN_START][i] + span), row};
            g->weights[row] = (uint32_t)column[COLUMN_COUNT][i];
        }
    }
    free(alike);
    return list;
}

static Slot *slot_at(const Gaps *g, double time)
{
    double slot = time * g->slots_per_interval;
    return &g->slots[(size_t)CLAMP(slot, 0, (double)(g->slot_count - 1))];
}

static void make_slots(Gaps *g, const SortItem *list)
{
    int64_t length_ns = GREATER(g->chunk->outline.duration_ns, 1);
    size_t by_time =
        (size_t)LESSER(length_ns / LONGEST_SLOT_NS, (int64_t)g->row_count * MOST_SLOTS_PER_ROW);
    g->slot_count = GREATER(g->row_count / ROWS_PER_SLOT, by_time) + 1;
    g->slots_per_interval = (double)g->slot_count * (double)g->interval_ns / (double)length_ns;
    g->slots = NEW_ARRAY(Slot, g->slot_count);
    for (size_t i = 0; i < g->row_count; i++)
        slot_at(g, (double)list[i].key * g->intervals_per_tick)->active = 1;
    for (size_t i = 1; i < g->slot_count; i++)
        g->slots[i].active += g->slots[i - 1].active;
}

static int64_t stack_of(const Gaps *g, size_t row)
{
    size_t after;
    BISECT(after, g->pieces.count, g->pieces.items[after].first_row <= row);
    NumberedPiece own = g->pieces.items[after - 1];
    return segment_value(own.piece->segment, COLUMN_STACK, row - own.first_row);
}

/* Whether the gap between the row and the one before it in the list is its time. After a standstill
 * all timers are due, so a thread is mostly in other code than it stood in. */
static bool owns_gap(const Gaps *g, const SortItem *row, double from, double to, double samples)
{
    if (to - from <= samples * g->longest_round)
        return true;
    double active =
        ((double)(slot_at(g, to)->active - slot_at(g, from)->active) - 1) / g->slots_per_interval;
    if (active > samples * g->longest_delay)
        return false;
    return 2 * active > to - from || stack_of(g, row->index) == stack_of(g, row[-1].index);
}

/* No thread starts in a standstill, so that tells nothing of a first sample. */
static void add_to_paces(Gaps *g, double time, Pace row)
{
    if (row.intervals > row.samples * g->longest_round)
        return;
    g->whole = (Pace){g->whole.intervals + row.intervals, g->whole.samples + row.samples};
    /* A batch is mostly of another time, so it counts as one sample here. */
    Pace *near = &slot_at(g, time)->pace;
    *near = (Pace){near->intervals + row.intervals / row.samples, near->samples + 1};
}

/* Whole intervals keep a page small, and leave a punctual sampler's weights as they are. What
 * rounding leaves goes to the next row, so the weights add up to the thread's time. */
static void weigh_thread(Gaps *g, const SortItem *list, size_t count)
{
    double before = 0, counted_to = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *weight = &g->weights[list[i].index];
        double samples = *weight, time = (double)list[i].key * g->intervals_per_tick;
        bool lacks_end = samples > 1 && !g->has_spans;
        if (lacks_end && i + 1 < count)
            time += ((double)list[i + 1].key * g->intervals_per_tick - time) * (1 - 1 / samples);
        if (!i || !samples || (lacks_end && i + 1 == count) ||
            !owns_gap(g, &list[i], before, time, samples)) {
            *weight = UNKNOWN;
            counted_to = time;
        } else {
            *weight = (uint32_t)CLAMP(time - counted_to + 0.5, samples, UINT32_MAX);
            counted_to = LESSER(counted_to + *weight, time + 1);
            add_to_paces(g, time, (Pace){*weight, samples});
        }
        before = time;
    }
}

/* A row without one before it goes by its own span, or by the pace of the other threads. */
static double guess_weight(Gaps *g, size_t i)
{
    int64_t *const *column = g->rows.column;
    double samples = (double)column[COLUMN_COUNT][i];
    Pace pace = slot_at(g, (double)column[COLUMN_START][i] * g->intervals_per_tick)->pace;
    if (samples > 1 && g->has_spans)
        pace = (Pace){(double)column[COLUMN_SPAN][i] * g->intervals_per_tick, samples - 1};
    else if (samples > 1 || !pace.samples)
        pace = g->whole;
    double each = pace.samples ? CLAMP(pace.intervals / pace.samples, 1, UINT32_MAX) : 1;
    double exact = samples * each + g->remainder, whole = (double)(int64_t)exact;
    g->remainder = exact - whole;
    return whole;
}

static void store_intervals(Gaps *g)
{
    const uint32_t *weight = g->weights;
    for (size_t p = 0; p < g->pieces.count; p++) {
        unpack(g, p, TIMED_COLUMNS & ~COLUMN_BIT(COLUMN_THREAD));
        const int64_t *counts = g->rows.column[COLUMN_COUNT];
        int64_t *intervals = rows_add_column(&g->rows, COLUMN_INTERVAL);
        for (size_t i = 0; i < g->rows.count; i++, weight++) {
            double own = *weight == UNKNOWN ? guess_weight(g, i) : *weight;
            double ns = own * (double)g->interval_ns / (double)GREATER(counts[i], 1) + 0.5;
            intervals[i] = (int64_t)CLAMP(ns, (double)g->interval_ns, (double)AMOUNT_LIMIT);
        }
        Piece *piece = g->pieces.items[p].piece;
        piece->segment = segment_replace_column(piece->segment, COLUMN_INTERVAL, intervals);
    }
}

static bool samples_some_thread_throughout(const Gaps *g, const SortItem *list, const size_t *ends)
{
    double enough = SHARE_BEYOND_SAFEPOINTS * (double)g->slot_count / g->slots_per_interval;
    for (size_t thread = 0, i = 0; thread < g->chunk->threads.count; thread++)
        for (double samples = 0; i < ends[thread]; i++)
            if ((samples += g->weights[list[i].index]) > enough)
                return true;
    return false;
}

/* `ttsp` samples only on the way to a safepoint. Whether `nostop` lifts that is not recorded. */
static bool leaves_gaps(const Gaps *g, const SortItem *list, const size_t *ends)
{
    Text begin = decoded_setting(g->chunk, "jdk.ActiveRecording", "begin");
    if (begin.size && !(text_is(begin, "SafepointSynchronize::begin") &&
                        samples_some_thread_throughout(g, list, ends)))
        return true;
    return g->chunk->merged->settings_chunk->leaves_wall_gaps ||
           decoded_number_setting(g->chunk, asprof_settings_event(PROFILE_WALL), "ratelimit");
}

static void weigh_pieces(Gaps *g)
{
    const DecodedChunk *chunk = g->chunk;
    double interval_ns = (double)g->interval_ns;
    g->intervals_per_tick = chunk->merged->ns_per_tick / interval_ns;
    g->longest_delay = 2 + (double)LONGEST_DELAY_NS / interval_ns;
    g->longest_round = 2 + (double)LONGEST_ROUND_NS / interval_ns;
    g->weights = memory_bulk(g->row_count, sizeof *g->weights);
    size_t *ends = NEW_ARRAY(size_t, chunk->threads.count + 1);
    SortItem *list = list_by_thread(g, ends);
    make_slots(g, list);
    bool has_all_time = !leaves_gaps(g, list, ends);
    for (size_t thread = 0, first = 0; has_all_time && thread < chunk->threads.count;
         first = ends[thread++]) {
        /* A sample goes into another buffer when its own is in use, and so out of order. */
        sort_by_key(list + first, NULL, ends[thread] - first);
        weigh_thread(g, list + first, ends[thread] - first);
    }
    free(list);
    free(ends);
    if (has_all_time)
        store_intervals(g);
    free(g->weights);
    free(g->slots);
    rows_release(&g->rows);
}

void wall_gaps_weigh(DecodedChunk *chunk)
{
    Gaps g = {chunk};
    FOR_EACH_PIECE (piece, chunk) {
        if (piece->rule->target != PROFILE_WALL || !piece_has_rows(piece))
            continue;
        VEC_PUSH(&g.pieces, (NumberedPiece){piece, g.row_count});
        g.row_count += piece->segment->count;
        g.interval_ns = sampling_interval_ns(chunk, piece);
        g.has_spans |= piece->has_span;
    }
    if (g.interval_ns)
        weigh_pieces(&g);
    free(g.pieces.items);
}
