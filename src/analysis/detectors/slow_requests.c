/* Some requests take far longer than others of their name, and do something that those do not. */
#include "analysis/detectors/detectors.h"

#include "model/latency.h"

enum { NAME_LIMIT = 20, FEWEST_SLOW = 8, FEWEST_CLUES = 5 };
/* Against the median. */
#define SLOW_RATIO 4
#define SLOW_MARGIN_S 0.015
#define LEAST_SLOW_SHARE 0.004
/* The added time, as a share of the time of the name's requests, and of all. */
#define LEAST_OWN_SHARE 0.1
#define LEAST_WHOLE_SHARE 0.03
/* The culprit's share of the slow requests' time, and of the others'. */
#define LEAST_SHARE_OF_SLOW 0.4
#define MOST_SHARE_OF_FAST 0.15

typedef struct {
    Inquest *inquest;
    const Subject *subject;
    const Field *names, *classes;
    double all_s;
} Search;

typedef struct {
    Evidence requests, work;
    double seconds;
} Cohort;

/* NO_ID outside of requests. */
static uint32_t name_of(const Search *s, const Clue *clue)
{
    const Label *label = clue_label(s->inquest, clue, s->names);
    return label && clue->ms.from >= s->subject->settled_ms.from &&
                   clue_label(s->inquest, clue, s->classes)
               ? label->value
               : NO_ID;
}

static unsigned class_of(const Search *s, const Clue *clue)
{
    uint64_t number = 0;
    Text digits = clue_value(s->inquest, clue, s->classes);
    for (size_t i = 0; i < digits.size; i++)
        number = 10 * number + (uint64_t)(digits.data[i] - '0');
    return (unsigned)LESSER(number, LATENCY_CLASS_COUNT - 1);
}

static double seconds_of_class(double place)
{
    return pow(10, place / CLASSES_PER_DECADE - 9);
}

static double median_s(const Search *s, uint32_t name)
{
    const Evidence *requests = &s->subject->samples[SIGNAL_REQUESTS];
    double counts[LATENCY_CLASS_COUNT] = {0}, total = 0;
    for (const Clue *clue = requests->items; clue < requests->items + requests->count; clue++) {
        double weight = name_of(s, clue) == name ? clue->weight : 0;
        counts[weight ? class_of(s, clue) : 0] += weight;
        total += weight;
    }
    unsigned middle = 0;
    for (double below = counts[0]; 2 * below < total;)
        below += counts[++middle];
    return seconds_of_class(middle + 0.5);
}

static void part_cohorts(const Search *s, uint32_t name, unsigned first_slow, Cohort *fast,
                         Cohort *slow)
{
    const Signal signals[] = {SIGNAL_REQUESTS, SIGNAL_RUNNING, SIGNAL_HELD};
    for (size_t k = 0; k < LENGTH(signals); k++) {
        const Evidence *sample = &s->subject->samples[signals[k]];
        for (const Clue *clue = sample->items; clue && clue < sample->items + sample->count;
             clue++) {
            if (name_of(s, clue) != name)
                continue;
            Cohort *cohort = class_of(s, clue) >= first_slow ? slow : fast;
            if (signals[k] == SIGNAL_REQUESTS) {
                VEC_PUSH(&cohort->requests, *clue);
                cohort->seconds += clue->weight * seconds_of_class(class_of(s, clue) + 0.5);
            } else if (activity_of(s->inquest, clue) != ACTIVITY_GC &&
                       !(marks_of_stack(&s->inquest->marks, clue->stack) & MARK_LOADS_CLASS)) {
                VEC_PUSH(&cohort->work, *clue);
            }
        }
    }
}

static void cover_requests(Finding *finding, const Subject *subject, const Evidence *requests)
{
    finding_add_moments(finding, subject, requests);
    size_t count = finding->moments.count;
    TimeRange hull = range_hull(finding->moments.items[0].ms, finding->moments.items[count - 1].ms);
    finding_cover(finding, subject, hull,
                  3 * range_length(hull) / (int64_t)GREATER(count, FEWEST_SLOW));
}

