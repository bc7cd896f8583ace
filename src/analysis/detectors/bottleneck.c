/* A convoy, a full pool or a storm of exceptions that takes most of the busy time throughout. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/holdup.h"
#include "analysis/signals/plateaus.h"

#define LEAST_BUSY_SHARE 0.5
#define FEWEST_WAITERS 1.5
#define FULL_POOL 0.9
#define LEAST_THROWING_SHARE 0.3
#define FEWEST_THROWS_PER_S 200
#define STEADY_PARTS 0.7
/* What a throw costs at the least, with the stack of a framework above it. */
#define USUAL_THROW_S 10e-6
enum { PARTS = 10, FEWEST_SAMPLES = 30 };

static bool is_steady(const Scene *scene, const Evidence *clues)
{
    Series series = series_of_clues(clues, *scene->times.items);
    double parts = share_of_parts_above(&series, series.span.ms, PARTS,
                                        evidence_weight(clues) / scene->seconds / 4);
    series_release(&series);
    return parts >= STEADY_PARTS;
}

static bool takes_most(const Scene *scene, Hold hold)
{
    Evidence clues = {0};
    scene_select(&clues, scene, SIGNAL_HELD, (Criteria){.holds = hold});
    double level = evidence_weight(&clues) / scene->seconds;
    bool does = level >= FEWEST_WAITERS &&
                level >= LEAST_BUSY_SHARE * scene->subject->busy_threads &&
                is_steady(scene, &clues);
    /* To wait for a database is what services do, until it takes all their threads. */
    if (does && hold == HELD_IN_OWN_CALL) {
        Evidence tasks = {0};
        select_clues(&tasks, scene->inquest, &clues,
                     (Criteria){.any_marks = MARK_TASK, .no_marks = MARK_SLEEP});
        does = 2 * tasks.count > clues.count &&
               pool_use(scene->inquest, scene->subject, &tasks, scene->times.items, 1).use >=
                   FULL_POOL;
        free(tasks.items);
    }
    free(clues.items);
    return does;
}

static bool describe_waiting(Finding *finding, const Scene *scene)
{
    if (!takes_most(scene, HELD_FOR_POOL) && !takes_most(scene, HELD_FOR_LOCK) &&
        !takes_most(scene, HELD_IN_OWN_CALL) &&
        !(takes_most(scene, HELD_FOR_RESULT) && holdup_is_for_pool(scene)))
        return false;
    holdup_explain(finding, scene);
    finding->kind = finding->kind == FINDING_POOL_EXHAUSTION ? finding->kind : FINDING_BOTTLENECK;
    phrase(&finding->details, scene->inquest->dataset, "Waiting is {share} of all busy time. ",
           finding->harm / scene->seconds / scene->subject->busy_threads);
    return true;
}

/* The JDK does not sample a thread that fills in a stack trace, so the number of throws must do. */
static bool describe_throwing(Finding *finding, const Scene *scene)
{
    Inquest *inquest = scene->inquest;
    Evidence throwing = {0}, throws = {0};
    scene_select(&throwing, scene, SIGNAL_RUNNING, (Criteria){.any_marks = MARK_THROWS});
    scene_select(&throws, scene, SIGNAL_THROWN, (Criteria){0});
    double level = evidence_weight(&throwing) / scene->seconds,
           running = scene_level(scene, SIGNAL_RUNNING, (Criteria){0}).during,
           rate = evidence_weight(&throws) / scene->seconds;
    bool costs = throwing.count >= FEWEST_SAMPLES && level >= LEAST_THROWING_SHARE * running &&
                 is_steady(scene, &throwing),
         abounds = rate >= FEWEST_THROWS_PER_S &&
                   rate * USUAL_THROW_S >= LEAST_THROWING_SHARE * running &&
                   is_steady(scene, &throws);
    if (costs || abounds) {
        finding->profile = finding->suspects_profile =
            inquest->tables[costs ? SIGNAL_RUNNING : SIGNAL_THROWN];
        finding->suspects = blame(inquest, costs ? &throwing : &throws, NULL, 0);
        finding->harm = (costs ? level : rate * USUAL_THROW_S) * scene->seconds;
        finding->advice = "Check for the condition instead of throwing, or throw an exception that "
                          "has no stack trace.";
        buffer_string(&finding->what, "exceptions are thrown at a high rate");
        finding_name_culprit(finding, inquest->dataset, " in ");
    }
    if (costs)
        phrase(&finding->details, inquest->dataset, "Throwing takes {share} of the CPU time. ",
               level / running);
    if (rate >= 1)
        phrase(&finding->details, inquest->dataset, "The rate is {count} a second. ", rate);
    free(throwing.items);
    free(throws.items);
    return costs || abounds;
}

void detect_bottlenecks(Inquest *inquest, const Subject *subject, FindingList *found)
{
    bool (*const descriptions[])(Finding *, const Scene *) = {describe_waiting, describe_throwing};
    for (size_t i = 0; i < LENGTH(descriptions); i++) {
        Finding *finding = finding_add(found, FINDING_BOTTLENECK, NULL);
        finding_cover(finding, subject, subject->span.ms, 0);
        Scene scene = scene_make(inquest, subject, finding);
        if (!descriptions[i](finding, &scene))
            finding_withdraw(found);
        scene_release(&scene);
    }
}
