/* Code that calls System.gc(). */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/bouts.h"

void detect_explicit_gc(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Evidence calls = {0};
    BoutRule rule = {FINDING_EXPLICIT_GC, SIGNAL_SYSTEM_GC, {.any_marks = MARK_SYSTEM_GC},
                     .least_s = 0.3,      .fewest = 3,      .bridged_ms = 200};
    Finding *finding = bouts_find(inquest, subject, rule, &calls, found);
    if (finding) {
        finding->suspects = leading_sites(inquest, &calls);
        finding->harm *= 1 + cost_of_standstill(inquest, subject->span.source);
        buffer_string(&finding->what, "System.gc() is called");
        finding_name_culprit(finding, inquest->dataset, " in ");
    }
    free(calls.items);
}
