#include "analysis/spikes/explanation.h"

#include "analysis/signals/weighing.h"
#include "model/units.h"

#include <assert.h>

enum { EXAMINED_OCCURRENCES = 40, STACK_BUDGET = 1500, FEWEST_SAMPLES = 4 };
/* A thread that waits this much of an occurrence is not the one that holds the lock. */
#define WAITER_SHARE 0.15
#define TELLING_PURITY 0.6
#define TELLING_SHARE 0.3

typedef struct {
    Survey *survey;
    VEC(Stretch) spans;
    double length_ms;
} Inquiry;

FunctionId heaviest_leaf(const Dataset *dataset, const Clue *clues, size_t count)
{
    Weighing leaves = {0};
    for (size_t i = 0; i < count; i++) {
        Stack stack = dataset->stacks.items[clues[i].stack];
        weighing_put(&leaves, dataset->frames.items[stack.frames[stack.depth - 1]].function,
                     clues[i].weight);
    }
    Weight heaviest = weighing_heaviest(&leaves);
    weighing_release(&leaves);
    return (FunctionId)heaviest.id;
}

/* The pool with most of the weight: of the stacks that have `function`, or of the locks' owners. */
static ThreadGroup main_threads(const Inquiry *q, const Evidence *evidence, FunctionId function,
                                bool of_owners)
{
    const Dataset *dataset = q->survey->dataset;
    Weighing pools = {0}, threads = {0};
    Weight pool = {NO_ID};
    for (int has_pool = 0; has_pool <= 1; has_pool++) {
        pool = weighing_heaviest(&pools);
        for (size_t i = 0; i < evidence->count; i += evidence->count / STACK_BUDGET + 1) {
            const Clue *clue = &evidence->items[i];
            uint32_t thread = of_owners ? clue->owner : clue->thread;
            if (thread == NO_ID ||
                (function != NO_ID && !stack_has_function(dataset, clue->stack, function)))
                continue;
            if (!has_pool)
                weighing_put(&pools, dataset->threads.items[thread].pool, clue->weight);
            else if (dataset->threads.items[thread].pool == pool.id)
                weighing_put(&threads, thread, clue->weight);
        }
    }
    Weight thread = weighing_heaviest(&threads);
    ThreadGroup group = {{"", 0}, threads.all.count};
    if (pool.weight > pools.total / 2) {
        group.count = thread.weight > 0.9 * threads.total ? 1 : group.count;
        group.name = group.count > 1 ? dataset->pools.items[pool.id]
                                     : dataset->threads.items[thread.id].name;
    }
    weighing_release(&pools);
    weighing_release(&threads);
    return group;
}

static Evidence gather(const Inquiry *q, const Table *profile)
{
    return evidence_in(q->survey->dataset, profile, q->spans.items, q->spans.count);
}

/* Whether the profile has something that happens then and seldom otherwise, and enough of it. */
static bool accuse(const Inquiry *q, Spike *spike, const Table *profile, const Evidence *evidence,
                   bool must_be_telling)
{
    if (!profile || !evidence->count)
        return false;
    Suspects suspects = contrast_suspects(survey_contrast(q->survey, profile), evidence->items,
                                          evidence->count, q->length_ms, STACK_BUDGET);
    double enough = evidence_measure(profile)->unit == UNIT_NS
                        ? 0.4 * q->length_ms * MS_NS
                        : GREATER(FEWEST_SAMPLES, q->length_ms / 250);
    double total = 0;
    for (size_t i = 0; profile->kind <= PROFILE_CPU_TIME && i < evidence->count; i++)
        total +=
            q->survey->is_application[evidence->items[i].thread] ? evidence->items[i].weight : 0;
    enough = GREATER(enough, TELLING_SHARE * total);
    if (!suspects.count ||
        (must_be_telling && (suspects.purity < TELLING_PURITY || suspects.excess < enough)))
        return false;
    spike->suspects = suspects;
    spike->suspects_profile = profile;
    spike->suspects_threads = main_threads(q, evidence, suspects.functions[0], false);
    return true;
}

