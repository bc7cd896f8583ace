/* The number of threads keeps growing. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/growth.h"
#include "analysis/signals/sightings.h"

enum { FEWEST_ADDED = 30, MOMENTS = 24, GLANCED_MOMENTS = 3, MOMENT_MS = 1000 };
#define LEAST_RISE 0.5

/* Counts the threads that have wall-clock samples at `count` moments from the start to the end, and
 * leaves those of the last. */
static void count_threads(Inquest *inquest, const Subject *subject, Reading *readings, size_t count,
                          Evidence *last)
{
    TimeRange ms = subject->settled_ms;
    int64_t step_ms = (range_length(ms) - MOMENT_MS) / MOMENTS;
    Stretch moments[MOMENTS];
    for (size_t i = 0; i < count; i++) {
        int64_t from = ms.from + (int64_t)(i * (MOMENTS - 1) / (count - 1)) * step_ms;
        moments[i] = (Stretch){subject->span.source, {from, from + LESSER(step_ms, MOMENT_MS)}};
        readings[i] = (Reading){from};
    }
    Evidence rows =
        evidence_in(inquest->dataset, inquest->survey->profiles[PROFILE_WALL], moments, count);
    last->count = 0;
    KeyMap seen = {0};
    for (const Clue *row = rows.items; row && row < rows.items + rows.count; row++) {
        uint64_t key = (uint64_t)row->span << 32 | row->thread;
        if (key_map_get(&seen, key) != NO_ID)
            continue;
        key_map_put(&seen, key, 0);
        readings[row->span].value++;
        if (row->span == count - 1)
            VEC_PUSH(last, *row);
    }
    free(seen.slots);
    free(rows.items);
}

static Growth growth_from_wall(Inquest *inquest, const Subject *subject, Evidence *last)
{
    /* A glance rules out most recordings, and reads far fewer rows. */
    Reading readings[MOMENTS];
    count_threads(inquest, subject, readings, GLANCED_MOMENTS, last);
    if (2 * (readings[2].value - LESSER(readings[0].value, readings[1].value)) < FEWEST_ADDED)
        return (Growth){.first = 0};
    count_threads(inquest, subject, readings, MOMENTS, last);
    return growth_of_readings(readings, MOMENTS);
}

/* A pool that grows because its threads do not come back from their tasks leaks nothing. */
static bool are_at_work(Inquest *inquest, Evidence *threads, double added)
{
    for (size_t i = 0; i < threads->count; i++)
        threads->items[i].weight = 1;
    return weigh_clues(inquest, threads,
                       (Criteria){.any_marks = MARK_TASK, .no_marks = MARK_AWAITS_WORK}) >
           added / 2;
}

static void name_starter(Finding *finding, Inquest *inquest, const Subject *subject,
                         const Evidence *threads)
{
    const Table *starts = inquest_events(inquest, "jdk.ThreadStart");
    Evidence clues = evidence_in(inquest->dataset, starts, finding->occurrences.items, 1);
    const Signal signals[] = {SIGNAL_RUNNING, SIGNAL_HELD, SIGNAL_ALLOCATED};
    finding->profile = starts;
    for (size_t i = 0; i < LENGTH(signals) && !clues.count; i++) {
        select_clues(&clues, inquest, &subject->samples[signals[i]],
                     (Criteria){DURING_FINDING(finding), .any_marks = MARK_STARTS_THREAD});
        finding->profile = inquest->tables[signals[i]];
    }
    finding->suspects_profile = finding->profile;
    finding->suspects = leading_sites(inquest, &clues);
    finding_name_culprit(finding, inquest->dataset, "; they are started in ");
    Buffer pool = {0};
    if (phrase_threads(&pool, inquest, threads))
        phrase(&finding->details, inquest->dataset, "At the end there are {text}. ",
               buffer_as_text(&pool));
    free(pool.data);
    free(clues.items);
}

void detect_thread_leaks(Inquest *inquest, const Subject *subject, FindingList *found)
{
    const Table *counts = inquest->survey->profiles[CONTEXT_THREADS];
    if (!subject->is_last)
        return;
    counts = counts && counts->recorded_ms.items[subject->span.source].count ? counts : NULL;
    Evidence threads = {0};
    Growth growth = counts ? growth_of_column(inquest->dataset, counts, COLUMN_LIVE_THREADS,
                                              subject->span.source, subject->settled_ms.from)
                           : growth_from_wall(inquest, subject, &threads);
    double added = growth_amount(growth);
    if (growth.still_rises && added >= GREATER(FEWEST_ADDED, LEAST_RISE * growth.first)) {
        if (counts)
            last_dump(&threads, inquest, subject);
        if (!are_at_work(inquest, &threads, added)) {
            Finding *finding = finding_add(found, FINDING_THREAD_LEAK, NULL);
            finding_cover_growth(finding, inquest, subject, growth);
            phrase(&finding->what, inquest->dataset,
                   "the number of threads grows from {count} to {count}", growth.first,
                   growth.last);
            name_starter(finding, inquest, subject, &threads);
        }
    }
    free(threads.items);
}
