/* Virtual threads that keep their carriers while they wait. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/bouts.h"

/* Those that wait for a class to be initialised stand where the one that does it has come through.
 */
static void put_holder_first(Suspects *sites, Inquest *inquest, const Evidence *pins)
{
    Evidence below = {0};
    for (size_t i = 0; i < pins->count && sites->count; i++)
        if (specific_site(inquest, pins->items[i].stack) != sites->functions[0] &&
            chain_has(code_chain(inquest->code, pins->items[i].stack), sites->functions[0]))
            VEC_PUSH(&below, pins->items[i]);
    if (10 * evidence_weight(&below) >= evidence_weight(pins))
        suspects_put_first(sites, leading_sites(inquest, &below).functions[0]);
    free(below.items);
}

void detect_pinning(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Evidence pins = {0};
    BoutRule rule = {
        FINDING_PINNING, SIGNAL_HELD, {.holds = HELD_PINNED}, .least_s = 1, .bridged_ms = 1000};
    Finding *finding = bouts_find(inquest, subject, rule, &pins, found);
    if (finding) {
        finding->suspects = leading_sites(inquest, &pins);
        /* The threads that find no carrier meanwhile leave no trace. */
        finding->harm =
            GREATER(finding->harm, finding_length_ms(finding) / 1000 *
                                       cost_of_standstill(inquest, subject->span.source));
        put_holder_first(&finding->suspects, inquest, &pins);
        buffer_string(&finding->what, "virtual threads keep their carriers while they wait");
        finding_name_culprit(finding, inquest->dataset, " in ");
        finding_tell_value(finding, inquest, CONTEXT_PINNING, "pinnedReason",
                           "The JVM gives the reason as: {text}. ");
    }
    free(pins.items);
}
