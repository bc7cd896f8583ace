#include "analysis/spikes/incidents.h"

#include "base/key_map.h"
#include "base/sort.h"

enum { SHORTEST_PERIOD_MS = 6000, INCIDENT_LIMIT = 8000 };
/* Stands for the profile that shows what runs. */
#define RUNNING PROFILE_CPU
#define STORM_RATIO 4

typedef enum {
    ALL_THREADS,
    APPLICATION,
    BACKGROUND, /* a burst there changes no total on a machine that is already full */
    COLLECTORS,
} Threads;

typedef struct {
    TableKind profile;
    IncidentKind kind;
    EpisodeRule rule;
    Threads threads;
} Watch;

static const Watch WATCHES[] = {
    {RUNNING, INCIDENT_CPU, {1.5}, APPLICATION},
    {RUNNING, INCIDENT_CPU, {4}, BACKGROUND},
    {RUNNING, INCIDENT_GC, {4}, COLLECTORS},
    /* The JDK takes too few CPU samples to show a short silence. */
    {PROFILE_ALLOC, INCIDENT_PAUSE, {0.1}},
    {CONTEXT_PAUSES, INCIDENT_GC, {3, 0.6}},
    {CONTEXT_SAFEPOINTS, INCIDENT_SAFEPOINT, {3, 0.6}},
    {PROFILE_LOCK, INCIDENT_LOCK, {3, 0.7}},
    {PROFILE_NATIVELOCK, INCIDENT_LOCK, {3, 0.7}},
    {PROFILE_ALLOC, INCIDENT_ALLOCATION, {2.5}},
    {PROFILE_NATIVEMEM, INCIDENT_ALLOCATION, {4}},
    {PROFILE_IO, INCIDENT_IO, {3, 2}},
    {PROFILE_EXCEPTIONS, INCIDENT_EXCEPTIONS, {4}},
};
static const EpisodeRule STALL_RULE = {0.35};

/* One watch in one period of one source. */
typedef struct {
    const Watch *watch;
    const Table *profile;
    Stretch span;
    VEC(Segment *) segments;
    Incidents found;
} Task;

typedef struct {
    const Survey *survey;
    VEC(Task) tasks;
} Search;

static double severity(IncidentKind kind, const Episode *episode)
{
    if (kind == INCIDENT_STALL || kind == INCIDENT_PAUSE)
        return 1 - episode->level / episode->usual;
    if (kind == INCIDENT_LOCK || kind == INCIDENT_IO)
        return LESSER((episode->level - episode->usual) / 4, kind == INCIDENT_LOCK ? 1 : 0.5);
    return kind < INCIDENT_LOCK ? 1 : 0.5 * (1 - episode->usual / episode->level);
}

static void search_series(Task *task, const Series *series, IncidentKind kind, EpisodeRule rule)
{
    Episodes episodes = {0};
    episodes_find(series, rule, &episodes);
    for (const Episode *e = episodes.items; e && e < episodes.items + episodes.count; e++) {
        double seconds = (double)range_length(e->span.ms) / 1000;
        seconds = LESSER(seconds, 2 + seconds / 4);
        double strength = task->watch->threads > APPLICATION
                              ? 0
                              : e->level / GREATER(e->usual * rule.ratio, e->level / 100);
        VEC_PUSH(&task->found,
                 (Incident){*e, kind, task->profile, seconds * severity(kind, e), strength});
    }
    free(episodes.items);
}

static void run_task(void *context, size_t index, unsigned worker)
{
    const Search *search = context;
    const Survey *survey = search->survey;
    Task *task = &search->tasks.items[index];
    const Watch *watch = task->watch;
    RowChoice choice = {task->profile, evidence_measure(task->profile),
                        .only_runnable = task->profile->kind == PROFILE_WALL};
    const bool *const threads[] = {NULL, survey->is_application, survey->is_background,
                                   survey->is_collector};
    choice.threads = threads[watch->threads];
    if (watch->kind == INCIDENT_PAUSE)
        choice.measure = task->profile->measures[task->profile->measure_count - 1];
    Series series = series_build(choice, task->span, survey->rows_per_ms[task->span.source],
                                 task->segments.items, task->segments.count);
    EpisodeRule rule = watch->rule;
    if (watch->threads > APPLICATION) {
        size_t rows = 0;
        for (size_t i = 0; i < task->segments.count; i++)
            rows += task->segments.items[i]->count;
        rule.least_excess = task->profile->kind == PROFILE_WALL
                                ? 0
                                : 0.3 * (double)rows / (double)(series.count + 1);
    }
    search_series(task, &series, watch->kind, rule);
    if (watch->threads == APPLICATION)
        search_series(task, &series, INCIDENT_STALL, STALL_RULE);
    series_release(&series);
}

