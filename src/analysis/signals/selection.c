#include "analysis/signals/selection.h"

#include "base/sort.h"

enum { BLAME_BUDGET = 3000 };
#define SOLE_CALLER_SHARE 0.7

Hold hold_of(Inquest *inquest, const Clue *clue)
{
    Activity activity = activity_of(inquest, clue);
    MarkSet marks = marks_of_stack(&inquest->marks, clue->stack);
    if (activity == ACTIVITY_GC || activity == ACTIVITY_PINNED)
        return activity == ACTIVITY_GC ? HELD_BY_COLLECTOR : HELD_PINNED;
    if (activity == ACTIVITY_IO)
        return HELD_IN_OWN_CALL;
    if (marks & MARK_POOL)
        return HELD_FOR_POOL;
    if (activity == ACTIVITY_LOCK)
        return HELD_FOR_LOCK;
    return marks & MARK_TRANSFER ? HELD_IN_OWN_CALL
           : marks & MARK_QUEUE  ? HELD_FOR_POOL
           : marks & MARK_FUTURE ? HELD_FOR_RESULT
                                 : HELD_IN_OWN_CALL;
}

static bool meets(Inquest *inquest, const Clue *clue, const Criteria *c)
{
    if ((c->activities && !(c->activities & ACTIVITY_BIT(activity_of(inquest, clue)))) ||
        (c->thread && clue->thread != *c->thread) ||
        (c->pool && inquest->dataset->threads.items[clue->thread].pool != *c->pool) ||
        (c->holds && !(c->holds & hold_of(inquest, clue))))
        return false;
    MarkSet marks = c->any_marks | c->no_marks ? marks_of_stack(&inquest->marks, clue->stack) : 0;
    return (!c->any_marks || marks & c->any_marks) && !(marks & c->no_marks) &&
           (!c->function || chain_has(code_chain(inquest->code, clue->stack), *c->function));
}

static double visit_clues(Evidence *out, Inquest *inquest, const Evidence *from, Criteria c)
{
    const Stretch always = {0, {INT64_MIN, INT64_MAX}}, *times = c.times ? c.times : &always;
    size_t time_count = c.times ? c.time_count : 1;
    double total = 0;
    for (size_t i = 0; i < from->count; i++) {
        const Clue *clue = &from->items[i];
        size_t at;
        BISECT(at, time_count, times[at].ms.to <= clue->ms.from);
        for (; at < time_count && times[at].ms.from < clue->ms.to && meets(inquest, clue, &c);
             at++) {
            Clue part = *clue;
            part.span = (uint32_t)at;
            part.weight = clue_weight_in(clue, times[at].ms);
            part.ms = range_overlap(clue->ms, times[at].ms);
            total += part.weight;
            if (out)
                VEC_PUSH(out, part);
        }
    }
    return total;
}

void select_clues(Evidence *out, Inquest *inquest, const Evidence *from, Criteria criteria)
{
    visit_clues(out, inquest, from, criteria);
}

double weigh_clues(Inquest *inquest, const Evidence *from, Criteria criteria)
{
    return visit_clues(NULL, inquest, from, criteria);
}

void weighing_add(Weighing *weighing, Inquest *inquest, const Evidence *clues, bool only_sites)
{
    double total = weighing->total + evidence_weight(clues);
    for (size_t i = 0; i < clues->count; i++) {
        const Clue *clue = &clues->items[i];
        FunctionId site = code_site(inquest->code, clue->stack);
        const Chain *chain = code_chain(inquest->code, clue->stack);

        for (uint32_t k = 0; k < chain->count; k++)
            if (!only_sites || chain->functions[k] == site)
                weighing_put(weighing, chain->functions[k], clue->weight);
    }
    weighing->total = total;
}

static Weight take_heaviest(Weighing *weighing)
{
    Weight first = weighing_heaviest(weighing);
    weighing_release(weighing);
    return first;
}

FunctionId specific_site(Inquest *inquest, uint32_t stack)
{
    enum { FARTHEST = 3 };
    FunctionId site = code_site(inquest->code, stack);
    const Chain *chain = code_chain(inquest->code, stack);
    for (uint32_t k = 0;
         site != NO_ID && inquest->is_utility[site] && k < LESSER(chain->count, FARTHEST); k++)
        if (!inquest->is_utility[chain->functions[k]] &&
            code_rank(inquest->code, chain->functions[k]) == CODE_APPLICATION)
            return chain->functions[k];
    return site;
}

void suspects_add_neighbours(Suspects *suspects, Inquest *inquest, const Evidence *clues)
{
    const Clue *heaviest = NULL;
    for (const Clue *clue = clues->items; suspects->count && clue < clues->items + clues->count;
         clue++)
        if ((!heaviest || clue->weight > heaviest->weight) &&
            chain_has(code_chain(inquest->code, clue->stack), suspects->functions[0]))
            heaviest = clue;
    const Chain *chain = heaviest ? code_chain(inquest->code, heaviest->stack) : NULL;
    for (uint32_t k = 0; chain && k < chain->count; k++)
        suspects_append(suspects, &(Suspects){{chain->functions[k]}, 1}, 1);
}

Suspects leading_sites(Inquest *inquest, const Evidence *clues)
{
    Weighing sites = {0};
    for (size_t i = 0; i < clues->count; i++)
        if (code_site(inquest->code, clues->items[i].stack) != NO_ID)
            weighing_put(&sites, specific_site(inquest, clues->items[i].stack),
                         clues->items[i].weight);
    weighing_sort(&sites);
    Suspects leading = {.count = 0};
    for (size_t i = 0; i < LESSER(sites.all.count, SUSPECT_LIMIT); i++)
        if (10 * sites.all.items[i].weight >= sites.all.items->weight)
            leading.functions[leading.count++] = (FunctionId)sites.all.items[i].id;
    weighing_release(&sites);
    suspects_add_neighbours(&leading, inquest, clues);
    return leading;
}

