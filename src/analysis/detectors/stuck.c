/* Threads that stop in the application's code, and are still there at the end. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/holdup.h"
#include "analysis/signals/sightings.h"
#include "base/sort.h"

enum {
    LAST_MS = 10000,
    SHORTEST_MS = 8000,
    /* async-profiler makes one row of the samples in which a thread did not run at all. */
    SHORTEST_BATCH_MS = 4500,
    MOST_BATCHES = 5,
    FEWEST_GLIMPSES = 4,
    /* A single dump can catch a few threads in a short wait. */
    FEWEST_IN_ONE_DUMP = 3,
};

typedef struct {
    Clue clue; /* its time runs from when the thread stopped; its weight is 1 */
    FunctionId site;
    Hold hold;
    bool is_sure, has_worked;
} Standstill;

typedef struct {
    Inquest *inquest;
    const Subject *subject;
    Stretch end;
    VEC(Standstill) all;
    bool *is_listed; /* by thread */
} Search;

static Hold hold_without_activity(const Search *s, const Clue *clue)
{
    MarkSet marks = marks_of_stack(&s->inquest->marks, clue->stack);
    return marks & MARK_POOL                           ? HELD_FOR_POOL
           : clue->owner != NO_ID || marks & MARK_LOCK ? HELD_FOR_LOCK
           : marks & MARK_TRANSFER                     ? HELD_IN_OWN_CALL
           : marks & MARK_FUTURE                       ? HELD_FOR_RESULT
                                                       : HELD_IN_OWN_CALL;
}

static void list(Search *s, Clue clue, Hold hold, bool is_sure)
{
    Inquest *inquest = s->inquest;
    MarkSet marks = marks_of_stack(&inquest->marks, clue.stack);
    FunctionId site = specific_site(inquest, clue.stack);
    bool is_victim = hold == HELD_FOR_LOCK || marks & MARK_POOL;
    if (s->is_listed[clue.thread] || !inquest->survey->is_application[clue.thread] ||
        site == NO_ID || marks & MARK_RECORDER ||
        (!is_victim &&
         (code_rank(inquest->code, site) < CODE_HELPER || marks & (MARK_AWAITS_WORK | MARK_SLEEP))))
        return;
    s->is_listed[clue.thread] = true;
    clue.weight = 1;
    VEC_PUSH(&s->all, (Standstill){clue, site, hold, is_sure});
}

static int compare_by_thread(const void *left, const void *right)
{
    const Clue *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(b->ms.from, a->ms.from);
}

/* Each thread's rows, the latest first. */
static Evidence last_rows(const Search *s, const Table *table)
{
    Evidence rows = evidence_in(s->inquest->dataset, table, &s->end, 1);
    VEC_SORT(&rows, compare_by_thread);
    return rows;
}

static size_t end_of_thread(const Evidence *rows, size_t first)
{
    size_t end = first;
    while (end < rows->count && rows->items[end].thread == rows->items[first].thread)
        end++;
    return end;
}

static void list_from_wall(Search *s, const Table *wall)
{
    Evidence rows = last_rows(s, wall);
    for (size_t first = 0, end; first < rows.count; first = end) {
        end = end_of_thread(&rows, first);
        Clue longest = rows.items[first];
        for (size_t i = first; i < end; i++)
            longest =
                range_length(rows.items[i].ms) > range_length(longest.ms) ? rows.items[i] : longest;
        size_t since = 0;
        bool is_still = range_length(longest.ms) >= SHORTEST_BATCH_MS;
        for (size_t i = first; i < end && rows.items[i].ms.from >= longest.ms.from; i++, since++)
            is_still &= rows.items[i].stack == longest.stack ||
                        activity_of(s->inquest, &rows.items[i]) == ACTIVITY_GC;
        Activity activity = activity_of(s->inquest, &longest);
        if (is_still && since <= MOST_BATCHES &&
            lasts_to_end(s->subject, rows.items[first].ms, 0) && activity < BUSY_ACTIVITY_COUNT &&
            activity != ACTIVITY_RUNNING && activity != ACTIVITY_GC)
            list(s, longest,
                 activity == ACTIVITY_LOCK ? hold_of(s->inquest, &longest)
                                           : hold_without_activity(s, &longest),
                 true);
    }
    free(rows.items);
}