static void plan_watch(Search *search, const Watch *watch, const Table *profile)
{
    const Dataset *dataset = search->survey->dataset;
    KeyMap task_of = {0};
    for (size_t s = 0; s < profile->segments.count; s++) {
        Segment *segment = profile->segments.items[s];
        uint32_t id = dataset_source_of(dataset, segment);
        const Source *source = &dataset->sources.items[id];
        const TimeRanges *periods = &source->periods_ms;
        if (source->side != search->survey->side || !periods->count)
            continue;
        size_t period =
            LESSER(ranges_first_after(periods, segment_range(segment, COLUMN_START).least),
                   periods->count - 1);
        if (range_length(periods->items[period]) < SHORTEST_PERIOD_MS)
            continue;
        uint64_t key = (uint64_t)id << 32 | period;
        uint32_t task = key_map_get(&task_of, key);
        if (task >= search->tasks.count) {
            key_map_put(&task_of, key, task = (uint32_t)search->tasks.count);
            VEC_PUSH(&search->tasks, (Task){watch, profile, {id, periods->items[period]}});
        }
        VEC_PUSH(&search->tasks.items[task].segments, segment);
    }
    free(task_of.slots);
}

static int compare_by_time(const void *left, const void *right)
{
    const Incident *a = left, *b = right;
    int order = span_compare(&a->episode.span, &b->episode.span);
    order = order ? order : ORDER(a->kind, b->kind);
    order = order ? order : ORDER(a->profile->kind, b->profile->kind);
    return order ? order : ORDER(a->strength, b->strength);
}

static int compare_by_kind(const void *left, const void *right)
{
    const Incident *a = left, *b = right;
    int order =
        a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->profile->kind, b->profile->kind);
    return order ? order : compare_by_time(a, b);
}

static int compare_by_impact(const void *left, const void *right)
{
    const Incident *a = left, *b = right;
    return a->impact != b->impact ? ORDER(b->impact, a->impact) : compare_by_time(a, b);
}

/* A lone waiter is no reason for a stall; it was more likely caught in it. */
static int rank_of(const Incident *incident)
{
    bool is_lone = incident->kind == INCIDENT_LOCK && incident->episode.level < 1.5;
    return is_lone ? 2 * INCIDENT_STALL + 1 : 2 * (int)LESSER(incident->kind, INCIDENT_CPU);
}

static bool is_silence(const Incident *incident)
{
    return incident->kind == INCIDENT_PAUSE || incident->kind == INCIDENT_STALL;
}

static bool explains(const Incident *cause, const Incident *effect)
{
    TimeRange own = cause->episode.span.ms, other = effect->episode.span.ms;
    int order = ORDER(rank_of(effect), rank_of(cause));
    order = order ? order : ORDER(cause->strength, effect->strength);
    if ((order ? order : ORDER(effect, cause)) <= 0)
        return false;
    if (cause->kind == effect->kind || (is_silence(cause) && is_silence(effect)))
        return range_length(range_overlap(own, other)) > 0;
    /* Work that was held up comes in a rush afterwards. */
    if (cause->kind <= INCIDENT_STALL && effect->kind > INCIDENT_STALL)
        own.to += range_length(own);
    return 3 * range_length(range_overlap(own, other)) >= range_length(other);
}

static void drop_least(Incidents *incidents, size_t limit)
{
    VEC_SORT(incidents, compare_by_impact);
    while (incidents->count &&
           (incidents->count > limit || incidents->items[incidents->count - 1].impact <= 0))
        incidents->count--;
}

static void drop_effects(Incidents *incidents)
{
    drop_least(incidents, SIZE_MAX);
    VEC_SORT(incidents, compare_by_time);
    Incident *all = incidents->items;
    for (size_t i = 0; i < incidents->count; i++) {
        Stretch span = all[i].episode.span;
        for (size_t j = i + 1; j < incidents->count && all[j].episode.span.source == span.source &&
                               all[j].episode.span.ms.from < span.ms.to + range_length(span.ms);
             j++) {
            if (explains(&all[i], &all[j]))
                all[j].impact = 0;
            else if (explains(&all[j], &all[i]))
                all[i].impact = 0;
        }
    }
    drop_least(incidents, INCIDENT_LIMIT);
}

Stretch *incidents_spans(const Incident *incidents, size_t count)
{
    Stretch *spans = NEW_ARRAY(Stretch, count);
    for (size_t i = 0; i < count; i++)
        spans[i] = incidents[i].episode.span;
    return spans;
}