static uint64_t thread_in_span(const Clue *clue)
{
    return (uint64_t)clue->span << 32 | clue->thread;
}

/* Looks in each profile in turn, passing over the threads that wait for the lock, if there is one.
 */
static void seek_cause(const Inquiry *q, Spike *spike, const TableKind *kinds, size_t count,
                       const Weighing *waits)
{
    for (size_t k = 0; k < count && !spike->suspects.count; k++) {
        const Table *profile = q->survey->profiles[kinds[k]];
        Evidence evidence = gather(q, profile);
        for (size_t i = 0; i < evidence.count; i++) {
            Clue *clue = &evidence.items[i];

            double length_ns = (double)range_length(q->spans.items[clue->span].ms) * MS_NS;
            if (weighing_of(waits, thread_in_span(clue)).weight > WAITER_SHARE * length_ns)
                clue->weight = 0;
        }
        /* A lock has one holder at a time. */
        if (accuse(q, spike, profile, &evidence, true) && waits->total > 0 &&
            spike->suspects_threads.count > q->spans.count)
            spike->suspects.count = 0;
        free(evidence.items);
    }
}

static void explain_lock(const Inquiry *q, Spike *spike)
{
    static const TableKind holders[] = {PROFILE_CPU, PROFILE_CPU_TIME, PROFILE_WALL, PROFILE_WAIT,
                                        PROFILE_IO};
    const Dataset *dataset = q->survey->dataset;
    Evidence evidence = gather(q, spike->profile);
    FunctionId leaf = heaviest_leaf(dataset, evidence.items, evidence.count);
    if (leaf != NO_ID && dataset->functions.items[leaf].role == ROLE_CLASS)
        spike->lock_class = leaf;
    spike->threads = main_threads(q, &evidence, spike->lock_class, false);
    spike->previous_owner = main_threads(q, &evidence, spike->lock_class, true);
    Weighing waits = {0};
    for (size_t i = 0; i < evidence.count; i++)
        weighing_put(&waits, thread_in_span(&evidence.items[i]), evidence.items[i].weight);
    seek_cause(q, spike, holders, LENGTH(holders), &waits);
    if (!spike->suspects.count) {
        accuse(q, spike, spike->profile, &evidence, false);
        spike->threads = spike->suspects.count ? spike->suspects_threads : spike->threads;
        spike->suspects_threads = (ThreadGroup){{"", 0}, 0};
    }
    weighing_release(&waits);
    free(evidence.items);
}

void spike_explain(Spike *spike, Survey *survey)
{
    static const TableKind blockers[] = {PROFILE_IO, PROFILE_WALL, PROFILE_WAIT, PROFILE_LOCK};
    Inquiry q = {survey};
    size_t count = spike->occurrences.count;
    for (size_t i = 0; i < count; i += count / EXAMINED_OCCURRENCES + 1) {
        VEC_PUSH(&q.spans, spike->occurrences.items[i]);
        q.length_ms += (double)range_length(spike->occurrences.items[i].ms);
    }
    assert(q.spans.items);
    if (spike->kind == INCIDENT_LOCK) {
        explain_lock(&q, spike);
    } else if (spike->kind == INCIDENT_STALL) {
        seek_cause(&q, spike, blockers, LENGTH(blockers), &(Weighing){0});
    } else if (spike->kind > INCIDENT_STALL) {
        Evidence evidence = gather(&q, spike->profile);
        accuse(&q, spike, spike->profile, &evidence, false);
        free(evidence.items);
    }
    Evidence pauses = gather(&q, survey->profiles[CONTEXT_PAUSES]);
    for (size_t i = 0; i < pauses.count; i++)
        spike->gc_share += pauses.items[i].weight / MS_NS / q.length_ms;
    if (spike->profile->kind >= PROFILE_KIND_COUNT)
        spike->profile = survey->dataset->profiles.items;
    free(pauses.items);
    free(q.spans.items);
}
