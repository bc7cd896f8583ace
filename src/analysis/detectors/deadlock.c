/* A cycle of locks that a thread dump states. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/sightings.h"

enum { NAMED_THREADS = 3 };

static void describe(Finding *finding, Inquest *inquest, const Evidence *cycle)
{
    const Dataset *dataset = inquest->dataset;
    finding->suspects = leading_sites(inquest, cycle);
    phrase(&finding->what, dataset, "{count} {thread is|threads are} deadlocked",
           (double)cycle->count);
    finding_name_culprit(finding, dataset, " in ");
    for (size_t i = 0; i < cycle->count && finding->suspects.count > 1; i++) {
        if (specific_site(inquest, cycle->items[i].stack) == finding->suspects.functions[1]) {
            phrase(&finding->what, dataset, " and {function}", finding->suspects.functions[1]);
            break;
        }
    }
    for (size_t i = 0; i < LESSER(cycle->count, NAMED_THREADS); i++) {
        const Clue *clue = &cycle->items[i];
        FunctionId site = specific_site(inquest, clue->stack);
        if (clue->owner != NO_ID && site != NO_ID)
            phrase(&finding->details, dataset,
                   "In {function}, {text} waits for a lock that {text} holds. ", site,
                   dataset->threads.items[clue->thread].name,
                   dataset->threads.items[clue->owner].name);
    }
    link_append(&finding->view, "view", text_of("flame"));
}

void detect_deadlocks(Inquest *inquest, const Subject *subject, FindingList *found)
{
    const Table *dumps = inquest->survey->profiles[PROFILE_DUMPS];
    if (!dumps || !(dumps->columns & COLUMN_BIT(COLUMN_DEADLOCKED)))
        return;
    Stretch span = subject->span;
    span.ms.to += LATE_DUMP_MS;
    Evidence all = evidence_in(inquest->dataset, dumps, &span, 1), cycle = {0};
    int64_t first_ms = INT64_MAX, last_ms = INT64_MIN, last_dump_ms = INT64_MIN;
    for (const Clue *clue = all.items; clue && clue < all.items + all.count; clue++) {
        first_ms = clue->is_deadlocked ? LESSER(first_ms, clue->ms.from) : first_ms;
        last_ms = clue->is_deadlocked ? GREATER(last_ms, clue->ms.from) : last_ms;
        last_dump_ms = GREATER(last_dump_ms, clue->ms.from);
    }
    if (last_ms < first_ms) {
        free(all.items);
        return;
    }
    bool *is_in_cycle = NEW_ARRAY(bool, inquest->dataset->threads.count);
    size_t blocked = 0;
    for (const Clue *clue = all.items; clue && clue < all.items + all.count; clue++) {
        blocked += clue->ms.from == last_ms && !clue->is_deadlocked && clue->owner != NO_ID;
        if (clue->ms.from == last_ms && clue->is_deadlocked && !is_in_cycle[clue->thread]) {
            is_in_cycle[clue->thread] = true;
            VEC_PUSH(&cycle, *clue);
        }
    }
    Finding *finding = finding_add(found, FINDING_DEADLOCK, dumps);
    int64_t *alive_ms =
                last_signs_of_life(inquest, is_in_cycle, (TimeRange){span.ms.from, first_ms}),
            from = span.ms.from;
    for (size_t i = 0; i < cycle.count; i++)
        from = GREATER(from, alive_ms[cycle.items[i].thread]);
    finding_cover(finding, subject,
                  (TimeRange){LESSER(from, subject->span.ms.to - 1),
                              last_ms == last_dump_ms ? subject->span.ms.to : last_ms + 1},
                  0);
    describe(finding, inquest, &cycle);
    if (blocked)
        phrase(&finding->details, inquest->dataset,
               "{count} more {thread waits for a lock|threads wait for locks}. ", (double)blocked);
    finding->harm = (double)(cycle.count + blocked) *
                    GREATER(finding_length_ms(finding) / 1000, seconds_of(subject->span.ms) / 2);
    free(alive_ms);
    free(is_in_cycle);
    free(cycle.items);
    free(all.items);
}
