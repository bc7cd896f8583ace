#include "analysis/signals/bouts.h"

#include "analysis/signals/plateaus.h"

enum { MINUTE_MS = 60000 };

Finding *bouts_find(Inquest *inquest, const Subject *subject, BoutRule rule, Evidence *clues,
                    FindingList *found)
{
    Stretch settled = {subject->span.source, subject->settled_ms};
    if (rule.events != SIGNAL_HELD)
        select_clues(clues, inquest, &subject->samples[rule.events], (Criteria){DURING(settled)});
    if (!clues->count) {
        rule.held.times = &settled;
        rule.held.time_count = 1;
        select_clues(clues, inquest, &subject->samples[SIGNAL_HELD], rule.held);
    }
    TimeRanges times = times_of_clues(clues, rule.bridged_ms);
    Finding *finding = NULL;
    if ((rule.fewest && times.count >= rule.fewest) ||
        densest_weight(clues, settled, MINUTE_MS) >= rule.least_s) {
        finding = finding_add(found, rule.kind, inquest->tables[SIGNAL_HELD]);
        finding_cover_all(finding, subject, &times);
        finding->harm = evidence_weight(clues);
        double longest = 0;
        for (size_t i = 0; i < clues->count; i++)
            longest = GREATER(longest, seconds_of(clues->items[i].ms));
        phrase(&finding->details, inquest->dataset, "Threads lose {s} to it, up to {s} at a time. ",
               finding->harm, longest);
    }
    free(times.items);
    return finding;
}
