#include "analysis/signals/difference.h"

#include "base/sort.h"

#include <math.h>

enum { FEWEST_SITES = 3, FEWEST_SITE_CLUES = 5 };
#define LEAST_DEVIATIONS 5

static const struct {
    double least_excess; /* in each second */
    double strictness;   /* multiplies the rule's share: bytes and waits vary more by chance */
    const char *what, *slot, *unit;
} SIGNALS[COMPARED_SIGNALS] = {
    [SIGNAL_RUNNING] = {0.005, 1, "takes more CPU time", "{level}", "cores"},
    [SIGNAL_HELD] = {0.2, 2, "waits longer", "{level}", "threads"},
    [SIGNAL_ALLOCATED] = {1e6, 2.5, "allocates more", "{bytes}", "a second"},
    [SIGNAL_THROWN] = {20, 2.5, "throws more exceptions", "{count}", "a second"},
};

static void add_weighing(Weighing *sum, const Weighing *part, double sign)
{
    sum->total += sign * part->total;
    for (const Weight *one = part->all.items; one && one < part->all.items + part->all.count;
         one++) {
        Weight *place = weighing_put(sum, one->id, 0);
        place->weight = GREATER(place->weight + sign * one->weight, 0);
        place->squares = GREATER(place->squares + sign * one->squares, 0);
    }
}

void workload_add(Workload *workload, const Workload *part, double sign)
{
    for (Signal signal = 0; signal < (Signal)COMPARED_SIGNALS; signal++)
        add_weighing(&workload->functions[signal], &part->functions[signal], sign);
    add_weighing(&workload->sites, &part->sites, sign);
    workload->seconds += sign * part->seconds;
    workload->requests += sign * part->requests;
}

static void select_settled(Evidence *out, Inquest *inquest, const Subject *subject, Signal signal,
                           const FunctionId *function)
{
    Stretch settled = {subject->span.source, subject->settled_ms};
    select_clues(out, inquest, &subject->samples[signal],
                 (Criteria){DURING(settled), .function = function,
                            .holds = signal == SIGNAL_HELD ? APPLICATION_HOLDS : 0});
}

Workload workload_of_source(Inquest *inquest, uint32_t source)
{
    Workload workload = {0};
    Evidence clues = {0};
    FOR_EACH_SUBJECT (subject, inquest) {
        for (Signal signal = 0; subject->span.source == source && signal < (Signal)COMPARED_SIGNALS;
             signal++) {
            clues.count = 0;
            select_settled(&clues, inquest, subject, signal, NULL);
            weighing_add(&workload.functions[signal], inquest, &clues, false);
            if (signal != SIGNAL_RUNNING)
                continue;
            weighing_add(&workload.sites, inquest, &clues, true);
            workload.seconds += seconds_of(subject->settled_ms);
            workload.requests +=
                evidence_weight_in(&subject->samples[SIGNAL_REQUESTS], subject->settled_ms);
        }
    }
    free(clues.items);
    return workload;
}

void workload_release(Workload *workload)
{
    for (size_t i = 0; i < COMPARED_SIGNALS; i++)
        weighing_release(&workload->functions[i]);
    weighing_release(&workload->sites);
}

static double clues_behind(Weight one)
{
    return one.squares > 0 ? one.weight * one.weight / one.squares : 0;
}

/* How many times the others' work `own` did: what most functions say, or else the requests. */
static double load_ratio(const Workload *own, const Workload *others)
{
    enum { STEPS = 1000 };
    VEC(SortItem) votes = {0};
    double all = 0, below = 0,
           ratio = own->requests > 0 && others->requests > 0 ? own->requests / others->requests
                                                             : own->seconds / others->seconds;
    for (size_t i = 0; i < others->sites.all.count; i++) {
        Weight theirs = others->sites.all.items[i], ours = weighing_of(&own->sites, theirs.id);
        size_t say = (size_t)(STEPS * sqrt(LESSER(clues_behind(theirs), clues_behind(ours))));
        if (clues_behind(theirs) >= FEWEST_SITE_CLUES && say) {
            VEC_PUSH(&votes, (SortItem){(int64_t)(STEPS * log(ours.weight / theirs.weight)), say});
            all += (double)say;
        }
    }
    sort_by_key(votes.items, NULL, votes.count);
    for (size_t i = 0; votes.count >= FEWEST_SITES && 2 * below < all; i++) {
        below += (double)votes.items[i].index;
        ratio = exp((double)votes.items[i].key / STEPS);
    }
    free(votes.items);
    return ratio;
}

typedef struct {
    Signal signal;
    FunctionId function;
    double excess, share;
} Difference;

