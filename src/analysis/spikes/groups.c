#include "analysis/spikes/groups.h"

#include "analysis/signals/rhythm.h"
#include "analysis/spikes/explanation.h"
#include "base/sort.h"

enum { SPIKE_LIMIT = 6, GROUP_LIMIT = 200, STACK_BUDGET = 20000, SHORTEST_TOTAL_MS = 400 };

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

static void add_spike(Spikes *spikes, const Incidents *members, double period_ms)
{
    if (!members->count)
        return;
    Spike spike = {members->items->kind, members->items->profile, .period_ms = period_ms,
                   .lock_class = NO_ID};
    double total_ms = 0;
    for (const Incident *member = members->items; member < members->items + members->count;
         member++) {
        const Episode *episode = &member->episode;
        double ms = (double)range_length(episode->span.ms), bins = ms / (double)episode->bin_ms;
        /* A duration's level is a number of threads, whatever the bin. */
        double weight = evidence_measure(spike.profile)->spread == SPREAD_EVEN ? ms : 1000 * bins;
        VEC_PUSH(&spike.occurrences, episode->span);
        spike.impact += member->impact * (period_ms ? PERIODIC_WEIGHT : 1);
        spike.level += episode->level * weight;
        spike.usual += episode->usual * weight;
        total_ms += ms;
    }
    spike.level /= total_ms;
    spike.usual /= total_ms;
    if (total_ms >= SHORTEST_TOTAL_MS)
        VEC_PUSH(spikes, spike);
    else
        free(spike.occurrences.items);
}

/* Those that keep a period make one spike, and the others another. */
static void add_group(Spikes *spikes, const Incidents *members)
{
    Stretch *spans = incidents_spans(members->items, members->count);
    bool *keeps_period = NEW_ARRAY(bool, members->count);
    double period_ms = rhythm_find(spans, members->count, keeps_period);
    Incidents regular = {0}, others = {0};
    for (size_t i = 0; i < members->count; i++) {
        Incidents *part = period_ms && keeps_period[i] ? &regular : &others;
        VEC_PUSH(part, members->items[i]);
    }
    add_spike(spikes, &others, 0);
    add_spike(spikes, &regular, period_ms);
    free(others.items);
    free(regular.items);
    free(keeps_period);
    free(spans);
}

/* The incidents are of one kind and profile. */
static void group_alike(Spikes *spikes, Survey *survey, const Incident *incidents, size_t count)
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
        add_group(spikes, &groups.items[i].members);
        free(groups.items[i].members.items);
    }
    free(groups.items);
    free(evidence.items);
    free(spans);
}

static int compare_spikes(const void *left, const void *right)
{
    const Spike *a = left, *b = right;
    int order = a->impact != b->impact ? ORDER(b->impact, a->impact) : ORDER(a->kind, b->kind);
    return order ? order : span_compare(a->occurrences.items, b->occurrences.items);
}

Spikes spikes_find(Survey *survey)
{
    Spikes spikes = {0};
    Incidents incidents = incidents_find(survey);
    for (size_t first = 0, end = 0; first < incidents.count; first = end) {
        end = incidents_end_of_run(&incidents, first);
        group_alike(&spikes, survey, incidents.items + first, end - first);
    }
    VEC_SORT(&spikes, compare_spikes);
    while (spikes.count > SPIKE_LIMIT)
        free(spikes.items[--spikes.count].occurrences.items);
    for (size_t i = 0; i < spikes.count; i++)
        spike_explain(&spikes.items[i], survey);
    free(incidents.items);
    return spikes;
}
