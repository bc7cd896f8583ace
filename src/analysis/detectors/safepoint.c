/* All threads wait at a safepoint for one that is slow to reach it. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/plateaus.h"
#include "model/units.h"

enum { SHORTEST_MS = 150, MINUTE_MS = 60000, EDGE_MS = 30, FEWEST_SAMPLES = 3 };
/* Of what runs then. */
#define LEAST_SHARE 0.5
/* Within a minute. */
#define LEAST_S 0.5
/* Of such a time, in which threads stand at a safepoint. */
#define MOST_COLLECTING 0.2
#define LEAST_RUNNING 0.3

static void add_delay(Evidence *delays, TimeRange ms)
{
    if (range_length(ms) >= SHORTEST_MS)
        VEC_PUSH(delays, (Clue){.ms = ms, .weight = seconds_of(ms)});
}

static void read_delays(const Inquest *inquest, const Subject *subject, Evidence *delays)
{
    Rows rows = {0};
    subject_unpack(inquest, subject, inquest->survey->profiles[CONTEXT_STOPS], &rows,
                   COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_TIME_TO_SAFEPOINT));
    for (size_t i = 0; i < rows.count; i++) {
        int64_t start = rows.column[COLUMN_START][i];
        add_delay(delays, range_overlap(
                              subject->settled_ms,
                              (TimeRange){start, start + rows.column[COLUMN_TIME_TO_SAFEPOINT][i] /
                                                             MS_NS}));
    }
    rows_release(&rows);
}

/* By time. Free it. */
static double *weigh_by_time(Inquest *inquest, const Evidence *clues, const Stretch *times,
                             size_t count)
{
    Evidence parts = {0};
    select_clues(&parts, inquest, clues, (Criteria){times, count});
    double *weights = NEW_ARRAY(double, count);
    for (size_t i = 0; i < parts.count; i++)
        weights[parts.items[i].span] += parts.items[i].weight;
    free(parts.items);
    return weights;
}

/* Wall-clock samples show threads that stand for a collection that has not begun, while one runs.
 */
static void infer_delays(Inquest *inquest, const Subject *subject, Evidence *delays)
{
    Evidence standing = {0};
    Stretch settled = {subject->span.source, subject->settled_ms};
    select_clues(
        &standing, inquest, &subject->samples[SIGNAL_HELD],
        (Criteria){DURING(settled), .holds = HELD_BY_COLLECTOR, .no_marks = MARK_ALLOCATION_STALL});
    TimeRanges times = times_of_clues(&standing, EDGE_MS);
    VEC(Stretch) stops = {0};
    for (size_t i = 0; i < times.count; i++)
        if (range_length(times.items[i]) >= SHORTEST_MS)
            VEC_PUSH(&stops, (Stretch){settled.source, times.items[i]});
    if (stops.count) {
        double *collecting = weigh_by_time(inquest, &subject->collecting, stops.items, stops.count),
               *running = weigh_by_time(inquest, &subject->samples[SIGNAL_RUNNING], stops.items,
                                        stops.count);
        for (size_t i = 0; i < stops.count; i++) {
            double seconds = seconds_of(stops.items[i].ms);
            if (collecting[i] < MOST_COLLECTING * seconds && running[i] >= LEAST_RUNNING * seconds)
                add_delay(delays, stops.items[i].ms);
        }
        free(collecting);
        free(running);
    }
    free(stops.items);
    free(times.items);
    free(standing.items);
}

/* The JDK samples a thread only once it has arrived, so the edges count too. */
static Suspects find_latecomer(Inquest *inquest, const Subject *subject, const TimeRanges *times)
{
    Finding widened = {0};
    for (size_t i = 0; i < times->count; i++)
        finding_add_occurrence(
            &widened,
            (Stretch){subject->span.source,
                      {times->items[i].from - EDGE_MS, times->items[i].to + EDGE_MS}},
            0);
    Scene scene = scene_make(inquest, subject, &widened);
    Evidence running = evidence_in(inquest->dataset, inquest->tables[SIGNAL_RUNNING],
                                   scene.times.items, scene.times.count),
             own = {0};
    for (const Clue *clue = running.items; clue && clue < running.items + running.count; clue++)
        if (is_applications(inquest, SIGNAL_RUNNING, clue))
            VEC_PUSH(&own, *clue);
    Suspects suspects = leading_sites(inquest, &own);
    if (own.count < FEWEST_SAMPLES ||
        weigh_clues(inquest, &own, (Criteria){.function = suspects.functions}) <
            LEAST_SHARE * evidence_weight(&own))
        suspects.count = 0;
    free(own.items);
    free(running.items);
    scene_release(&scene);
    finding_release(&widened);
    return suspects;
}

void detect_slow_safepoints(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Evidence delays = {0};
    read_delays(inquest, subject, &delays);
    if (!subject->samples[SIGNAL_PAUSED].count && !delays.count)
        infer_delays(inquest, subject, &delays);
    if (densest_weight(&delays, subject->span, MINUTE_MS) >= LEAST_S) {
        TimeRanges times = times_of_clues(&delays, 0);
        Finding *finding = finding_add(found, FINDING_SAFEPOINT, inquest->tables[SIGNAL_RUNNING]);
        finding_cover_all(finding, subject, &times);
        finding->suspects = find_latecomer(inquest, subject, &times);
        finding->harm =
            evidence_weight(&delays) * cost_of_standstill(inquest, subject->span.source);
        buffer_string(&finding->what,
                      "all threads wait at a safepoint for one that is slow to reach it");
        finding_name_culprit(finding, inquest->dataset, ", in ");
        phrase(&finding->details, inquest->dataset, "The application stands still for {s} in all. ",
               evidence_weight(&delays));
        finding->advice = finding->suspects.count
                              ? "A long counted loop or array copy has no safepoint poll: split "
                                "it, or use -XX:+UseCountedLoopSafepoints."
                              : "A thread may have lacked a core or waited for a page. "
                                "-XX:+SafepointTimeout names it.";
        free(times.items);
    }
    free(delays.items);
}
