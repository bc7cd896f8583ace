#include "merge/busy/idle_places.h"

#include "base/sort.h"

/* A thread that is seen for less than this, and for less than half the recording, is one task. */
enum { LONG_LIFE_MS = 5000, NEVER = -1 };

/* A wait can be idle up to `depth` calls from its thread's start, or `task_depth` from its task's.
 * Beyond `free_depth` it must take `share` of the thread's time. */
/* clang-format off */
static const struct {
    int depth, task_depth, free_depth;
    double share;
} LIMITS[MANNER_WORK] = {
    [MANNER_QUEUE]  = {.depth = 6, .task_depth = 2,     .free_depth = 2,     .share = 0.25},
    [MANNER_SIGNAL] = {.depth = 6, .task_depth = 1,     .free_depth = 1,     .share = 0.25},
    [MANNER_SLEEP]  = {.depth = 6, .task_depth = 1,     .free_depth = 1,     .share = 0.25},
    [MANNER_JOIN]   = {.depth = 1, .task_depth = NEVER, .free_depth = 1},
    [MANNER_SOCKET] = {.depth = 1, .task_depth = 1,     .free_depth = NEVER, .share = 0.25},
    [MANNER_STREAM] = {.depth = 3, .task_depth = 1,     .free_depth = NEVER, .share = 0.9},
};
/* clang-format on */

/* A thread's waits at one place. MANNER_WORK has all its other rows, which tell how long it lived.
 */
typedef struct {
    uint64_t key;
    Place place;
    TimeRange ns; /* from the first to the last */
    int64_t total_ns;
} Stay;

typedef struct {
    VEC(Stay) stays;
    KeyMap index;
    Rows rows;
    char own_cache_lines[128];
} Tally;

typedef struct {
    const DecodedChunk *chunk;
    const Piece *piece;
} Task;

typedef struct {
    const RowSetting *setting;
    VEC(Task) tasks;
    Tally *tallies; /* by worker */
} Survey;

enum { THREAD_SHIFT = 32 };

/* Sorts by thread, and then from the outermost place inwards. */
static uint64_t key_of(uint32_t thread, Place place)
{
    return (uint64_t)thread << THREAD_SHIFT |
           (unsigned)(place.depth << 16 | place.manner << 8 | place.origin);
}

static void tally_add(Tally *tally, Stay stay)
{
    uint32_t at = key_map_get(&tally->index, stay.key);
    if (at == NO_ID) {
        key_map_put(&tally->index, stay.key, (uint32_t)tally->stays.count);
        VEC_PUSH(&tally->stays, stay);
        return;
    }
    Stay *known = &tally->stays.items[at];
    known->ns = range_hull(known->ns, stay.ns);
    known->total_ns = LESSER(known->total_ns + stay.total_ns, DURATION_LIMIT_NS);
}

static void tally_piece(void *context, size_t index, unsigned worker)
{
    const Survey *survey = context;
    Task task = survey->tasks.items[index];
    Tally *tally = &survey->tallies[worker];
    RowReader reader = row_reader_make(survey->setting, task.chunk, task.piece);
    int64_t interval_ns =
        reader.kind == PROFILE_WALL ? member_interval_ns(task.chunk, task.piece) : 0;
    Rows *rows = &tally->rows;
    decoded_rows(task.chunk, task.piece, rows);
    const int64_t *intervals = rows->column[COLUMN_INTERVAL];
    for (size_t i = 0; i < rows->count; i++) {
        int64_t count = rows->column[COLUMN_COUNT][i], start = rows->column[COLUMN_START][i],
                span = rows->column[COLUMN_SPAN][i];
        if (!count || !row_counts(&reader, rows, i))
            continue;
        Place place = row_wait(&reader, rows, i).place;
        double ns = interval_ns ? (double)count * (double)(intervals ? intervals[i] : interval_ns)
                                : (double)span;
        tally_add(tally, (Stay){key_of((uint32_t)rows->column[COLUMN_THREAD][i], place),
                                place,
                                {start, start + span},
                                (int64_t)LESSER(ns, DURATION_LIMIT_NS)});
    }
}

static int compare_stays(const void *left, const void *right)
{
    return ORDER(((const Stay *)left)->key, ((const Stay *)right)->key);
}

static int64_t recorded_ms_within(const TimeRanges *recorded_ms, TimeRange ms)
{
    int64_t total = 0;
    for (size_t i = ranges_first_after(recorded_ms, ms.from);
         i < recorded_ms->count && recorded_ms->items[i].from < ms.to; i++)
        total += range_length(range_overlap(recorded_ms->items[i], ms));
    return total;
}

