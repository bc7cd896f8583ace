/* A container's quota, or other processes, took the CPU. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/plateaus.h"
#include "model/units.h"

enum { SHORTEST_MS = 4000, READING_MS = 1000 };
#define THROTTLED_SHARE 0.25
#define LEAST_THROTTLED_S 0.5
/* Shares of the whole machine. */
#define FULL_MACHINE 0.9
#define OTHERS_RISE 0.3
#define OTHERS_SHARE 0.5
/* Signs that it mattered. */
#define SLOWER_RATIO 1.5
#define FEWEST_RUNNABLE 0.15

static void seek_throttling(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Rows rows = {0};
    subject_unpack(inquest, subject, inquest->survey->profiles[CONTEXT_THROTTLING], &rows,
                   BASIC_COLUMNS | COLUMN_BIT(COLUMN_INTERVAL) | COLUMN_BIT(COLUMN_SLICES) |
                       COLUMN_BIT(COLUMN_THROTTLED_SLICES) | COLUMN_BIT(COLUMN_THROTTLED_TIME));
    TimeRanges times = {0};
    double slices = 0, throttled = 0, seconds = 0;
    for (size_t i = 0; i < rows.count; i++) {
        int64_t end = rows.column[COLUMN_START][i];
        TimeRange ms = range_overlap(
            subject->settled_ms, (TimeRange){end - rows.column[COLUMN_INTERVAL][i] / MS_NS, end});
        if (!range_length(ms) || (double)rows.column[COLUMN_THROTTLED_SLICES][i] <=
                                     THROTTLED_SHARE * (double)rows.column[COLUMN_SLICES][i])
            continue;
        VEC_PUSH(&times, ms);
        slices += (double)rows.column[COLUMN_SLICES][i];
        throttled += (double)rows.column[COLUMN_THROTTLED_SLICES][i];
        seconds += (double)rows.column[COLUMN_THROTTLED_TIME][i] / SECOND_NS;
    }
    ranges_unite(&times, READING_MS);
    if (seconds >= LEAST_THROTTLED_S) {
        Finding *finding =
            finding_add(found, FINDING_CPU_STARVATION, inquest->tables[SIGNAL_RUNNING]);
        finding_cover_all(finding, subject, &times);
        finding->harm = seconds;
        phrase(&finding->what, inquest->dataset,
               "the container is throttled in {share} of its time slices", throttled / slices);
        phrase(&finding->details, inquest->dataset, "Its threads are held back for {s}. ", seconds);
        finding->advice =
            "Raise the container's CPU limit, or lower the number of threads that run at once.";
    }
    free(times.items);
    rows_release(&rows);
}

typedef struct {
    Evidence own, others;
} Loads;

static Loads read_loads(const Inquest *inquest, const Subject *subject)
{
    Rows rows = {0};
    subject_unpack(inquest, subject, inquest->survey->profiles[CONTEXT_LOAD], &rows,
                   COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_JVM_LOAD) |
                       COLUMN_BIT(COLUMN_MACHINE_LOAD));
    Loads loads = {0};
    for (size_t i = 1; i < rows.count; i++) {
        TimeRange ms =
            range_overlap(subject->settled_ms, (TimeRange){rows.column[COLUMN_START][i - 1],
                                                           rows.column[COLUMN_START][i]});
        double own = (double)rows.column[COLUMN_JVM_LOAD][i] / FULL_CPU_LOAD,
               machine = (double)rows.column[COLUMN_MACHINE_LOAD][i] / FULL_CPU_LOAD;
        if (!range_length(ms))
            continue;
        VEC_PUSH(&loads.own, (Clue){.ms = ms, .weight = own * seconds_of(ms)});
        VEC_PUSH(&loads.others,
                 (Clue){.ms = ms, .weight = GREATER(machine - own, 0) * seconds_of(ms)});
    }
    rows_release(&rows);
    return loads;
}

static Level level_in(const Evidence *clues, const Scene *scene)
{
    double during = evidence_weight_in(clues, scene->times.items->ms);
    return (Level){during / scene->seconds,
                   scene->rest.count ? (evidence_weight(clues) - during) / scene->rest_seconds : 0};
}

/* Threads that could run are sampled whether or not they get a core. */
static bool describe_crowding(Finding *finding, const Scene *scene, const Loads *loads)
{
    const Dataset *dataset = scene->inquest->dataset;
    Level own = level_in(&loads->own, scene), others = level_in(&loads->others, scene),
          ready = scene_level(scene,
                              scene->inquest->tables[SIGNAL_READY] ? SIGNAL_READY : SIGNAL_RUNNING,
                              (Criteria){0});
    double cores = (double)dataset->sources.items[scene->subject->span.source].resources.cores;
    bool waits_for_cores = cores > 0 && ready.during >= SLOWER_RATIO * own.during * cores;
    bool has_slowed = scene->rest_seconds >= SHORTEST_MS / 1000.0 &&
                      scene->times.items->ms.from > scene->subject->settled_ms.from &&
                      level_excess(others) >= OTHERS_RISE &&
                      SLOWER_RATIO * ready.during >= ready.usual &&
                      (own.usual >= SLOWER_RATIO * own.during ||
                       ready.during * own.usual >= SLOWER_RATIO * ready.usual * own.during);
    if (own.during + others.during < FULL_MACHINE || ready.during < FEWEST_RUNNABLE ||
        others.during < OTHERS_SHARE || !(has_slowed || waits_for_cores))
        return false;
    phrase(&finding->what, dataset,
           "other processes take {share} of the machine's CPU, which is full", others.during);
    phrase(&finding->details, dataset, "This JVM gets {share}", own.during);
    scene_phrase_usual(&finding->details, scene, "{share}", own.usual);
    phrase(&finding->details, dataset, ", while {level} of its threads are ready to run. ",
           ready.during);
    finding->harm = scene->seconds * GREATER(ready.during - own.during * cores,
                                             SIDE_EFFECT_COST * scene->subject->busy_threads);
    /* It makes every other trouble worse, and must not hide them. */
    finding->harm *= has_slowed ? SIDE_EFFECT_COST : SIDE_EFFECT_COST * SIDE_EFFECT_COST;
    return true;
}

static void seek_crowding(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Loads loads = read_loads(inquest, subject);
    Series series =
        series_of_clues(&loads.others, (Stretch){subject->span.source, subject->settled_ms});
    const TimeRange tries[] = {best_plateau(&series, NULL), subject->settled_ms};
    for (size_t i = 0; i < LENGTH(tries) && loads.others.count; i++) {
        if (range_length(tries[i]) < SHORTEST_MS)
            continue;
        Finding *finding =
            finding_add(found, FINDING_CPU_STARVATION, inquest->tables[SIGNAL_RUNNING]);
        finding_cover(finding, subject, tries[i], 0);
        Scene scene = scene_make(inquest, subject, finding);
        bool is_starved = describe_crowding(finding, &scene, &loads);
        scene_release(&scene);
        if (is_starved)
            break;
        finding_withdraw(found);
    }
    series_release(&series);
    free(loads.own.items);
    free(loads.others.items);
}

void detect_starvation(Inquest *inquest, const Subject *subject, FindingList *found)
{
    seek_throttling(inquest, subject, found);
    seek_crowding(inquest, subject, found);
}
