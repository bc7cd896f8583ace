#include "merge/busy/holdups.h"

#include "base/sort.h"
#include "merge/busy/members.h"

static const EventRule PAUSE_RULE = {"jdk.GCPhasePause", CONTEXT_HOLDUPS, .span = "duration"},
                       PINNING_RULE = {"jdk.VirtualThreadPinned", CONTEXT_HOLDUPS,
                                       .span = "duration"};

typedef struct {
    TimeRange ns;
    uint32_t chunk, thread;
    bool holds_any;
} Pause;

typedef VEC(Pause) Pauses;

typedef struct {
    uint32_t chunk, thread;
    StackId stack;
    TimeRange ns;
} Holdup;

typedef VEC(Holdup) Holdups;

typedef struct {
    Import *import;
    const Requests *requests;
    Pauses *pauses; /* by source, in order */
    KeyMap settled; /* pairs of a pause and a thread that have a row, or need none */
    Holdups paused, pinned;
    TimeRanges *pinned_ns; /* by thread; also where wall-clock samples have the rows */
    FrameId marker;
    StackId bare_pause;
    Rows rows;
} Search;

bool holdups_are_pauses(const Piece *piece)
{
    return piece->rule == &PAUSE_RULE;
}

static TimeRange range_of(const Rows *rows, size_t row)
{
    int64_t start = rows->column[COLUMN_START][row];
    return (TimeRange){start, start + rows->column[COLUMN_SPAN][row]};
}

static void gather(Search *s, uint32_t c, const TimeRanges *wall_ms)
{
    const DecodedChunk *chunk = s->import->chunks.items[c];
    FOR_EACH_PIECE (piece, chunk) {
        unsigned kind = piece->rule->target;
        if (kind != CONTEXT_PAUSES && kind != CONTEXT_PINNING && kind != CONTEXT_STALLS &&
            kind != CONTEXT_EXPLICIT_GC)
            continue;
        decoded_rows(chunk, piece, &s->rows);
        for (size_t i = 0; i < s->rows.count; i++) {
            TimeRange ns = range_of(&s->rows, i);
            uint32_t thread = (uint32_t)s->rows.column[COLUMN_THREAD][i];
            if (s->rows.column[COLUMN_COUNT][i] && kind == CONTEXT_PINNING)
                VEC_PUSH(&s->pinned_ns[thread], ns);
            if (!s->rows.column[COLUMN_COUNT][i] ||
                wall_covers(&wall_ms[chunk->merged->source], ns.from))
                continue;
            if (kind == CONTEXT_PAUSES)
                VEC_PUSH(&s->pauses[chunk->merged->source], (Pause){ns, c, thread});
            else
                VEC_PUSH(kind == CONTEXT_PINNING ? &s->pinned : &s->paused,
                         (Holdup){c, thread, (StackId)s->rows.column[COLUMN_STACK][i], ns});
        }
    }
}

static int compare_pauses(const void *left, const void *right)
{
    return ORDER(((const Pause *)left)->ns.from, ((const Pause *)right)->ns.from);
}

static size_t first_pause_from(const Pauses *pauses, int64_t ns)
{
    size_t at;
    BISECT(at, pauses->count, pauses->items[at].ns.from < ns);
    return at;
}

/* Gives the thread a row in each pause that starts in `ns` and has not been settled for it. A stack
 * of NO_ID says that another row has that time. */
static void hold(Search *s, Pauses *pauses, TimeRange ns, uint32_t thread, StackId stack)
{
    for (size_t at = first_pause_from(pauses, ns.from);
         at < pauses->count && pauses->items[at].ns.from < ns.to; at++) {
        uint64_t key = (uint64_t)at << 32 | thread;
        if (key_map_get(&s->settled, key) != NO_ID)
            continue;
        key_map_put(&s->settled, key, 0);
        if (stack == NO_ID)
            continue;
        Pause *pause = &pauses->items[at];
        pause->holds_any = true;
        StackTable *stacks = s->import->dataset->stack_table;
        VEC_PUSH(&s->paused, (Holdup){pause->chunk, thread,
                                      stack == s->bare_pause
                                          ? stack
                                          : stack_table_extend(stacks, NO_ID, stack, s->marker),
                                      pause->ns});
    }
}

/* A thread in System.gc() or an allocation stall already has a row for the pauses meanwhile. */
static void settle_stalled(Search *s)
{
    for (size_t i = 0; i < s->paused.count; i++) {
        Holdup own = s->paused.items[i];
        Pauses *pauses = &s->pauses[s->import->chunks.items[own.chunk]->merged->source];
        hold(s, pauses, own.ns, own.thread, NO_ID);
        for (size_t at = first_pause_from(pauses, own.ns.from);
             at < pauses->count && pauses->items[at].ns.from < own.ns.to; at++)
            pauses->items[at].holds_any = true;
    }
}

/* A thread that the last round of samples found running was held. One that was waiting anyway was
 * not, which only matters in a request. */
