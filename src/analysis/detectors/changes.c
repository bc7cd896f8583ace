/* A lasting change in what the threads do, or in how much of it. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/holdup.h"
#include "analysis/signals/plateaus.h"
#include "base/sort.h"

enum {
    CANDIDATE_LIMIT = 24,
    PEAK_BINS = 1000,
    SHORTEST_PEAK_MS = 5000,
    CHANGE_LIMIT = 3,
    SHORTEST_BEFORE_MS = 4000,
    SHORTEST_ONGOING_MS = 5000,
    PARTS = 6,
};
/* Of its parts, this many must be nearer the new level than the old. */
#define STEADY_PARTS 0.8
/* More of the same work is a change only when it is this much more, and sets in at once. */
#define LEVEL_RATIO 4
#define FEWEST_THREADS 3

typedef struct {
    Signal signal;
    double least_ratio, least_excess; /* of the function's weight in each second */
    double least_share,
        least_odds_ratio; /* of its part in the whole signal; 0 where only its level counts */
    double fewest_clues;
    int64_t shortest_ended_ms; /* 0 leaves all that end to the spike detector */
    const char *what, *slot, *unit;
} ChangeRule;

static const ChangeRule RULES[] = {
    {SIGNAL_HELD, .least_ratio = 3, .least_excess = 0.3, .fewest_clues = 4,
     .shortest_ended_ms = 2000},
    {SIGNAL_RUNNING, .least_ratio = 2.5, .least_excess = 0.02, .least_share = 0.25,
     .least_odds_ratio = 4, .fewest_clues = 30, .shortest_ended_ms = 12000, .what = "CPU time",
     .slot = "{level}", .unit = "cores"},
    {SIGNAL_ALLOCATED, .least_ratio = 4, .least_excess = 1e6, .least_share = 0.4,
     .least_odds_ratio = 6, .fewest_clues = 30, .what = "allocation", .slot = "{bytes}",
     .unit = "a second"},
    {SIGNAL_THROWN, .least_ratio = 8, .least_excess = 20, .fewest_clues = 30,
     .what = "throwing of exceptions", .slot = "{count}", .unit = "a second"},
};

typedef struct {
    FunctionId function; /* NO_ID for the whole signal */
    Series series;
    double squares;
    TimeRange ms;
    double excess;
} Candidate;

typedef struct {
    Inquest *inquest;
    const Subject *subject;
    const ChangeRule *rule;
    Evidence clues;
    VEC(Candidate) candidates; /* the whole signal first */
} Search;

/* By their highest bin, not by their total: more healthy time must not hide them. */
static void choose_candidates(Search *s, Stretch span)
{
    int64_t bin_ms = GREATER(range_length(span.ms) / PEAK_BINS, SHORTEST_PEAK_MS);
    Weighing bins = {0}, peaks = {0};

    for (size_t i = 0; i < s->clues.count; i++) {
        const Clue *clue = &s->clues.items[i];
        const Chain *chain = code_chain(s->inquest->code, clue->stack);
        for (uint32_t k = 0; k < chain->count; k++) {
            uint64_t key =
                (uint64_t)((clue->ms.from - span.ms.from) / bin_ms) << 32 | chain->functions[k];
            double beyond_peak = weighing_put(&bins, key, clue->weight)->weight -
                                 weighing_of(&peaks, chain->functions[k]).weight;
            if (beyond_peak > 0)
                weighing_put(&peaks, chain->functions[k], beyond_peak);
        }
    }
    weighing_sort(&peaks);
    VEC_PUSH(&s->candidates, (Candidate){NO_ID, series_for_plateaus(span)});
    for (size_t i = 0; i < LESSER(peaks.all.count, CANDIDATE_LIMIT); i++)
        VEC_PUSH(&s->candidates,
                 (Candidate){(FunctionId)peaks.all.items[i].id, series_for_plateaus(span)});

    weighing_release(&bins);
    weighing_release(&peaks);
}

static void fill_series(Search *s)
{
    for (size_t i = 0; i < s->clues.count; i++) {
        const Clue *clue = &s->clues.items[i];
        const Chain *chain = code_chain(s->inquest->code, clue->stack);
        for (Candidate *c = s->candidates.items; c < s->candidates.items + s->candidates.count;
             c++) {
            if (c->function != NO_ID && !chain_has(chain, c->function))
                continue;
            series_add(&c->series, clue->ms, clue->weight);
            c->squares += clue->weight * clue->weight;
        }
    }
    for (size_t i = 0; i < s->candidates.count; i++)
        series_close(&s->candidates.items[i].series);
}

