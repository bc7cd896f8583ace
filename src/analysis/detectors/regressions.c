/* What costs more in the target than in the baseline. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/difference.h"

static const DifferenceRule RULE = {.least_share = 0.12, .least_ratio = 1.6};

void detect_regressions(Inquest *inquest, FindingList *found)
{
    if (inquest->survey->side != SIDE_TARGET)
        return;
    uint32_t count = (uint32_t)inquest->dataset->sources.count;
    Workload sides[SIDE_COUNT] = {0};
    bool *is_of[SIDE_COUNT] = {NEW_ARRAY(bool, count), NEW_ARRAY(bool, count)};
    for (uint32_t s = 0; s < count; s++) {
        Side side = inquest->dataset->sources.items[s].side;
        Workload own = workload_of_source(inquest, s);
        workload_add(&sides[side], &own, 1);
        workload_release(&own);
        is_of[side][s] = true;
    }
    difference_find(inquest, FINDING_REGRESSION, RULE, &sides[SIDE_TARGET], is_of[SIDE_TARGET],
                    &sides[SIDE_BASELINE], is_of[SIDE_BASELINE], "the baseline", found);
    for (Side side = SIDE_BASELINE; side < SIDE_COUNT; side++) {
        workload_release(&sides[side]);
        free(is_of[side]);
    }
}