static void hold_sampled(Search *s, const DecodedChunk *chunk, bool are_waits)
{
    uint32_t source = chunk->merged->source;
    FOR_EACH_PIECE (piece, chunk) {
        bool is_cpu = piece->rule->target == PROFILE_CPU;
        if (!s->pauses[source].count || !piece_tells_time(chunk, piece) || is_cpu == are_waits ||
            piece->rule->target == PROFILE_WALL)
            continue;
        int64_t interval_ns = is_cpu ? member_interval_ns(chunk, piece) : 0;
        decoded_rows(chunk, piece, &s->rows);
        for (size_t i = 0; i < s->rows.count; i++) {
            TimeRange ns = range_of(&s->rows, i);
            if (s->rows.column[COLUMN_COUNT][i] &&
                (is_cpu || requests_find(s->requests, source, &s->rows, i)))
                hold(s, &s->pauses[source], (TimeRange){ns.from, ns.to + interval_ns},
                     (uint32_t)s->rows.column[COLUMN_THREAD][i],
                     is_cpu ? (StackId)s->rows.column[COLUMN_STACK][i] : NO_ID);
        }
    }
}

static void hold_requests(Search *s)
{
    const Dataset *dataset = s->import->dataset;
    for (uint32_t thread = 0; thread < s->requests->thread_count; thread++) {
        const RequestList *list = &s->requests->of_thread[thread];
        Pauses *pauses = &s->pauses[dataset->threads.items[thread].source];
        for (size_t i = 0; pauses->count && i < list->count; i++)
            if (!list->items[i].is_interleaved)
                hold(s, pauses, list->items[i].ns, thread, s->bare_pause);
    }
}

static int compare_holdups(const void *left, const void *right)
{
    const Holdup *a = left, *b = right;
    int order = a->chunk != b->chunk ? ORDER(a->chunk, b->chunk) : ORDER(a->ns.from, b->ns.from);
    return order ? order : ORDER(a->thread, b->thread);
}

static void add_pieces(Search *s, Holdups *list, const EventRule *rule)
{
    enum { PIECE_ROWS = 1 << 14 };
    VEC_SORT(list, compare_holdups);
    rows_start(&s->rows, BASIC_COLUMNS);
    for (size_t i = 0; i < list->count; i++) {
        const Holdup *own = &list->items[i];
        rows_append(&s->rows, (int64_t[COLUMN_LIMIT]){[COLUMN_START] = own->ns.from,
                                                      [COLUMN_SPAN] = range_length(own->ns),
                                                      [COLUMN_STACK] = own->stack,
                                                      [COLUMN_THREAD] = own->thread,
                                                      [COLUMN_COUNT] = 1});
        if (i + 1 < list->count && own[1].chunk == own->chunk && s->rows.count < PIECE_ROWS)
            continue;
        Piece piece = {rule, text_of(rule->type), .has_span = true, .has_stacks = true,
                       .table = dataset_find(s->import->dataset, CONTEXT_HOLDUPS)};
        decoded_replace(&piece, &s->rows);
        VEC_PUSH(&s->import->chunks.items[own->chunk]->pieces, piece);
        s->rows.count = 0;
    }
}

TimeRanges *holdups_add(Import *import, const Requests *requests, const TimeRanges *wall_ms)
{
    Dataset *dataset = import->dataset;
    Search s = {import, requests, NEW_ARRAY(Pauses, dataset->sources.count),
                .pinned_ns = NEW_ARRAY(TimeRanges, dataset->threads.count),
                .marker = symbols_add_marker(import->symbols, "[GC pause]")};
    s.bare_pause = stack_table_add(dataset->stack_table, &s.marker, 1);
    for (uint32_t c = 0; c < import->chunks.count; c++)
        gather(&s, c, wall_ms);
    for (size_t source = 0; source < dataset->sources.count; source++)
        VEC_SORT(&s.pauses[source], compare_pauses);
    settle_stalled(&s);
    for (size_t c = 0; requests->has_any && c < import->chunks.count; c++)
        hold_sampled(&s, import->chunks.items[c], true);
    for (size_t c = 0; c < import->chunks.count; c++)
        hold_sampled(&s, import->chunks.items[c], false);
    hold_requests(&s);
    /* A pause in which nobody is known to have worked still counts once. */
    for (Pauses *pauses = s.pauses; pauses < s.pauses + dataset->sources.count; pauses++) {
        for (size_t i = 0; i < pauses->count; i++) {
            const Pause *own = &pauses->items[i];
            if (!own->holds_any)
                VEC_PUSH(&s.paused, (Holdup){own->chunk, own->thread, s.bare_pause, own->ns});
        }
        free(pauses->items);
    }
    add_pieces(&s, &s.paused, &PAUSE_RULE);
    add_pieces(&s, &s.pinned, &PINNING_RULE);

    for (size_t thread = 0; thread < dataset->threads.count; thread++)
        ranges_unite(&s.pinned_ns[thread], 0);
    rows_release(&s.rows);
    free(s.pauses);
    free(s.settled.slots);
    free(s.paused.items);
    free(s.pinned.items);
    return s.pinned_ns;
}