const Label *clue_label(const Inquest *inquest, const Clue *clue, const Field *field)
{
    const Labels *labels = &inquest->dataset->labels;
    return field ? label_set_find(labels->sets.items[clue->labels],
                                  (uint32_t)(field - labels->fields.items))
                 : NULL;
}

Text clue_value(const Inquest *inquest, const Clue *clue, const Field *field)
{
    const Label *label = clue_label(inquest, clue, field);
    return label ? field->values.items[label->value] : text_of("");
}

Text main_value(const Inquest *inquest, const Evidence *clues, const char *name)
{
    const Labels *labels = &inquest->dataset->labels;
    const Field *field = labels_field_named(labels, text_of(name));
    Weighing values = {0};
    for (size_t i = 0; i < clues->count; i++) {
        const Label *label = clue_label(inquest, &clues->items[i], field);
        if (label)
            weighing_put(&values, label->value, clues->items[i].weight);
    }
    uint32_t value = (uint32_t)take_heaviest(&values).id;
    return field && value != NO_ID ? field->values.items[value] : text_of("");
}

void suspects_put_first(Suspects *suspects, FunctionId function)
{
    Suspects rest = *suspects;
    suspects->functions[0] = function;
    suspects->count = 1;
    suspects_append(suspects, &rest, SUSPECT_LIMIT);
}

void suspects_pass_over_utility(Suspects *suspects, Inquest *inquest, const Evidence *clues)
{
    if (!suspects->count || !inquest->is_utility[suspects->functions[0]])
        return;
    Weighing sites = {0};
    double total = 0;
    for (size_t i = 0; i < clues->count; i++) {
        const Chain *chain = code_chain(inquest->code, clues->items[i].stack);
        uint32_t k = 0;
        while (k < chain->count && chain->functions[k] != suspects->functions[0])
            k++;
        total += k < chain->count ? clues->items[i].weight : 0;
        for (k++; k < chain->count && code_rank(inquest->code, chain->functions[k]) == CODE_HELPER;)
            k++;
        if (k < chain->count)
            weighing_put(&sites, chain->functions[k], clues->items[i].weight);
    }
    Weight caller = take_heaviest(&sites);
    if (caller.weight >= SOLE_CALLER_SHARE * total &&
        suspects_have(suspects, (FunctionId)caller.id, SUSPECT_LIMIT))
        suspects_put_first(suspects, (FunctionId)caller.id);
}

Suspects blame(Inquest *inquest, const Evidence *inside, const Evidence *usual, double scale)
{
    contrast_set_usual(inquest->contrast, usual ? usual : &(Evidence){0}, 1);
    Suspects suspects =
        contrast_suspects(inquest->contrast, inside->items, inside->count, scale, BLAME_BUDGET);
    suspects_pass_over_utility(&suspects, inquest, inside);
    return suspects;
}

void suspects_append(Suspects *suspects, const Suspects *more, size_t limit)
{
    for (size_t i = 0; i < more->count && limit && suspects->count < SUSPECT_LIMIT; i++) {
        if (suspects_have(suspects, more->functions[i], SUSPECT_LIMIT))
            continue;
        suspects->functions[suspects->count++] = more->functions[i];
        limit--;
    }
}

/* A thread of the pool with the most weight, and how many of that pool's the clues have. */
static uint32_t main_thread(const Inquest *inquest, const Evidence *clues, size_t *count)
{
    const Thread *threads = inquest->dataset->threads.items;
    Weighing pools = {0}, members = {0};
    for (size_t i = 0; i < clues->count; i++)
        weighing_put(&pools, threads[clues->items[i].thread].pool, clues->items[i].weight);
    uint32_t pool = (uint32_t)take_heaviest(&pools).id;
    for (size_t i = 0; i < clues->count; i++)
        if (threads[clues->items[i].thread].pool == pool)
            weighing_put(&members, clues->items[i].thread, clues->items[i].weight);
    *count = members.all.count;
    return (uint32_t)take_heaviest(&members).id;
}

bool phrase_threads(Buffer *out, const Inquest *inquest, const Evidence *clues)
{
    const Dataset *dataset = inquest->dataset;
    size_t count;
    uint32_t id = main_thread(inquest, clues, &count);
    const Thread *thread = id == NO_ID ? NULL : &dataset->threads.items[id];
    bool is_pool = thread && thread->name.size && count > 1;
    if (!is_pool)
        buffer_string(out, "threads");
    else
        phrase(out, dataset, "{count} {text} threads", (double)count,
               dataset->pools.items[thread->pool]);
    return is_pool;
}

PoolUse pool_use(Inquest *inquest, const Subject *subject, const Evidence *clues,
                 const Stretch *times, size_t time_count)
{
    const Thread *threads = inquest->dataset->threads.items;
    size_t count;
    uint32_t thread = main_thread(inquest, clues, &count);
    if (thread == NO_ID || !time_count)
        return (PoolUse){0};
    PoolUse use = {threads[thread].pool, inquest->pool_sizes[thread]};
    double seconds = 0;
    for (size_t i = 0; i < time_count; i++)
        seconds += seconds_of(times[i].ms);
    for (Signal signal = SIGNAL_RUNNING; signal <= SIGNAL_HELD; signal++)
        use.use += weigh_clues(inquest, &subject->samples[signal],
                               (Criteria){times, time_count, .pool = &use.pool}) /
                   (seconds * use.size);
    return use;
}
