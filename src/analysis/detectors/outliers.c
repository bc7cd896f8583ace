/* One of several processes that run the same code spends its time otherwise. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/difference.h"

enum { FEWEST_PEERS = 3, GROUP_LIMIT = 50 };
#define LEAST_LIKENESS 0.6

static const DifferenceRule RULE = {.least_share = 0.2, .least_ratio = 3};

/* The share of `a`'s time in the application's code that is in functions which `b` runs too. */
static double coverage(Inquest *inquest, const Workload *a, const Workload *b)
{
    double all = 0, shared = 0;
    for (size_t i = 0; i < a->sites.all.count; i++) {
        Weight site = a->sites.all.items[i];
        double weight = code_rank(inquest->code, (FunctionId)site.id) >= CODE_HELPER
                            ? site.weight
                            : site.weight / 10;
        all += weight;
        shared += weighing_of(&b->functions[SIGNAL_RUNNING], site.id).weight > 0 ? weight : 0;
    }
    return all > 0 ? shared / all : 0;
}

/* By source: the first source that is like it, or NO_ID. */
static uint32_t *find_leaders(Inquest *inquest, const Workload *workloads, uint32_t count)
{
    uint32_t *leader_of = NEW_ARRAY(uint32_t, count), leaders[GROUP_LIMIT], leader_count = 0;
    for (uint32_t s = 0; s < count; s++) {
        leader_of[s] = NO_ID;
        if (!is_on_side(inquest, s) || workloads[s].sites.total <= 0)
            continue;
        for (uint32_t *leader = leaders; leader < leaders + leader_count && leader_of[s] == NO_ID;
             leader++)
            if (GREATER(coverage(inquest, &workloads[s], &workloads[*leader]),
                        coverage(inquest, &workloads[*leader], &workloads[s])) >= LEAST_LIKENESS)
                leader_of[s] = *leader;
        if (leader_of[s] == NO_ID && leader_count < GROUP_LIMIT)
            leader_of[s] = leaders[leader_count++] = s;
    }
    return leader_of;
}

static void search_group(Inquest *inquest, const Workload *workloads, bool *is_peer,
                         FindingList *found)
{
    size_t count = inquest->dataset->sources.count, peers = 0;
    Workload all = {0};
    for (size_t s = 0; s < count; s++) {
        if (is_peer[s])
            workload_add(&all, &workloads[s], 1);
        peers += is_peer[s];
    }
    bool *is_own = NEW_ARRAY(bool, count);
    for (size_t s = 0; peers >= FEWEST_PEERS && s < count; s++) {
        if (!is_peer[s])
            continue;
        workload_add(&all, &workloads[s], -1);
        is_peer[s] = !(is_own[s] = true);
        difference_find(inquest, FINDING_OUTLIER_SOURCE, RULE, &workloads[s], is_own, &all, is_peer,
                        "its peers", found);
        is_peer[s] = !(is_own[s] = false);
        workload_add(&all, &workloads[s], 1);
    }
    free(is_own);
    workload_release(&all);
}

void detect_outliers(Inquest *inquest, FindingList *found)
{
    uint32_t count = (uint32_t)inquest->dataset->sources.count;
    if (count < FEWEST_PEERS)
        return;
    Workload *workloads = NEW_ARRAY(Workload, count);
    for (uint32_t s = 0; s < count; s++)
        workloads[s] = workload_of_source(inquest, s);
    uint32_t *leader_of = find_leaders(inquest, workloads, count);
    bool *is_peer = NEW_ARRAY(bool, count);
    for (uint32_t leader = 0; leader < count; leader++) {
        for (uint32_t s = 0; leader_of[leader] == leader && s < count; s++)
            is_peer[s] = leader_of[s] == leader;
        if (leader_of[leader] == leader)
            search_group(inquest, workloads, is_peer, found);
    }
    for (uint32_t s = 0; s < count; s++)
        workload_release(&workloads[s]);
    free(is_peer);
    free(leader_of);
    free(workloads);
}