static Level level_of(const Series *series, TimeRange ms)
{
    double during = series_weight_in(series, ms),
           rest_s = seconds_of(series->span.ms) - seconds_of(ms);
    return (Level){during / seconds_of(ms),
                   GREATER(series_sum(series, 0, series->count) - during, 0) / rest_s};
}

static bool lasts(const Search *s, TimeRange ms)
{
    const Subject *subject = s->subject;
    bool is_ongoing = lasts_to_end(subject, ms, 0),
         has_warm_up = subject->settled_ms.from > subject->span.ms.from;
    int64_t before_ms = ms.from - subject->settled_ms.from, after_ms = subject->span.ms.to - ms.to;
    int64_t shortest_ms = is_ongoing ? SHORTEST_ONGOING_MS : s->rule->shortest_ended_ms;
    /* A recording can begin in the midst of a hold-up. */
    return shortest_ms && range_length(ms) >= shortest_ms &&
           (before_ms >= SHORTEST_BEFORE_MS ||
            (s->rule->signal == SIGNAL_HELD && !has_warm_up && after_ms >= SHORTEST_BEFORE_MS));
}

static bool is_step(const Series *series, TimeRange ms, Level level)
{
    enum { EDGE_MS = 3000, SHORTEST_BEFORE_STEP_MS = 8000 };
    int64_t edge_ms = GREATER(EDGE_MS, 2 * series->bin_ms);
    TimeRange before = {series->span.ms.from, ms.from};
    return range_length(before) >= SHORTEST_BEFORE_STEP_MS &&
           level.during >= LEVEL_RATIO * level.usual &&
           share_of_parts_above(series, before, PARTS, level.during / 2) == 0 &&
           series_weight_in(series, (TimeRange){ms.from, ms.from + edge_ms}) >=
               LEVEL_RATIO * series_weight_in(series, (TimeRange){ms.from - edge_ms, ms.from});
}

static void judge(const Search *s, Candidate *c)
{
    const ChangeRule *rule = s->rule;
    const Series *whole = &s->candidates.items->series;
    bool is_whole = c->function == NO_ID;
    c->ms = best_plateau(&c->series, NULL);
    if (rule->least_share && !is_whole && !lasts(s, c->ms))
        c->ms = best_plateau(&c->series, whole);
    if (!lasts(s, c->ms))
        return;
    Level own = level_of(&c->series, c->ms), all = level_of(whole, c->ms);
    double total = series_sum(&c->series, 0, c->series.count),
           clues = own.during * seconds_of(c->ms) * total / c->squares;
    if (own.during < rule->least_ratio * own.usual || level_excess(own) < rule->least_excess ||
        clues < rule->fewest_clues ||
        share_of_parts_above(&c->series, c->ms, PARTS, own.usual + level_excess(own) / 5) <
            STEADY_PARTS)
        return;
    bool is_new_mix = !is_whole && own.during >= rule->least_share * all.during &&
                      (rule->least_share ? all.usual > 0 && odds(own.during, all.during) >=
                                                                rule->least_odds_ratio *
                                                                    odds(own.usual, all.usual)
                                         : own.during * all.usual >= 2 * own.usual * all.during);
    if (is_new_mix || (rule->signal != SIGNAL_ALLOCATED && is_step(&c->series, c->ms, own)))
        c->excess = level_excess(own) * seconds_of(c->ms) * (is_new_mix ? 2 : 1);
}

static size_t count_threads(const Scene *scene, Criteria criteria)
{
    Evidence clues = {0};
    Weighing threads = {0};
    scene_select(&clues, scene, SIGNAL_HELD, criteria);
    for (size_t i = 0; i < clues.count; i++)
        weighing_put(&threads, clues.items[i].thread, 1);
    size_t count = threads.all.count;
    weighing_release(&threads);
    free(clues.items);
    return count;
}

/* One thread that waits for a while is a job, not a trouble. */
static bool describe_holdup(Finding *finding, const Scene *scene, Criteria criteria)
{
    enum { LONE_WAIT_S = 15 };
    if (count_threads(scene, criteria) < FEWEST_THREADS &&
        (!finding_is_ongoing(finding) || scene->seconds < LONE_WAIT_S))
        return false;
    holdup_explain(finding, scene);
    finding->is_diffuse =
        finding->kind == FINDING_SHIFT &&
        scene_has_same_mix(scene, SIGNAL_HELD,
                           finding->suspects.count ? finding->suspects.functions : NULL);
    return finding->harm > 0;
}

