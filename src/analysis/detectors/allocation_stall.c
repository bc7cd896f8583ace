/* A concurrent collector falls behind, and threads wait for memory. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/bouts.h"

/* Shenandoah has no event for it, but gives it as the cause of a collection. */
static void seek_failures(Inquest *inquest, const Subject *subject, Evidence *failures)
{
    const Evidence *collections = &subject->samples[SIGNAL_COLLECTIONS];
    const Field *cause = labels_field_named(&inquest->dataset->labels, text_of("cause"));
    for (size_t i = 0; i < collections->count; i++) {
        Clue clue = collections->items[i];
        clue.weight *= seconds_of(clue.ms);
        if (clue.ms.from >= subject->settled_ms.from &&
            text_is(clue_value(inquest, &clue, cause), "Allocation Failure"))
            VEC_PUSH(failures, clue);
    }
}

void detect_allocation_stalls(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Evidence stalls = {0};
    if (inquest->dataset->sources.items[subject->span.source].resources.collector ==
        COLLECTOR_SHENANDOAH)
        seek_failures(inquest, subject, &stalls);
    BoutRule rule = {FINDING_ALLOCATION_STALL,
                     SIGNAL_STALLED,
                     {.any_marks = MARK_ALLOCATION_STALL},
                     .least_s = 0.3,
                     .bridged_ms = 3000};
    Finding *finding = bouts_find(inquest, subject, rule, &stalls, found);
    if (finding) {
        buffer_string(&finding->what, "threads wait for the collector to free memory");
        Scene scene = scene_make(inquest, subject, finding);
        finding_blame_allocation(finding, &scene);
        scene_release(&scene);
    }
    free(stalls.items);
}