/* The JDK samples the threads in native code in turn, so one that stays there is seen often. */
static void list_from_native_samples(Search *s)
{
    Evidence rows = last_rows(s, inquest_events(s->inquest, "jdk.NativeMethodSample"));
    size_t most = 0;
    for (size_t first = 0, end; first < rows.count; first = end)
        most = GREATER(most, (end = end_of_thread(&rows, first)) - first);
    for (size_t first = 0, end; first < rows.count; first = end) {
        end = end_of_thread(&rows, first);
        size_t same = 0;
        while (first + same < end && rows.items[first + same].stack == rows.items[first].stack)
            same++;
        if (same >= FEWEST_GLIMPSES && 2 * same >= most &&
            marks_of_stack(&s->inquest->marks, rows.items[first].stack) & MARK_TASK)
            list(s, rows.items[first], HELD_IN_OWN_CALL, true);
    }
    free(rows.items);
}

static void list_from_dump(Search *s)
{
    Evidence rows = {0};
    last_dump(&rows, s->inquest, s->subject);
    for (const Clue *row = rows.items; row && row < rows.items + rows.count; row++) {
        MarkSet marks = marks_of_stack(&s->inquest->marks, row->stack);
        Hold hold = hold_without_activity(s, row);
        if (hold == HELD_FOR_LOCK || hold == HELD_FOR_POOL ||
            (marks & MARK_TASK && !(marks & MARK_QUEUE)))
            list(s, *row, hold, false);
    }
    free(rows.items);
}

/* Keeps those that have been silent for long enough. */
static void date_standstills(Search *s)
{
    TimeRange span = s->subject->span.ms;
    int64_t *alive_ms = last_signs_of_life(s->inquest, s->is_listed, span);
    size_t kept = 0;
    for (size_t i = 0; i < s->all.count; i++) {
        Standstill one = s->all.items[i];
        int64_t alive = alive_ms[one.clue.thread], seen_from = one.clue.ms.from;
        bool is_batch = range_length(one.clue.ms) >= SHORTEST_BATCH_MS;
        one.has_worked = alive || (is_batch && seen_from > s->subject->settled_ms.from);
        one.clue.ms =
            (TimeRange){is_batch && !alive                        ? seen_from
                        : is_batch && seen_from - alive < LAST_MS ? seen_from
                                                                  : GREATER(alive, span.from),
                        span.to};
        if (range_length(one.clue.ms) >= SHORTEST_MS &&
            (is_batch || seen_from - alive >= SHORTEST_MS ||
             !lasts_to_end(s->subject, (TimeRange){0, seen_from}, 0)))
            s->all.items[kept++] = one;
    }
    s->all.count = kept;
    free(alive_ms);
}

static int compare_by_site(const void *left, const void *right)
{
    const Standstill *a = left, *b = right;
    int order =
        a->site != b->site ? ORDER(a->site, b->site) : ORDER(a->clue.ms.from, b->clue.ms.from);
    return order ? order : ORDER(a->clue.thread, b->clue.thread);
}

typedef struct {
    const Standstill *first; /* to stop */
    size_t count;
} Group;

/* `last_waits` has the busy time of the end, by function. */
static bool is_stuck(Search *s, Group group, const Weighing *last_waits)
{
    size_t sure = 0, worked = 0, in_tasks = 0;
    for (const Standstill *one = group.first; one < group.first + group.count; one++) {
        sure += one->is_sure;
        worked += one->has_worked && one->clue.ms.from > s->subject->settled_ms.from;
        in_tasks += marks_of_stack(&s->inquest->marks, one->clue.stack) & MARK_TASK ||
                    one->hold == HELD_FOR_LOCK;
    }
    /* Where waits do end, some threads are always in the midst of one. */
    double passing = weighing_of(last_waits, group.first->site).weight / seconds_of(s->end.ms);
    bool is_seen = sure || (double)group.count >= FEWEST_IN_ONE_DUMP * (1 + passing);
    /* One that has waited since the start may be meant to. */
    return is_seen &&
           (worked ? in_tasks || sure : in_tasks > 1 && group.first->hold != HELD_IN_OWN_CALL);
}

/* The victims come last; among them, the first to stop are nearest the cause. */
static int compare_groups(const void *left, const void *right)
{
    const Standstill *a = ((const Group *)left)->first, *b = ((const Group *)right)->first;
    int order = ORDER(b->hold == HELD_IN_OWN_CALL, a->hold == HELD_IN_OWN_CALL);
    order = order ? order : ORDER(a->hold == HELD_FOR_POOL, b->hold == HELD_FOR_POOL);
    order = order ? order : ORDER(a->clue.ms.from, b->clue.ms.from);
    return order ? order : ORDER(a->site, b->site);
}

