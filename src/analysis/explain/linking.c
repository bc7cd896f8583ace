#include "analysis/explain/linking.h"

#include "analysis/explain/kinds.h"
#include "base/sort.h"

enum { FINDING_LIMIT = 6, LINKED_LIMIT = 400, LEAD_MS = 500, LONGEST_RECOVERY_MS = 10000 };
#define LEAST_SHARE_OF_BEST 0.08
#define LEAST_OVERLAP 0.5
/* What has a sure cause goes before what could have any. */
#define STATED_WEIGHT 3
#define DIFFUSE_WEIGHT 0.3

/* Of the effect's time, the share in the cause's or in the rush that follows. */
static double overlap(const Finding *cause, const Finding *effect)
{
    const Stretch *times =
                      effect->moments.count ? effect->moments.items : effect->occurrences.items,
                  *causes = cause->occurrences.items;
    size_t count = effect->moments.count ? effect->moments.count : effect->occurrences.count,
           next = 0;
    double all = 0, shared = 0;
    for (const Stretch *time = times; time < times + count; time++) {
        all += (double)range_length(time->ms);
        for (int64_t counted = time->ms.from; next < cause->occurrences.count; next++) {
            Stretch reach = causes[next];
            reach.ms = (TimeRange){GREATER(reach.ms.from - LEAD_MS, counted),
                                   reach.ms.to +
                                       CLAMP(range_length(reach.ms), LEAD_MS, LONGEST_RECOVERY_MS)};
            if (reach.source == time->source) {
                shared += (double)range_length(range_overlap(reach.ms, time->ms));
                counted = GREATER(counted, reach.ms.to);
            }
            if (reach.source > time->source ||
                (reach.source == time->source && reach.ms.to > time->ms.to))
                break;
        }
    }
    return all > 0 ? shared / all : 0;
}

static bool share_culprit(const Finding *a, const Finding *b)
{
    return a->suspects.count && b->suspects.count &&
           (suspects_have(&a->suspects, finding_culprit(b), 2) ||
            suspects_have(&b->suspects, finding_culprit(a), 2));
}

static bool explains(const Finding *cause, const Finding *effect)
{
    const FindingTraits *traits = &FINDING_TRAITS[cause->kind];
    FindingKinds kinds = traits->explains | (effect->is_diffuse ? traits->explains_if_diffuse : 0);
    /* One beat of what comes back is no change. */
    bool is_beat = cause->course == COURSE_SPIKE && cause->occurrences.count > 1 &&
                   effect->course == COURSE_PASSING &&
                   (effect->kind == FINDING_SHIFT || effect->kind == cause->kind);
    /* Victims that queue in one source only make it differ from the others. */
    bool is_incident =
        (cause->kind == FINDING_POOL_EXHAUSTION || cause->kind == FINDING_LOCK_CONTENTION) &&
        cause->course != COURSE_STEADY &&
        (effect->kind == FINDING_OUTLIER_SOURCE || effect->kind == FINDING_REGRESSION);
    bool is_related = is_incident || kinds & FINDING_BIT(effect->kind) || is_beat ||
                      (cause->kind <= effect->kind && share_culprit(cause, effect));
    /* What is there throughout overlaps everything, so a trouble with code of its own stands apart.
     */
    bool is_chance = cause->course == COURSE_STEADY && effect->course != COURSE_STEADY &&
                     cause->kind >= FINDING_POOL_EXHAUSTION && effect->suspects.count &&
                     !effect->is_diffuse && !share_culprit(cause, effect) &&
                     effect->kind != FINDING_SLOW_REQUESTS;
    /* A machine is often full, so that explains only what begins and ends with it. */
    is_chance |= cause->kind == FINDING_CPU_STARVATION && overlap(effect, cause) < LEAST_OVERLAP;
    return is_related && !is_chance && overlap(cause, effect) >= LEAST_OVERLAP;
}

static bool are_alike(const Finding *a, const Finding *b)
{
    return a->kind == b->kind && finding_culprit(a) == finding_culprit(b);
}

static int compare_times(const void *left, const void *right)
{
    return span_compare(left, right);
}

static void join_times(Finding *finding, const Finding *other)
{
    Finding all = {0};
    const Finding *const both[] = {finding, other};
    for (size_t k = 0; k < LENGTH(both); k++)
        for (size_t i = 0; i < both[k]->occurrences.count; i++)
            VEC_PUSH(&all.occurrences, both[k]->occurrences.items[i]);
    VEC_SORT(&all.occurrences, compare_times);
    finding->occurrences.count = 0;
    for (size_t i = 0; i < all.occurrences.count; i++)
        finding_add_occurrence(finding, all.occurrences.items[i], 0);
    finding->course = GREATER(finding->course, other->course);
    finding_release(&all);
}

