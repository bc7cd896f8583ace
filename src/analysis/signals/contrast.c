#include "analysis/signals/contrast.h"

#include "base/sort.h"

/* A suspect accounts for this much of the largest excess, and is nearly as pure as the purest. */
#define LEAST_SHARE 0.4
#define LEAST_PURITY 0.75
#define EQUAL_PURITY 0.05
enum { USUAL_STACK_BUDGET = 6000 };

typedef struct {
    double usual, weight, weighted_depth;
    size_t last_visit;
} Tally;

struct Contrast {
    const Dataset *dataset;
    Code *code;
    const bool *threads;
    Tally *tallies; /* by function */
    VEC(FunctionId) touched, usual;
    size_t visits;
};

static void add_stack(Contrast *c, uint32_t id, double weight)
{
    Stack above = code_completion(c->code, id), stack = c->dataset->stacks.items[id];
    c->visits++;
    for (uint32_t depth = 0; depth < above.depth + stack.depth; depth++) {
        FrameId frame =
            depth < above.depth ? above.frames[depth] : stack.frames[depth - above.depth];
        FunctionId function = c->dataset->frames.items[frame].function;
        Tally *tally = &c->tallies[function];
        if (tally->last_visit == c->visits)
            continue;
        if (tally->weight == 0)
            VEC_PUSH(&c->touched, function);
        tally->last_visit = c->visits;
        tally->weight += weight;
        tally->weighted_depth += weight * depth;
    }
}

/* Takes a stack at every so much weight, so that no heavy row is missed. */
static void add_clues(Contrast *c, const Clue *clues, size_t count, size_t budget)
{
    for (size_t i = 0; i < c->touched.count; i++)
        c->tallies[c->touched.items[i]].weight = c->tallies[c->touched.items[i]].weighted_depth = 0;
    c->touched.count = 0;
    double total = 0, pending = 0;
    for (size_t i = 0; i < count; i++)
        total += clues[i].weight;
    for (size_t i = 0; i < count; i++) {
        if (c->threads && !c->threads[clues[i].thread])
            continue;
        pending += clues[i].weight;
        if (pending > 0 && (count <= budget || pending >= total / (double)budget)) {
            add_stack(c, clues[i].stack, pending);
            pending = 0;
        }
    }
}

Contrast *contrast_new(const Dataset *dataset, Code *code, const bool *threads)
{
    Contrast *c = NEW(Contrast);
    *c = (Contrast){dataset, code, threads, NEW_ARRAY(Tally, dataset->functions.count)};
    return c;
}

void contrast_set_usual(Contrast *c, const Evidence *usual, double length)
{
    for (; c->usual.count; c->usual.count--)
        c->tallies[c->usual.items[c->usual.count - 1]].usual = 0;
    add_clues(c, usual->items, usual->count, USUAL_STACK_BUDGET);
    for (size_t i = 0; i < c->touched.count; i++) {
        c->tallies[c->touched.items[i]].usual = c->tallies[c->touched.items[i]].weight / length;
        VEC_PUSH(&c->usual, c->touched.items[i]);
    }
}

void contrast_free(Contrast *contrast)
{
    if (!contrast)
        return;
    free(contrast->tallies);
    free(contrast->touched.items);
    free(contrast->usual.items);
    free(contrast);
}

/* The first two parts of the package, which tell one maker's code from another's. */
static Text maker_of(Function function)
{
    size_t end = 0;
    for (size_t i = 0, parts = 0; i < function.owner.size && parts < 2; i++) {
        if (function.owner.data[i] == '/') {
            end = i;
            parts++;
        }
    }
    return text_slice(function.owner, 0, end);
}

typedef struct {
    FunctionId function;
    int familiarity;
    double excess, purity, depth;
    bool is_purest, is_by_first_maker;
} Candidate;

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = a->familiarity != b->familiarity ? ORDER(b->familiarity, a->familiarity)
                                                 : ORDER(b->is_purest, a->is_purest);
    order = order ? order : ORDER(b->is_by_first_maker, a->is_by_first_maker);
    order = order ? order : ORDER(b->depth, a->depth);
    return order ? order : ORDER(a->function, b->function);
}

/* Unusual work starts in the application and goes on in libraries, so the best name is the deepest
 * that shares a maker with the outermost. The candidates are sorted. */
static void prefer_first_maker(const Dataset *dataset, Candidate *candidates, size_t count)
{
    size_t end = 0;
    while (end < count && candidates[end].is_purest &&
           candidates[end].familiarity == candidates->familiarity)
        end++;
    for (size_t i = 0; end && i < count; i++)
        candidates[i].is_by_first_maker =
            text_equal(maker_of(dataset->functions.items[candidates[i].function]),
                       maker_of(dataset->functions.items[candidates[end - 1].function]));
}

Suspects contrast_suspects(Contrast *c, const Clue *clues, size_t count, double length,
                           size_t budget)
{
    add_clues(c, clues, count, budget);
    VEC(Candidate) candidates = {0};
    double most = 0, purest = 0, purest_alike[CODE_RANK_COUNT] = {0};
    for (size_t i = 0; i < c->touched.count; i++) {
        const Tally *tally = &c->tallies[c->touched.items[i]];
        most = GREATER(most, tally->weight - tally->usual * length);
    }
    for (size_t i = 0; i < c->touched.count; i++) {
        FunctionId function = c->touched.items[i];
        const Tally *tally = &c->tallies[function];
        double excess = tally->weight - tally->usual * length;
        int known = excess > LEAST_SHARE * most ? (int)code_rank(c->code, function) : CODE_GLUE;
        if (!known)
            continue;
        Candidate candidate = {function, known, excess, excess / tally->weight,
                               tally->weighted_depth / tally->weight};
        VEC_PUSH(&candidates, candidate);
        purest = GREATER(purest, candidate.purity);
        purest_alike[known] = GREATER(purest_alike[known], candidate.purity);
    }
    for (size_t i = 0; i < candidates.count; i++)
        candidates.items[i].is_purest =
            candidates.items[i].purity >=
            purest_alike[candidates.items[i].familiarity] - EQUAL_PURITY;
    VEC_SORT(&candidates, compare_candidates);
    prefer_first_maker(c->dataset, candidates.items, candidates.count);
    VEC_SORT(&candidates, compare_candidates);
    Suspects suspects = {.count = 0};
    for (size_t i = 0; i < candidates.count && suspects.count < SUSPECT_LIMIT; i++) {
        const Candidate *candidate = &candidates.items[i];
        if (candidate->purity < LEAST_PURITY * purest)
            continue;
        if (!suspects.count)
            suspects = (Suspects){.excess = candidate->excess, .purity = candidate->purity};
        suspects.functions[suspects.count++] = candidate->function;
    }
    free(candidates.items);
    return suspects;
}

bool stack_has_function(const Dataset *dataset, uint32_t stack, FunctionId function)
{
    Stack frames = dataset->stacks.items[stack];
    for (uint32_t i = 0; i < frames.depth; i++)
        if (dataset->frames.items[frames.frames[i]].function == function)
            return true;
    return false;
}