typedef struct {
    int64_t ms;
    bool is_long;
} Life;

static Life life_of(const Stay *stays, size_t count, const TimeRanges *recorded_ms)
{
    TimeRange seen_ns = stays->ns;
    int64_t total_ms = 0;
    for (size_t i = 0; i < count; i++) {
        seen_ns = range_hull(seen_ns, stays[i].ns);
        total_ms += stays[i].total_ns / MS_NS;
    }
    /* Older async-profilers give a batch no span. */
    int64_t ms = GREATER(total_ms, recorded_ms_within(recorded_ms, range_in_ms(seen_ns)));
    return (Life){ms, ms >= LONG_LIFE_MS || 2 * ms >= ranges_length(recorded_ms)};
}

static bool may_be_idle(const Stay *stay, Life life)
{
    Place place = stay->place;
    if (place.manner == MANNER_FETCH || place.manner == MANNER_WORK)
        return place.manner == MANNER_FETCH;
    /* The main thread waits for the others, from however deep a launcher calls it. */
    if (place.origin == ORIGIN_MAIN && place.manner != MANNER_STREAM)
        return place.manner != MANNER_SOCKET;
    bool is_task = place.origin == ORIGIN_TASK;
    if (!life.is_long &&
        (is_task || place.manner > MANNER_SIGNAL || place.depth > LIMITS[place.manner].free_depth))
        return false;
    return place.depth <=
               (is_task ? LIMITS[place.manner].task_depth : LIMITS[place.manner].depth) &&
           (place.depth <= LIMITS[place.manner].free_depth ||
            (double)stay->total_ns >= LIMITS[place.manner].share * (double)life.ms * MS_NS);
}

/* Whether `inner` is part of the work of a loop that rests at `outer`. Other waits than those for a
 * task must alternate with it, or they are just an earlier or later phase. */
static bool lies_under(const Stay *inner, const Stay *outer)
{
    if (inner->place.manner == MANNER_FETCH || outer->place.manner <= MANNER_QUEUE)
        return inner->place.manner != MANNER_FETCH;
    bool main_joins = inner->place.origin == ORIGIN_MAIN && inner->place.manner == MANNER_JOIN;
    return !main_joins && outer->ns.from < inner->ns.to && inner->ns.from < outer->ns.to;
}

static void judge_thread(const Dataset *dataset, const Stay *stays, size_t count, KeyMap *idle)
{
    const Thread *thread = &dataset->threads.items[stays->key >> THREAD_SHIFT];
    Life life = life_of(stays, count, &dataset->sources.items[thread->source].recorded_ms);
    for (const Stay *own = stays; own < stays + count; own++) {
        bool is_idle = may_be_idle(own, life);
        for (const Stay *outer = stays; is_idle && outer < own; outer++)
            is_idle = key_map_get(idle, outer->key) == NO_ID || !lies_under(own, outer);
        if (is_idle)
            key_map_put(idle, own->key, 0);
    }
}

KeyMap idle_places_find(const RowSetting *setting)
{
    const Import *import = setting->import;
    unsigned worker_count = workers_count(import->workers);
    Survey survey = {setting, .tallies = NEW_ARRAY(Tally, worker_count)};
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->rule->target != PROFILE_CPU &&
                row_reader_make(setting, import->chunks.items[c], piece).may_count)
                VEC_PUSH(&survey.tasks, (Task){import->chunks.items[c], piece});
    workers_run(import->workers, survey.tasks.count, tally_piece, &survey);

    Tally *all = survey.tallies;
    for (Tally *other = all + 1; other < all + worker_count; other++)
        for (size_t i = 0; i < other->stays.count; i++)
            tally_add(all, other->stays.items[i]);
    VEC_SORT(&all->stays, compare_stays);
    KeyMap idle = {0};
    for (size_t from = 0, to = 0; from < all->stays.count; from = to) {
        const Stay *stays = all->stays.items;
        while (to < all->stays.count &&
               stays[to].key >> THREAD_SHIFT == stays[from].key >> THREAD_SHIFT)
            to++;
        judge_thread(import->dataset, stays + from, to - from, &idle);
    }

    for (Tally *own = all; own < all + worker_count; own++) {
        free(own->stays.items);
        free(own->index.slots);
        rows_release(&own->rows);
    }
    free(all);
    free(survey.tasks.items);
    return idle;
}

bool idle_places_have(const KeyMap *places, uint32_t thread, Place place)
{
    return place.manner == MANNER_FETCH ||
           (place.manner != MANNER_WORK && key_map_get(places, key_of(thread, place)) != NO_ID);
}
