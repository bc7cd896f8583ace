#include "analysis/findings.h"

#include "analysis/explain/explanation.h"
#include "analysis/explain/wording.h"
#include "analysis/signals/rhythm.h"
#include "base/sort.h"

enum { FINDING_LIMIT = 6, GROUP_LIMIT = 200, STACK_BUDGET = 20000, SHORTEST_TOTAL_MS = 400 };
/* What comes back on a schedule has a cause that can be found, and will come again. */
#define PERIODIC_WEIGHT 3
#define LEAST_SHARE_OF_BEST 0.03

typedef struct {
    Suspects signature;
    Incidents members;
} Group;

/* What an incident looks like: its lock's class, or the functions behind it. Pauses look alike. */
static Suspects signature_of(Survey *survey, const Incident *incident, const Clue *clues,
                             size_t count, size_t budget)
{
    if (incident->kind == INCIDENT_LOCK && incident->profile->kind == PROFILE_LOCK)
        return (Suspects){{heaviest_leaf(survey->dataset, clues, count)}, 1};
    if (incident->kind != INCIDENT_LOCK && incident->kind <= INCIDENT_STALL)
        return (Suspects){.count = 0};
    return contrast_suspects(survey_contrast(survey, incident->profile), clues, count,
                             (double)range_length(incident->episode.span.ms), budget);
}

static bool look_alike(const Suspects *a, const Suspects *b)
{
    for (size_t i = 0; i < GREATER(a->count, b->count) && a->count && b->count; i++)
        if ((i < a->count && a->functions[i] == b->functions[0]) ||
            (i < b->count && b->functions[i] == a->functions[0]))
            return true;
    return !a->count && !b->count;
}

static double median_length(const Incidents *incidents)
{
    SortItem *lengths = NEW_ARRAY(SortItem, incidents->count);
    for (size_t i = 0; i < incidents->count; i++)
        lengths[i].key = range_length(incidents->items[i].episode.span.ms);
    sort_by_key(lengths, NULL, incidents->count);
    int64_t median = lengths[incidents->count / 2].key;
    free(lengths);
    return (double)median;
}

static void add_finding(Findings *findings, const Incidents *members, double period_ms)
{
    if (!members->count)
        return;
    Finding finding = {members->items->kind, members->items->profile, .period_ms = period_ms,
                       .length_ms = median_length(members), .lock_class = NO_ID};
    double total_ms = 0;
    for (const Incident *member = members->items; member < members->items + members->count;
         member++) {
        const Episode *episode = &member->episode;
        double ms = (double)range_length(episode->span.ms), bins = ms / (double)episode->bin_ms;
        /* A duration's level is a number of threads, whatever the bin. */
        double weight = evidence_measure(finding.profile)->spread == SPREAD_EVEN ? ms : 1000 * bins;
        VEC_PUSH(&finding.occurrences, episode->span);
        finding.impact += member->impact * (period_ms ? PERIODIC_WEIGHT : 1);
        finding.level += episode->level * weight;
        finding.usual += episode->usual * weight;
        finding.longest_ms = GREATER(finding.longest_ms, ms);
        total_ms += ms;
    }
    finding.level /= total_ms;
    finding.usual /= total_ms;
    if (total_ms >= SHORTEST_TOTAL_MS)
        VEC_PUSH(&findings->list, finding);
    else
        free(finding.occurrences.items);
}

/* Those that keep a period make one finding, and the others another. */
static void add_group(Findings *findings, const Incidents *members)
{
    Stretch *spans = incidents_spans(members->items, members->count);
    bool *keeps_period = NEW_ARRAY(bool, members->count);
    double period_ms = rhythm_find(spans, members->count, keeps_period);
    Incidents regular = {0}, others = {0};
    for (size_t i = 0; i < members->count; i++) {
        Incidents *part = period_ms && keeps_period[i] ? &regular : &others;
        VEC_PUSH(part, members->items[i]);
    }
    add_finding(findings, &others, 0);
    add_finding(findings, &regular, period_ms);
    free(others.items);
    free(regular.items);
    free(keeps_period);
    free(spans);
}

/* The incidents are of one kind and profile. */
static void group_alike(Findings *findings, Survey *survey, const Incident *incidents, size_t count)
{
    Stretch *spans = incidents_spans(incidents, count);
    bool has_signature = incidents->kind == INCIDENT_LOCK || incidents->kind > INCIDENT_STALL;
    Evidence evidence =
        evidence_in(survey->dataset, has_signature ? incidents->profile : NULL, spans, count);
    VEC(Group) groups = {0};
    for (size_t i = 0, first = 0, end = 0; i < count; i++, first = end) {
        while (end < evidence.count && evidence.items[end].span == i)
            end++;
        Suspects signature =
            signature_of(survey, &incidents[i], end > first ? evidence.items + first : NULL,
                         end - first, CLAMP(STACK_BUDGET / count, 12, 100));
        size_t group = 0;
        while (group < groups.count && !look_alike(&groups.items[group].signature, &signature))
            group++;
        if (group == groups.count && group < GROUP_LIMIT)
            VEC_PUSH(&groups, (Group){signature});
        if (group < groups.count)
            VEC_PUSH(&groups.items[group].members, incidents[i]);
    }
    for (size_t i = 0; i < groups.count; i++) {
        add_group(findings, &groups.items[i].members);
        free(groups.items[i].members.items);
    }
    free(groups.items);
    free(evidence.items);
    free(spans);
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int order = a->impact != b->impact ? ORDER(b->impact, a->impact) : ORDER(a->kind, b->kind);
    return order ? order : span_compare(a->occurrences.items, b->occurrences.items);
}

Findings findings_make(const Dataset *dataset, Workers *workers)
{
    Findings findings = {0};
    Survey survey = survey_make(dataset, workers);
    bool has_searched;
    Incidents incidents = incidents_find(&survey, &has_searched);
    for (size_t first = 0, end = 0; first < incidents.count; first = end) {
        end = incidents_end_of_run(&incidents, first);
        group_alike(&findings, &survey, incidents.items + first, end - first);
    }
    VEC_SORT(&findings.list, compare_findings);
    Finding *list = findings.list.items;
    while (findings.list.count > FINDING_LIMIT ||
           (findings.list.count &&
            list[findings.list.count - 1].impact < LEAST_SHARE_OF_BEST * list->impact))
        free(list[--findings.list.count].occurrences.items);
    for (size_t i = 0; i < findings.list.count; i++) {
        finding_explain(&list[i], &survey, &findings.storage);
        finding_word(&list[i], i, dataset, &findings.storage);
    }
    findings.verdict =
        findings.list.count ? ""
        : has_searched
            ? "No spike or stall stands out."
            : "There is too little here to look for spikes and stalls: that takes 6 s of samples.";
    free(incidents.items);
    survey_release(&survey);
    return findings;
}

void findings_release(Findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++)
        free(findings->list.items[i].occurrences.items);
    free(findings->list.items);
    arena_release(&findings->storage);
}

const char *finding_kind_name(IncidentKind kind)
{
    static const char *const names[INCIDENT_KIND_COUNT] = {
        "gc-pause",  "safepoint",        "lock-contention", "process-pause",  "stall",
        "cpu-spike", "allocation-spike", "io-wait",         "exception-spike"};
    return names[kind];
}
