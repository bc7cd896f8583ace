/* Collection takes over. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/plateaus.h"

enum { SHORTEST_MS = 5000, FEWEST_PAUSES = 4, PARTS = 5 };
#define PAUSED_SHARE 0.25
/* Without pauses in the recording: in cores, and as a share of all CPU time. */
#define COLLECTING_LEVEL 0.35
#define COLLECTING_SHARE 0.5
#define STEADY_PARTS 0.8

/* When the clues stay above a level. */
static TimeRange time_above(const Subject *subject, const Evidence *clues, double level)
{
    if (clues->count < FEWEST_PAUSES)
        return (TimeRange){0, 0};
    Series series = series_of_clues(clues, (Stretch){subject->span.source, subject->settled_ms});
    TimeRange ms = highest_run(&series, NULL, level);
    size_t count = 0;
    for (size_t i = 0; i < clues->count; i++)
        count += range_length(range_overlap(clues->items[i].ms, ms)) > 0;
    bool lasts = range_length(ms) >= SHORTEST_MS && count >= FEWEST_PAUSES &&
                 share_of_parts_above(&series, ms, PARTS, level / 2) >= STEADY_PARTS;
    series_release(&series);
    return lasts ? ms : (TimeRange){0, 0};
}

static void tell_causes(Finding *finding, const Scene *scene)
{
    const Dataset *dataset = scene->inquest->dataset;
    Evidence collections = {0};
    scene_select(&collections, scene, SIGNAL_COLLECTIONS, (Criteria){0});
    Text cause = main_value(scene->inquest, &collections, "cause");
    if (cause.size)
        phrase(&finding->details, dataset,
               "That is {count} {collection,|collections, most of them} for {text}. ",
               evidence_weight(&collections), cause);
    finding_blame_allocation(finding, scene);
    free(collections.items);
}

void detect_gc_thrashing(Inquest *inquest, const Subject *subject, FindingList *found)
{
    const Evidence *pauses = &subject->samples[SIGNAL_PAUSED];
    TimeRange ms = time_above(subject, pauses, PAUSED_SHARE);
    bool is_paused = range_length(ms);
    double share = is_paused ? evidence_weight_in(pauses, ms) / seconds_of(ms) : 0;
    if (!is_paused) {
        ms = time_above(subject, &subject->collecting, COLLECTING_LEVEL);
        double collecting = evidence_weight_in(&subject->collecting, ms);
        if (!range_length(ms) ||
            (share = collecting /
                     (collecting + evidence_weight_in(&subject->samples[SIGNAL_RUNNING], ms))) <
                COLLECTING_SHARE)
            return;
    }
    Finding *finding = finding_add(found, FINDING_GC_THRASHING, inquest->tables[SIGNAL_RUNNING]);
    finding_cover(finding, subject, ms, 0);
    phrase(&finding->what, inquest->dataset,
           is_paused ? "GC pauses take {share} of the time"
                     : "garbage collection takes {share} of the CPU time",
           share);
    finding->harm = share * seconds_of(ms) * cost_of_standstill(inquest, subject->span.source);
    Scene scene = scene_make(inquest, subject, finding);
    tell_causes(finding, &scene);
    scene_release(&scene);
}