/* Any row that starts inside a silence is a sign of life: then it is a stall, or nothing at all. */
static void find_pauses(const Dataset *dataset, Incident *silences, size_t count)
{
    Stretch *insides = incidents_spans(silences, count);
    for (size_t i = 0; i < count; i++) {
        int64_t margin = GREATER(silences[i].episode.bin_ms, range_length(insides[i].ms) / 5);
        insides[i].ms = (TimeRange){insides[i].ms.from + margin, insides[i].ms.to - margin};
    }
    bool *is_alive = NEW_ARRAY(bool, count);
    for (size_t p = 0; p < dataset_table_count(dataset); p++) {
        const Table *profile = dataset_table(dataset, p);
        if (kind_is_supplement(profile->kind))
            continue;
        Evidence evidence = evidence_in(dataset, profile, insides, count);
        for (size_t i = 0; i < evidence.count; i++)
            is_alive[evidence.items[i].span] |= evidence.items[i].starts_inside;
        free(evidence.items);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_alive[i])
            silences[i].kind = INCIDENT_PAUSE;
        else if (silences[i].kind == INCIDENT_PAUSE)
            silences[i].impact = 0;
    }
    free(is_alive);
    free(insides);
}

/* A storm can come as too few, too heavy allocation samples to show by itself. */
static void find_storms(const Survey *survey, Incident *spikes, size_t count)
{
    const Dataset *dataset = survey->dataset;
    const Table *profile = survey->profiles[PROFILE_ALLOC];
    Stretch *spans = incidents_spans(spikes, count);
    Evidence inside = evidence_in(dataset, profile, spans, count),
             all = evidence_of_all(dataset, profile);
    double *bytes = NEW_ARRAY(double, count), usual_bytes = 0,
           usual_ms = (double)dataset_recorded_ms(dataset);
    for (size_t i = 0; i < inside.count; i++)
        bytes[inside.items[i].span] += inside.items[i].weight;
    for (size_t i = 0; i < all.count; i++)
        usual_bytes += all.items[i].weight;
    for (size_t i = 0; i < count; i++) {
        usual_bytes -= bytes[i];
        usual_ms -= (double)range_length(spans[i].ms);
    }
    for (size_t i = 0; i < count && usual_bytes > 0 && usual_ms > 0; i++) {
        Episode *episode = &spikes[i].episode;
        double bin_ms = (double)episode->bin_ms,
               level = bytes[i] / (double)range_length(spans[i].ms) * bin_ms,
               usual = usual_bytes / usual_ms * bin_ms;
        if (level < STORM_RATIO * usual)
            continue;
        *episode = (Episode){episode->span, level, usual, episode->bin_ms};
        spikes[i].kind = INCIDENT_ALLOCATION;
        spikes[i].profile = profile;
    }
    free(bytes);
    free(all.items);
    free(inside.items);
    free(spans);
}

/* Looks again at the incidents of some kinds. They are sorted by kind. */
static void reconsider(const Survey *survey, Incidents *incidents, IncidentKind from,
                       IncidentKind to)
{
    for (size_t first = 0, end; first < incidents->count; first = end) {
        end = incidents_end_of_run(incidents, first);
        Incident *run = incidents->items + first;
        if (run->kind < from || run->kind > to)
            continue;
        if (is_silence(run))
            find_pauses(survey->dataset, run, end - first);
        else if (survey->profiles[PROFILE_ALLOC])
            find_storms(survey, run, end - first);
    }
}

size_t incidents_end_of_run(const Incidents *incidents, size_t first)
{
    const Incident *all = incidents->items;
    size_t end = first;
    while (end < incidents->count && all[end].kind == all[first].kind &&
           all[end].profile == all[first].profile)
        end++;
    return end;
}

/* A pause is the same pause, whichever profile it showed in. */
static void unify_pauses(const Survey *survey, Incidents *incidents)
{
    for (size_t i = 0; i < incidents->count; i++)
        if (incidents->items[i].kind == INCIDENT_GC || incidents->items[i].kind == INCIDENT_PAUSE)
            incidents->items[i].profile = survey->dataset->profiles.items;
}

Incidents incidents_find(const Survey *survey)
{
    Search search = {survey};
    for (const Watch *watch = WATCHES; watch < WATCHES + LENGTH(WATCHES); watch++) {
        const Table *profile =
            watch->profile == RUNNING ? survey->running : survey->profiles[watch->profile];
        if (profile)
            plan_watch(&search, watch, profile);
    }
    workers_run(survey->workers, search.tasks.count, run_task, &search);
    Incidents incidents = {0};
    for (Task *task = search.tasks.items; task && task < search.tasks.items + search.tasks.count;
         task++) {
        for (size_t i = 0; i < task->found.count; i++)
            VEC_PUSH(&incidents, task->found.items[i]);
        free(task->found.items);
        free((void *)task->segments.items);
    }
    free(search.tasks.items);
    VEC_SORT(&incidents, compare_by_kind);
    reconsider(survey, &incidents, INCIDENT_PAUSE, INCIDENT_STALL);
    drop_effects(&incidents);
    VEC_SORT(&incidents, compare_by_kind);
    reconsider(survey, &incidents, INCIDENT_CPU, INCIDENT_CPU);
    unify_pauses(survey, &incidents);
    drop_effects(&incidents);
    VEC_SORT(&incidents, compare_by_kind);
    return incidents;
}