static void name_holder(Finding *finding, const Search *s, Hold hold)
{
    Scene scene = scene_make(s->inquest, s->subject, finding);
    Suspects holders = holdup_holders(&scene, hold);
    if (holders.count) {
        suspects_put_first(&finding->suspects, holders.functions[0]);
        finding->suspects_profile = s->inquest->tables[SIGNAL_HELD];
        finding_name_culprit(finding, s->inquest->dataset, ", probably held in ");
    } else {
        finding->advice =
            hold == HELD_FOR_LOCK
                ? "This may be a deadlock: `jcmd PID Thread.print` names each lock's holder."
                : "No holder is at work: look for a path that takes from the pool and does not "
                  "give back.";
    }
    scene_release(&scene);
}

static void report(Search *s, const Group *groups, size_t count, const Table *profile,
                   FindingList *found)
{
    const Dataset *dataset = s->inquest->dataset;
    const Standstill *first = groups->first;
    Finding *finding = finding_add(
        found, first->hold == HELD_FOR_POOL ? FINDING_POOL_EXHAUSTION : FINDING_STUCK_THREADS,
        profile);
    TimeRange ms = first->clue.ms;
    size_t others = 0;
    for (size_t g = 0; g < count; g++) {
        suspects_append(&finding->suspects, &(Suspects){{groups[g].first->site}, 1}, 1);
        others += g ? groups[g].count : 0;
        for (size_t i = 0; i < groups[g].count; i++)
            finding->harm += seconds_of(groups[g].first[i].clue.ms);
    }
    Clue sighting = first->clue;
    suspects_add_neighbours(&finding->suspects, s->inquest, &(Evidence){&sighting, 1});
    /* Silence only bounds when a thread stopped, and one that seldom works is silent long before.
     */
    ms.from = first->is_sure ? ms.from : first[groups->count / 4].clue.ms.from;
    finding_cover(finding, s->subject, ms, 0);
    if (groups->count == 1)
        phrase(&finding->what, dataset, "thread {text} is stuck",
               dataset->threads.items[first->clue.thread].name);
    else
        phrase(&finding->what, dataset, "{count} threads are stuck", (double)groups->count);
    phrase(&finding->what, dataset, "{string} in {function}",
           first->hold == HELD_FOR_LOCK   ? " at a lock"
           : first->hold == HELD_FOR_POOL ? " at an empty pool"
                                          : "",
           first->site);
    phrase(&finding->details, dataset, "{string} has shown no sign of life for {s}. ",
           groups->count == 1 ? "It" : "The first", seconds_of(ms));
    if (others)
        phrase(&finding->details, dataset,
               "{count} more {is stuck|are stuck, first} in {function}. ", (double)others,
               groups[1].first->site);
    if (first->hold == HELD_FOR_LOCK || first->hold == HELD_FOR_POOL)
        name_holder(finding, s, first->hold);
    if (profile->kind == PROFILE_DUMPS)
        link_append(&finding->view, "view", text_of("flame"));
}

void detect_stuck_threads(Inquest *inquest, const Subject *subject, FindingList *found)
{
    if (!subject->is_last)
        return;
    const Table *const *profiles = inquest->survey->profiles;
    Search s = {inquest,
                subject,
                {subject->span.source, {subject->span.ms.to - LAST_MS, subject->span.ms.to}},
                .is_listed = NEW_ARRAY(bool, inquest->dataset->threads.count)};
    list_from_wall(&s, profiles[PROFILE_WALL]);
    const Table *profile = profiles[PROFILE_BUSY] ? profiles[PROFILE_BUSY] : profiles[PROFILE_WALL];
    if (!s.all.count) {
        list_from_native_samples(&s);
        profile = s.all.count ? inquest_events(inquest, "jdk.NativeMethodSample")
                              : profiles[PROFILE_DUMPS];
        list_from_dump(&s);
    }
    if (s.all.count)
        date_standstills(&s);
    VEC_SORT(&s.all, compare_by_site);
    Evidence waits = {0};
    Weighing last_waits = {0};
    select_clues(&waits, inquest, &subject->samples[SIGNAL_HELD], (Criteria){DURING(s.end)});
    weighing_add(&last_waits, inquest, &waits, false);
    VEC(Group) groups = {0};
    for (size_t first = 0, end = 0; first < s.all.count; first = end) {
        while (end < s.all.count && s.all.items[end].site == s.all.items[first].site)
            end++;
        Group group = {&s.all.items[first], end - first};
        if (is_stuck(&s, group, &last_waits))
            VEC_PUSH(&groups, group);
    }
    VEC_SORT(&groups, compare_groups);
    if (groups.count)
        report(&s, groups.items, groups.count, profile, found);
    weighing_release(&last_waits);
    free(waits.items);
    free(groups.items);
    free(s.all.items);
    free(s.is_listed);
}