static Difference largest_difference(Signal signal, DifferenceRule rule, const Workload *own,
                                     const Workload *others, double load)
{
    const Weighing *all = &own->functions[signal];
    Difference largest = {signal, NO_ID};
    for (const Weight *ours = all->all.items; ours && ours < all->all.items + all->all.count;
         ours++) {
        Weight theirs = weighing_of(&others->functions[signal], ours->id);
        double excess = ours->weight - load * theirs.weight, share = excess / all->total;
        if (excess > largest.excess && share >= rule.least_share * SIGNALS[signal].strictness &&
            ours->weight >= rule.least_ratio * load * theirs.weight &&
            excess >= SIGNALS[signal].least_excess * own->seconds &&
            excess >= LEAST_DEVIATIONS * sqrt(ours->squares + load * load * theirs.squares))
            largest = (Difference){signal, (FunctionId)ours->id, excess, share};
    }
    return largest;
}

static Evidence gather(Inquest *inquest, const bool *sources, Signal signal,
                       const FunctionId *function)
{
    Evidence clues = {0};
    FOR_EACH_SUBJECT (subject, inquest)
        if (sources[subject->span.source])
            select_settled(&clues, inquest, subject, signal, function);
    return clues;
}

/* Its moments tell whether all of it came from one incident. */
static void cover_subject(Finding *finding, Inquest *inquest, const Subject *subject,
                          Difference difference)
{
    Evidence clues = {0};
    select_settled(&clues, inquest, subject, difference.signal, &difference.function);
    finding_cover(finding, subject, subject->span.ms, 0);
    finding_add_moments(finding, subject, &clues);
    free(clues.items);
}

static void link_sources(Buffer *view, const char *key, const bool *sources, size_t count)
{
    buffer_printf(view, "&%s", key);
    const char *separator = "=";
    for (size_t i = 0; i < count; i++) {
        if (sources[i])
            buffer_printf(view, "%s%zu", separator, i);
        separator = sources[i] ? "," : separator;
    }
}

Finding *difference_find(Inquest *inquest, FindingKind kind, DifferenceRule rule,
                         const Workload *own, const bool *is_own, const Workload *others,
                         const bool *is_other, const char *whom, FindingList *found)
{
    if (own->seconds <= 0 || others->seconds <= 0)
        return NULL;
    const Dataset *dataset = inquest->dataset;
    double load = load_ratio(own, others), harm = 0;
    double busy = own->functions[SIGNAL_RUNNING].total + own->functions[SIGNAL_HELD].total;
    Difference worst = {.function = NO_ID};
    for (Signal signal = 0; signal < (Signal)COMPARED_SIGNALS; signal++) {
        /* Nothing at all is a matter of the recorder's settings. */
        if (signal != SIGNAL_HELD && others->functions[signal].total <= 0)
            continue;
        Difference one = largest_difference(signal, rule, own, others, load);
        double cost = signal <= SIGNAL_HELD
                          ? one.excess
                          : SIDE_EFFECT_COST * one.share * own->functions[SIGNAL_RUNNING].total;
        if (one.function != NO_ID && (worst.function == NO_ID || cost > harm)) {
            worst = one;
            harm = GREATER(cost, busy / 1000);
        }
    }
    if (worst.function == NO_ID)
        return NULL;
    Finding *finding = finding_add(found, kind, inquest->tables[worst.signal]);
    FOR_EACH_SUBJECT (subject, inquest)
        if (is_own[subject->span.source])
            cover_subject(finding, inquest, subject, worst);
    Evidence ours = gather(inquest, is_own, worst.signal, &worst.function),
             theirs = gather(inquest, is_other, worst.signal, NULL);
    finding->suspects = blame(inquest, &ours, &theirs, load);
    suspects_append(&finding->suspects, &(Suspects){{worst.function}, 1}, 1);
    finding->harm = harm;
    Criteria there = {.function = finding->suspects.functions};
    double own_weight = weigh_clues(inquest, &ours, there),
           other_weight = weigh_clues(inquest, &theirs, there),
           other_total = others->functions[worst.signal].total;
    phrase(&finding->what, dataset, "{function} {string} than in {string}",
           finding_culprit(finding), SIGNALS[worst.signal].what, whom);
    buffer_string(&finding->details, "That is ");
    phrase(&finding->details, dataset, SIGNALS[worst.signal].slot, own_weight / own->seconds);
    phrase(&finding->details, dataset, " {string} against ", SIGNALS[worst.signal].unit);
    phrase(&finding->details, dataset, SIGNALS[worst.signal].slot, other_weight / others->seconds);
    phrase(&finding->details, dataset,
           ", and {share} of all against {share}, at {level} times the load. ",
           own_weight / own->functions[worst.signal].total,
           other_total > 0 ? other_weight / other_total : 0, load * others->seconds / own->seconds);
    link_sources(&finding->view, "base-sources", is_other, dataset->sources.count);
    free(ours.items);
    free(theirs.items);
    return finding;
}
