/* A thread that enters one function, runs there without a break, and is still there at the end. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/plateaus.h"

enum { LAST_MS = 5000, THREAD_LIMIT = 16, FEWEST_SAMPLES = 20 };
/* Of a core: on a full machine it gets no more. */
#define LEAST_LEVEL 0.2
/* With no start to go by, less may be work between waits that are too short to be recorded. */
#define LEAST_STEADY_LEVEL 0.5
/* Threads in the same code. */
#define CROWD 1.5
/* Of the thread's samples. */
#define LEAST_SHARE 0.98
#define MOST_WAITING 0.03

/* The innermost function that nearly all of the clues have, or NO_ID. */
static FunctionId loop_of(Inquest *inquest, const Evidence *clues)
{
    Weighing functions = {0};
    weighing_add(&functions, inquest, clues, false);
    FunctionId loop = NO_ID;
    const Chain *chain = code_chain(inquest->code, clues->items[clues->count / 2].stack);
    for (uint32_t k = 0; k < chain->count && loop == NO_ID; k++)
        if (weighing_of(&functions, chain->functions[k]).weight >= LEAST_SHARE * functions.total)
            loop = chain->functions[k];
    weighing_release(&functions);
    return loop;
}

static bool ever_leaves(Inquest *inquest, uint32_t thread, Stretch during)
{
    static const TableKind kinds[] = {PROFILE_WALL, PROFILE_WAIT, PROFILE_IO, PROFILE_LOCK};
    double seconds = 0;
    for (size_t k = 0; k < LENGTH(kinds); k++) {
        Evidence rows =
            evidence_in(inquest->dataset, inquest->survey->profiles[kinds[k]], &during, 1);
        double all = 0, waiting = 0;
        for (const Clue *row = rows.items; row && row < rows.items + rows.count; row++) {
            Activity activity = activity_of(inquest, row);
            double weight = row->thread == thread &&
                                    !(marks_of_stack(&inquest->marks, row->stack) & MARK_RECORDER)
                                ? row->weight
                                : 0;
            all += weight;
            waiting += activity == ACTIVITY_RUNNING || activity == ACTIVITY_GC ? 0 : weight;
        }
        seconds += kinds[k] != PROFILE_WALL ? all / 1e9
                   : all > 0                ? waiting / all * seconds_of(during.ms)
                                            : 0;
        free(rows.items);
    }
    Evidence requests = evidence_in(inquest->dataset, inquest->tables[SIGNAL_REQUESTS], &during, 1);
    double finished = weigh_clues(inquest, &requests, (Criteria){.thread = &thread});
    free(requests.items);
    return seconds > MOST_WAITING * seconds_of(during.ms) || finished > 1;
}

/* Since when the thread has been there. It is empty if as long a run has ended before: that is a
 * job. */
static TimeRange find_run(Inquest *inquest, const Subject *subject, Criteria there)
{
    Evidence own = {0}, anyones = {0};
    select_clues(&own, inquest, &subject->samples[SIGNAL_RUNNING], there);
    Series series = series_of_clues(&own, subject->span);
    TimeRange last = {subject->span.ms.to - GREATER(LAST_MS, series.bin_ms), subject->span.ms.to};
    double level = series_weight_in(&series, last) / seconds_of(last);
    TimeRanges runs = runs_above(&series, level / 4, 2000);
    TimeRange run = runs.count ? sharpen_run(&series, &own, runs.items[runs.count - 1], level / 4)
                               : (TimeRange){0, 0};
    series_release(&series);
    free(runs.items);

    there.thread = NULL;
    select_clues(&anyones, inquest, &subject->samples[SIGNAL_RUNNING], there);
    series = series_of_clues(&anyones, subject->span);
    runs = runs_above(&series, level / 2, 0);
    for (size_t i = 0; i < runs.count; i++)
        if (runs.items[i].to < run.from && 2 * range_length(runs.items[i]) > range_length(run))
            run.to = run.from;
    series_release(&series);
    free(runs.items);
    free(own.items);
    free(anyones.items);
    return run;
}