static void report(const Search *s, Text name, double least_s, const Cohort *fast,
                   const Cohort *slow, FindingList *found)
{
    Inquest *inquest = s->inquest;
    double slow_count = evidence_weight(&slow->requests),
           fast_count = evidence_weight(&fast->requests);
    double added_s = slow->seconds - slow_count * fast->seconds / fast_count;
    if (slow_count < GREATER(FEWEST_SLOW, LEAST_SLOW_SHARE * fast_count) ||
        slow->work.count < FEWEST_CLUES ||
        added_s < GREATER(LEAST_OWN_SHARE * (slow->seconds + fast->seconds),
                          LEAST_WHOLE_SHARE * s->all_s))
        return;
    Suspects suspects = blame(inquest, &slow->work, &fast->work, slow_count / fast_count);
    double slow_share = 0, fast_share = 1;
    for (size_t i = 0; i < suspects.count && fast_share > MOST_SHARE_OF_FAST; i++) {
        Criteria there = {.function = &suspects.functions[i]};
        slow_share = weigh_clues(inquest, &slow->work, there) / slow->seconds;
        fast_share = weigh_clues(inquest, &fast->work, there) / fast->seconds;
        suspects_put_first(&suspects, suspects.functions[i]);
    }
    if (slow_share < LEAST_SHARE_OF_SLOW || fast_share > MOST_SHARE_OF_FAST)
        return;
    Finding *finding = finding_add(found, FINDING_SLOW_REQUESTS,
                                   inquest->tables[SIGNAL_HELD] ? inquest->tables[SIGNAL_HELD]
                                                                : inquest->tables[SIGNAL_RUNNING]);
    cover_requests(finding, s->subject, &slow->requests);
    finding->suspects = suspects;
    finding->harm = added_s;
    phrase(&finding->what, inquest->dataset,
           "{level}% of the {text} requests take about {s} instead of {s}",
           100 * slow_count / (slow_count + fast_count), name, slow->seconds / slow_count,
           fast->seconds / fast_count);
    finding_name_culprit(finding, inquest->dataset, ", because of ");
    phrase(&finding->details, inquest->dataset,
           "The {count} slow ones spend {share} of their time there, and the others {share}. ",
           slow_count, slow_share, fast_share);
    Buffer where = {0};
    buffer_printf(&where, REQUEST_FIELD "=%.*s", TEXT_ARGS(name));
    link_append(&finding->view, "where", buffer_as_text(&where));
    buffer_printf(&finding->view, "&latency=%.3g,&base=fast", 1000 * least_s);
    free(where.data);
}

/* Findings with one culprit become one, which speaks of a single name. */
static void tell_of_other_names(FindingList *found, size_t first)
{
    for (size_t i = first; i < found->count; i++) {
        size_t others = 0;
        for (size_t k = first; k < found->count; k++)
            others +=
                k != i && finding_culprit(&found->items[k]) == finding_culprit(&found->items[i]);
        if (others)
            buffer_printf(&found->items[i].details,
                          "It slows requests of at least %zu other name%s too. ", others,
                          others > 1 ? "s" : "");
    }
}

void detect_slow_requests(Inquest *inquest, const Subject *subject, FindingList *found)
{
    const Labels *labels = &inquest->dataset->labels;
    Search s = {inquest, subject, labels_field_named(labels, text_of(REQUEST_FIELD)),
                labels_field_named(labels, text_of(LATENCY_FIELD))};
    const Evidence *requests = &subject->samples[SIGNAL_REQUESTS];
    Weighing names = {0};
    for (const Clue *clue = requests->items; clue && clue < requests->items + requests->count;
         clue++) {
        if (name_of(&s, clue) == NO_ID)
            continue;
        double seconds = clue->weight * seconds_of_class(class_of(&s, clue) + 0.5);
        weighing_put(&names, name_of(&s, clue), seconds);
        s.all_s += seconds;
    }
    weighing_sort(&names);
    size_t first = found->count;
    for (size_t i = 0; i < LESSER(names.all.count, NAME_LIMIT); i++) {
        uint32_t name = (uint32_t)names.all.items[i].id;
        double median = median_s(&s, name);
        unsigned first_slow =
            1 +
            latency_class_of((int64_t)(1e9 * GREATER(SLOW_RATIO * median, median + SLOW_MARGIN_S)));
        Cohort fast = {0}, slow = {0};
        part_cohorts(&s, name, first_slow, &fast, &slow);
        report(&s, s.names->values.items[name], seconds_of_class(first_slow), &fast, &slow, found);
        void *const blocks[] = {fast.requests.items, fast.work.items, slow.requests.items,
                                slow.work.items};
        for (size_t k = 0; k < LENGTH(blocks); k++)
            free(blocks[k]);
    }
    tell_of_other_names(found, first);
    weighing_release(&names);
}
