#include "formats/perf/overlap.h"

#include "base/sort.h"

enum {
    /* Unrelated samples fall on one thread and microsecond now and then, but not this many... */
    BEYOND_CHANCE = 8,
    /* ...and not one in so many. */
    SUSPICIOUS_ONE_IN = 4,
    /* An export that was cut short, or is of some CPUs only, agrees in part. */
    AGREEING_PERCENT = 90,
    /* With so many samples and hardly any together, comparing the rest is a waste. */
    SAMPLES_TO_GIVE_UP = 4096,
    HOPELESS_ONE_IN = 32,
    /* More than a machine has CPUs; keeps the search linear in a file with a single time. */
    SIMULTANEOUS_LIMIT = 1024
};

void perf_export_finish(PerfExport *export)
{
    size_t count = export->samples.count;
    const PerfSample *samples = export->samples.items;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        is_sorted &= !i || samples[i - 1].time_us <= samples[i].time_us;
        if (key_map_get(&export->tids, samples[i].tid) == NO_ID)
            key_map_put(&export->tids, samples[i].tid, 1);
    }
    if (is_sorted)
        return;
    SortItem *order = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortItem){samples[i].time_us, i};
    sort_by_key(order, NULL, count);
    PerfSample *sorted = NEW_ARRAY(PerfSample, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = samples[order[i].index];
    free(order);
    free(export->samples.items);
    export->samples.items = sorted;
    export->samples.capacity = count;
}

void perf_export_release(PerfExport *export)
{
    free(export->samples.items);
    free(export->tids.slots);
    *export = (PerfExport){0};
}

static size_t first_from(const PerfExport *export, int64_t time_us)
{
    size_t at;
    BISECT(at, export->samples.count, export->samples.items[at].time_us < time_us);
    return at;
}

typedef struct {
    const PerfExport *a;
    PerfStackTest stacks;
    bool *is_taken;        /* each of a's samples stands for one of b's at most */
    size_t next;           /* a's first sample that is neither taken nor past */
    size_t in_a, in_b;     /* samples so far of the threads that both have */
    size_t together;       /* b's samples whose thread, event and time one of a's has */
    VEC(uint32_t) repeats; /* the numbers of those that are the same in all else too */
} Comparison;

static bool may_be_equal(uint32_t a, uint32_t b)
{
    return a == b || !a || !b;
}

static void look_for(Comparison *c, const PerfSample *wanted)
{
    const PerfSample *samples = c->a->samples.items;
    size_t end = LESSER(c->a->samples.count, c->next + SIMULTANEOUS_LIMIT);
    bool is_together = false;
    for (size_t i = c->next; i < end && samples[i].time_us == wanted->time_us; i++) {
        const PerfSample *sample = &samples[i];
        if (c->is_taken[i] || sample->tid != wanted->tid ||
            !may_be_equal(sample->event, wanted->event))
            continue;
        is_together = true;
        if (may_be_equal(sample->pid, wanted->pid) &&
            may_be_equal(sample->period, wanted->period) &&
            (sample->stack == wanted->stack ||
             c->stacks.are_alike(c->stacks.context, sample->stack, wanted->stack))) {
            c->is_taken[i] = true;
            VEC_PUSH(&c->repeats, wanted->number);
            break;
        }
    }
    c->together += is_together;
}

static void pass_before(Comparison *c, const PerfExport *b, int64_t time_us)
{
    const PerfSample *samples = c->a->samples.items;
    for (; c->next < c->a->samples.count &&
           (c->is_taken[c->next] || samples[c->next].time_us < time_us);
         c->next++)
        c->in_a += key_map_get(&b->tids, samples[c->next].tid) != NO_ID;
}

static bool is_hopeless(const Comparison *c)
{
    size_t fewer = LESSER(c->in_a, c->in_b);
    return fewer >= SAMPLES_TO_GIVE_UP && c->together * HOPELESS_ONE_IN < fewer;
}

static PerfRelation judge(const Comparison *c)
{
    size_t same = c->repeats.count, fewer = LESSER(c->in_a, c->in_b);
    if ((same && same == c->in_a && same == c->in_b) ||
        (same >= BEYOND_CHANCE && 100 * same >= AGREEING_PERCENT * fewer))
        return PERF_SAME_CAPTURE;
    return c->together >= BEYOND_CHANCE && c->together * SUSPICIOUS_ONE_IN >= fewer
               ? PERF_SUSPICIOUS
               : PERF_UNRELATED;
}

PerfRelation perf_overlap_find(const PerfExport *a, const PerfExport *b, PerfStackTest stacks,
                               bool *is_repeat)
{
    if (!a->samples.count || !b->samples.count)
        return PERF_UNRELATED;
    int64_t first_us = GREATER(a->samples.items[0].time_us, b->samples.items[0].time_us),
            end_us = 1 + LESSER(a->samples.items[a->samples.count - 1].time_us,
                                b->samples.items[b->samples.count - 1].time_us);
    Comparison c = {a, stacks, NEW_ARRAY(bool, a->samples.count), first_from(a, first_us)};
    for (size_t i = first_from(b, first_us), end = first_from(b, end_us);
         i < end && !is_hopeless(&c); i++) {
        const PerfSample *sample = &b->samples.items[i];
        if (key_map_get(&a->tids, sample->tid) == NO_ID)
            continue;
        c.in_b++;
        pass_before(&c, b, sample->time_us);
        look_for(&c, sample);
    }
    if (!is_hopeless(&c))
        pass_before(&c, b, end_us);
    PerfRelation relation = judge(&c);
    for (size_t i = 0; relation == PERF_SAME_CAPTURE && i < c.repeats.count; i++)
        is_repeat[c.repeats.items[i]] = true;
    free(c.is_taken);
    free(c.repeats.items);
    return relation;
}