/* With no time before it to compare, it must be a pool's task that its fellows do not share. */
static bool is_out_of_place(const Scene *scene, const Evidence *clues, Criteria there, double level)
{
    Inquest *inquest = scene->inquest;
    uint32_t pool = inquest->dataset->threads.items[*there.thread].pool;
    /* Under a heavy load all threads are busy with what they always did. */
    bool is_usual_work =
        scene_has_same_mix(scene, SIGNAL_RUNNING, there.function) &&
        scene_level(scene, SIGNAL_RUNNING, (Criteria){.function = there.function}).during >
            CROWD * level;
    if (scene->rest.count)
        return !is_usual_work && scene_level(scene, SIGNAL_RUNNING, there).usual < level / 2;
    return level >= LEAST_STEADY_LEVEL &&
           marks_of_stack(&inquest->marks, clues->items->stack) & MARK_TASK &&
           inquest->pool_sizes[*there.thread] > 3 &&
           scene_level(scene, SIGNAL_RUNNING, (Criteria){.pool = &pool, .function = there.function})
                   .during < level * inquest->pool_sizes[*there.thread] / 3;
}

static void examine(Inquest *inquest, const Subject *subject, uint32_t thread, const Evidence *last,
                    FindingList *found)
{
    FunctionId loop = loop_of(inquest, last);
    Criteria there = {.function = &loop, .thread = &thread};
    Stretch run = {subject->span.source,
                   loop == NO_ID ? (TimeRange){0, 0} : find_run(inquest, subject, there)};
    if (range_length(run.ms) < LAST_MS || !lasts_to_end(subject, run.ms, 0) ||
        ever_leaves(inquest, thread,
                    (Stretch){run.source,
                              {GREATER(run.ms.from + 500, run.ms.to - 2 * LAST_MS), run.ms.to}}))
        return;
    const Dataset *dataset = inquest->dataset;
    Finding *finding = finding_add(found, FINDING_RUNAWAY_THREAD, inquest->tables[SIGNAL_RUNNING]);
    finding_cover(finding, subject, run.ms, 0);
    Scene scene = scene_make(inquest, subject, finding);
    double level = scene_level(&scene, SIGNAL_RUNNING, there).during;
    if (is_out_of_place(&scene, last, there, level)) {
        Suspects others = scene_blame(&scene, SIGNAL_RUNNING, there);
        finding->suspects = (Suspects){{loop}, 1};
        suspects_append(&finding->suspects, &others, SUSPECT_LIMIT);
        finding->harm = scene.seconds;
        phrase(&finding->what, dataset, "thread {text} spins in {function}",
               dataset->threads.items[thread].name, loop);
        phrase(&finding->details, dataset,
               "It has not waited or left that code for {s}, and uses {level} cores. ",
               scene.seconds, LESSER(level, 1));
    } else {
        finding_withdraw(found);
    }
    scene_release(&scene);
}

void detect_runaway_threads(Inquest *inquest, const Subject *subject, FindingList *found)
{
    if (!subject->is_last || !inquest->tables[SIGNAL_RUNNING])
        return;
    Stretch end = {subject->span.source, {subject->span.ms.to - LAST_MS, subject->span.ms.to}};
    Evidence last = evidence_in(inquest->dataset, inquest->tables[SIGNAL_RUNNING], &end, 1);
    Weighing threads = {0};
    for (const Clue *clue = last.items; clue && clue < last.items + last.count; clue++)
        if (is_applications(inquest, SIGNAL_RUNNING, clue))
            weighing_put(&threads, clue->thread,
                         clue->weight * seconds_per_unit(inquest, SIGNAL_RUNNING, end.source));
    weighing_sort(&threads);
    for (size_t i = 0; i < LESSER(threads.all.count, THREAD_LIMIT) &&
                       threads.all.items[i].weight >= LEAST_LEVEL * seconds_of(end.ms);
         i++) {
        uint32_t thread = (uint32_t)threads.all.items[i].id;
        Evidence own = {0};
        /* A stack that was cut, or could not be walked, says little. */
        for (CodeRank least = CODE_HELPER; least > CODE_NATIVE && own.count < FEWEST_SAMPLES;
             least--) {
            own.count = 0;
            for (const Clue *clue = last.items; clue < last.items + last.count; clue++) {
                FunctionId site =
                    clue->thread == thread ? code_site(inquest->code, clue->stack) : NO_ID;
                if (site != NO_ID && code_rank(inquest->code, site) >= least)
                    VEC_PUSH(&own, *clue);
            }
        }
        if (own.count >= FEWEST_SAMPLES)
            examine(inquest, subject, thread, &own, found);
        free(own.items);
    }
    weighing_release(&threads);
    free(last.items);
}
