#include "analysis/signals/scene.h"

#include "analysis/signals/plateaus.h"

/* A shorter rest says nothing of what is usual. */
#define SHORTEST_REST_S 2.0
#define SAME_MIX_RATIO 2.5
enum { STEADY_SLACK_MS = 1500 };

Scene scene_make(Inquest *inquest, const Subject *subject, const Finding *finding)
{
    Scene scene = {inquest, subject};
    TimeRange rest = subject->settled_ms;
    for (size_t i = 0; i <= finding->occurrences.count; i++) {
        Stretch time = i < finding->occurrences.count
                           ? finding->occurrences.items[i]
                           : (Stretch){subject->span.source, {rest.to, rest.to}};
        if (time.source != subject->span.source)
            continue;
        Stretch before = {time.source, range_overlap(rest, (TimeRange){rest.from, time.ms.from})};
        if (range_length(before.ms))
            VEC_PUSH(&scene.rest, before);
        scene.rest_seconds += seconds_of(before.ms);
        rest.from = GREATER(rest.from, time.ms.to);
        time.ms = range_overlap(time.ms, finding->course == COURSE_STEADY ? subject->settled_ms
                                                                          : subject->span.ms);
        if (range_length(time.ms))
            VEC_PUSH(&scene.times, time);
        scene.seconds += seconds_of(time.ms);
    }
    if (scene.rest_seconds < SHORTEST_REST_S)
        scene.rest_seconds = (double)(scene.rest.count = 0);
    return scene;
}

void scene_release(Scene *scene)
{
    free(scene->times.items);
    free(scene->rest.items);
}

static Criteria within(Criteria criteria, const Stretch *times, size_t count)
{
    static const Stretch never = {0};
    criteria.times = count ? times : &never;
    criteria.time_count = count;
    return criteria;
}

Level scene_level(const Scene *s, Signal signal, Criteria criteria)
{
    const Evidence *all = &s->subject->samples[signal];
    double during = weigh_clues(s->inquest, all, within(criteria, s->times.items, s->times.count)),
           usual = weigh_clues(s->inquest, all, within(criteria, s->rest.items, s->rest.count));
    return (Level){during ? during / s->seconds : 0, usual ? usual / s->rest_seconds : 0};
}

void scene_select(Evidence *out, const Scene *s, Signal signal, Criteria criteria)
{
    select_clues(out, s->inquest, &s->subject->samples[signal],
                 within(criteria, s->times.items, s->times.count));
}

Suspects scene_blame(const Scene *s, Signal signal, Criteria criteria)
{
    Evidence during = {0}, usual = {0};
    scene_select(&during, s, signal, criteria);
    criteria.function = NULL;
    criteria.thread = NULL;
    select_clues(&usual, s->inquest, &s->subject->samples[signal],
                 within(criteria, s->rest.items, s->rest.count));
    Suspects suspects =
        blame(s->inquest, &during, &usual, usual.count ? s->seconds / s->rest_seconds : 0);
    free(during.items);
    free(usual.items);
    return suspects;
}

bool scene_has_same_mix(const Scene *scene, Signal signal, const FunctionId *function)
{
    Level own = scene_level(scene, signal, (Criteria){.function = function}),
          all = scene_level(scene, signal, (Criteria){0});
    return all.usual > 0 &&
           odds(own.during, all.during) < SAME_MIX_RATIO * odds(own.usual, all.usual);
}

void scene_phrase_usual(Buffer *out, const Scene *scene, const char *slot, double usual)
{
    if (!scene->rest.count)
        return;
    buffer_string(out, ", against ");
    phrase(out, scene->inquest->dataset, slot, usual);
    buffer_string(out, " at other times");
}

void finding_cover(Finding *finding, const Subject *subject, TimeRange ms, int64_t slack_ms)
{
    finding->course = COURSE_PASSING;
    if (lasts_to_end(subject, ms, slack_ms)) {
        bool is_steady = ms.from <= subject->settled_ms.from + STEADY_SLACK_MS + slack_ms;
        ms = (TimeRange){is_steady ? subject->span.ms.from : ms.from, subject->span.ms.to};
        finding->course = is_steady          ? COURSE_STEADY
                          : subject->is_last ? COURSE_ONGOING
                                             : COURSE_PASSING;
    }
    finding_add_occurrence(finding,
                           (Stretch){subject->span.source, range_overlap(ms, subject->span.ms)}, 0);
}

void finding_cover_all(Finding *finding, const Subject *subject, const TimeRanges *times)
{
    enum { SHORTEST_LASTING_MS = 5000 };
    if (times->count == 1 && range_length(*times->items) >= SHORTEST_LASTING_MS) {
        finding_cover(finding, subject, *times->items, 0);
        return;
    }
    for (size_t i = 0; i < times->count; i++)
        finding_add_occurrence(
            finding,
            (Stretch){subject->span.source, range_overlap(times->items[i], subject->span.ms)}, 0);
    finding_find_period(finding);
}

void finding_cover_growth(Finding *finding, const Inquest *inquest, const Subject *subject,
                          Growth growth)
{
    TimeRange ms = {growth.ms.from, growth.still_rises || growth.latest >= growth.last
                                        ? subject->span.ms.to
                                        : growth.ms.to};
    for (const Subject *own = subject_first_of_source(inquest, subject); own <= subject; own++)
        if (range_length(range_overlap(ms, own->span.ms)) ||
            (own == subject && !finding->occurrences.count))
            finding_cover(finding, own, ms, range_length(own->settled_ms) / 8);
    finding->may_be_older = growth.rises_at_first;
    finding->harm = SIDE_EFFECT_COST * seconds_of(growth.ms) * GREATER(subject->busy_threads, 1);
}

void finding_add_moments(Finding *finding, const Subject *subject, const Evidence *clues)
{
    TimeRanges times = times_of_clues(clues, 0);
    for (size_t i = 0; i < times.count; i++)
        VEC_PUSH(&finding->moments, (Stretch){subject->span.source, times.items[i]});
    free(times.items);
}

void finding_blame_allocation(Finding *finding, const Scene *scene)
{
    finding->suspects = scene_blame(scene, SIGNAL_ALLOCATED, (Criteria){0});
    if (!finding->suspects.count)
        return;
    const Dataset *dataset = scene->inquest->dataset;
    Level bytes =
        scene_level(scene, SIGNAL_ALLOCATED, (Criteria){.function = finding->suspects.functions});
    finding->profile = finding->suspects_profile = scene->inquest->tables[SIGNAL_ALLOCATED];
    phrase(&finding->what, dataset, ", while {function} allocates {bytes} a second",
           finding_culprit(finding), bytes.during);
}

void finding_tell_value(Finding *finding, Inquest *inquest, TableKind table, const char *field,
                        const char *sentence)
{
    Evidence rows = evidence_in(inquest->dataset, inquest->survey->profiles[table],
                                finding->occurrences.items, finding->occurrences.count);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i].weight = seconds_of(rows.items[i].ms);
    Text value = main_value(inquest, &rows, field);
    if (value.size)
        phrase(&finding->details, inquest->dataset, sentence, value);
    free(rows.items);
}