static int compare_by_cause(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int order = a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(b->harm, a->harm);
    order = order ? order : span_compare(a->occurrences.items, b->occurrences.items);
    return order ? order : text_compare(buffer_as_text(&a->what), buffer_as_text(&b->what));
}

static int compare_by_harm(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    return a->harm != b->harm ? ORDER(b->harm, a->harm) : compare_by_cause(a, b);
}

/* Those whose harm is below 0 go too. */
static void keep_worst(FindingList *findings, size_t limit)
{
    VEC_SORT(findings, compare_by_harm);
    while (findings->count &&
           (findings->count > limit || findings->items[findings->count - 1].harm < 0))
        finding_withdraw(findings);
}

static void take_in(Finding *cause, Finding *effect)
{
    cause->effects |= finding_kinds(effect) & ~FINDING_BIT(cause->kind);
    cause->harm =
        GREATER(cause->harm, effect->harm) + SIDE_EFFECT_COST * LESSER(cause->harm, effect->harm);
    effect->harm = -1;
}

/* A lack of CPU that nothing follows from goes after a lasting trouble in the application's code.
 */
static void rank_starvation_lower(FindingList *findings)
{
    double most = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *own = &findings->items[i];
        if (own->course != COURSE_SPIKE && own->suspects.count && !own->is_diffuse)
            most = GREATER(most, own->harm);
    }
    for (size_t i = 0; most > 0 && i < findings->count; i++)
        if (findings->items[i].kind == FINDING_CPU_STARVATION && !findings->items[i].effects)
            findings->items[i].harm = LESSER(findings->items[i].harm, most / 2);
}

void findings_link(FindingList *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        finding->harm *= FINDING_BIT(finding->kind) & STATED_KINDS ? STATED_WEIGHT : 1;
        finding->harm *= finding->is_diffuse && finding->suspects.count ? DIFFUSE_WEIGHT : 1;
    }
    keep_worst(findings, LINKED_LIMIT);
    VEC_SORT(findings, compare_by_cause);
    Finding *all = findings->items, *end = findings->count ? all + findings->count : all;
    /* A spike with a rhythm stays apart from the strays that look like it. */
    for (Finding *one = all; one < end; one++) {
        for (Finding *other = one + 1; one->harm >= 0 && other < end && other->kind == one->kind;
             other++) {
            if (other->harm < 0 || !are_alike(one, other) || one->course == COURSE_SPIKE ||
                other->course == COURSE_SPIKE)
                continue;
            join_times(one, other);
            one->harm += other->harm;
            other->harm = -1;
        }
    }
    /* One that has been taken in passes its own effects on. */
    Finding **taker = NEW_ARRAY(Finding *, findings->count);
    for (Finding *cause = all; cause < end; cause++) {
        Finding *root = cause;
        while (taker[root - all])
            root = taker[root - all];
        for (Finding *effect = all; root->harm >= 0 && effect < end; effect++)
            if (effect != root && effect->harm >= 0 && explains(cause, effect))
                take_in(taker[effect - all] = root, effect);
    }
    free((void *)taker);
    rank_starvation_lower(findings);
    keep_worst(findings, SIZE_MAX);
}

void findings_keep_few(FindingList *findings, FindingKinds sought)
{
    Finding *all = findings->items;
    size_t kept = 0, first_sought = 0;
    while (kept < LESSER(findings->count, FINDING_LIMIT) &&
           all[kept].harm >= LEAST_SHARE_OF_BEST * all->harm)
        kept++;
    while (first_sought < findings->count && !(finding_kinds(&all[first_sought]) & sought))
        first_sought++;
    if (first_sought >= kept && first_sought < findings->count) {
        Finding displaced = all[kept];
        all[kept++] = all[first_sought];
        all[first_sought] = displaced;
    }
    while (findings->count > kept)
        finding_withdraw(findings);
}

void findings_drop_shared(FindingList *findings, const FindingList *others)
{
    for (size_t i = 0; i < findings->count; i++)
        for (size_t k = 0; k < others->count; k++)
            if (are_alike(&findings->items[i], &others->items[k]) &&
                2 * others->items[k].harm > findings->items[i].harm)
                findings->items[i].harm = -1;
    keep_worst(findings, SIZE_MAX);
}