static bool describe_work(Finding *finding, const Scene *scene, const ChangeRule *rule,
                          Criteria criteria)
{
    const Dataset *dataset = scene->inquest->dataset;
    finding->suspects = scene_blame(scene, rule->signal, criteria);
    criteria.function = finding->suspects.count ? finding->suspects.functions : NULL;
    Level own = scene_level(scene, rule->signal, criteria),
          all = scene_level(scene, rule->signal, (Criteria){0});
    double share = own.during / all.during, usual_share = all.usual > 0 ? own.usual / all.usual : 0;
    finding->is_diffuse = scene_has_same_mix(scene, rule->signal, criteria.function);
    phrase(&finding->what, dataset,
           finding->is_diffuse ? "{string} is far higher" : "much more {string} goes", rule->what);
    finding_name_culprit(finding, dataset,
                         finding->is_diffuse ? ", with the same mix of work, most of all in "
                                             : " to ");
    buffer_string(&finding->details, "That is ");
    phrase(&finding->details, dataset, rule->slot, own.during);
    phrase(&finding->details, dataset, " {string}", rule->unit);
    scene_phrase_usual(&finding->details, scene, rule->slot, own.usual);
    phrase(&finding->details, dataset, ", and {share} of all", share);
    scene_phrase_usual(&finding->details, scene, "{share}", usual_share);
    buffer_string(&finding->details, ". ");
    finding->harm = scene->seconds * (rule->signal == SIGNAL_RUNNING
                                          ? level_excess(own)
                                          : SIDE_EFFECT_COST * scene->subject->busy_threads);
    return finding->harm > 0;
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->excess != b->excess ? ORDER(b->excess, a->excess) : ORDER(a->function, b->function);
}

static TimeRange sharp_time(const Search *s, const Candidate *c, Criteria criteria)
{
    Evidence own = {0};
    select_clues(&own, s->inquest, &s->clues, criteria);
    Level level = level_of(&c->series, c->ms);
    TimeRange ms = sharpen_run(&c->series, &own, c->ms, level.usual + level_excess(level) / 3);
    free(own.items);
    return ms;
}

static void report(Search *s, FindingList *found)
{
    VEC_SORT(&s->candidates, compare_candidates);
    TimeRange told[CHANGE_LIMIT];
    size_t count = 0;
    for (Candidate *c = s->candidates.items;
         c < s->candidates.items + s->candidates.count && c->excess > 0 && count < CHANGE_LIMIT;
         c++) {
        bool is_told = false;
        for (size_t i = 0; i < count; i++)
            is_told |= range_length(range_overlap(told[i], c->ms)) > 0;
        if (is_told)
            continue;
        told[count++] = c->ms;
        Finding *finding = finding_add(found, FINDING_SHIFT, s->inquest->tables[s->rule->signal]);
        Criteria criteria = {.function = c->function == NO_ID ? NULL : &c->function};
        finding_cover(finding, s->subject, sharp_time(s, c, criteria), 0);
        Scene scene = scene_make(s->inquest, s->subject, finding);

        if (!(s->rule->signal == SIGNAL_HELD ? describe_holdup(finding, &scene, criteria)
                                             : describe_work(finding, &scene, s->rule, criteria)))
            finding_withdraw(found);
        scene_release(&scene);
    }
}

void detect_changes(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Stretch settled = {subject->span.source, subject->settled_ms};
    for (const ChangeRule *rule = RULES; rule < RULES + LENGTH(RULES); rule++) {
        Search s = {inquest, subject, rule};
        select_clues(&s.clues, inquest, &subject->samples[rule->signal],
                     (Criteria){DURING(settled),
                                .holds = rule->signal == SIGNAL_HELD ? APPLICATION_HOLDS : 0});
        if ((double)s.clues.count >= rule->fewest_clues) {
            choose_candidates(&s, settled);
            fill_series(&s);
            for (size_t i = 0; i < s.candidates.count; i++)
                judge(&s, &s.candidates.items[i]);
            report(&s, found);
        }
        for (size_t i = 0; i < s.candidates.count; i++)
            series_release(&s.candidates.items[i].series);
        free(s.candidates.items);
        free(s.clues.items);
    }
}
