#include "analysis/signals/contrast.h"

#include "base/sort.h"

/* A suspect accounts for this much of the largest excess, and is nearly as pure as the purest. */
#define LEAST_SHARE 0.4
#define LEAST_PURITY 0.75
#define EQUAL_PURITY 0.05
enum { MOST_FAMILIAR = 4, USUAL_STACK_BUDGET = 6000 };

typedef struct {
    double usual_per_ms, weight, weighted_depth;
    size_t last_visit;
} Tally;

struct Contrast {
    const Dataset *dataset;
    const bool *threads;
    Tally *tallies; /* by function */
    VEC(FunctionId) touched;
    size_t visits;
};

static void add_stack(Contrast *c, uint32_t id, double weight)
{
    Stack stack = c->dataset->stacks.items[id];
    c->visits++;
    for (uint32_t depth = 0; depth < stack.depth; depth++) {
        FunctionId function = c->dataset->frames.items[stack.frames[depth]].function;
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

Contrast *contrast_new(const Dataset *dataset, const Table *profile, const bool *threads)
{
    Contrast *c = NEW(Contrast);
    *c = (Contrast){dataset, threads, NEW_ARRAY(Tally, dataset->functions.count)};
    Evidence all = evidence_of_all(dataset, profile);
    add_clues(c, all.items, all.count, USUAL_STACK_BUDGET);
    double recorded_ms = (double)GREATER(dataset_recorded_ms(dataset), 1);
    for (size_t i = 0; i < c->touched.count; i++)
        c->tallies[c->touched.items[i]].usual_per_ms =
            c->tallies[c->touched.items[i]].weight / recorded_ms;
    free(all.items);
    return c;
}

void contrast_free(Contrast *contrast)
{
    if (!contrast)
        return;
    free(contrast->tallies);
    free(contrast->touched.items);
    free(contrast);
}

/* Higher for a name that a reader is more likely to know and be able to change. */
static int familiarity(Function function)
{
    static const char *const platform[] = {"java/",    "javax/", "jakarta/", "jdk/", "sun/",
                                           "com/sun/", "kotlin", "scala/",   NULL};
    static const char *const frameworks[] = {
        "org/springframework/", "org/apache/", "org/eclipse/", "org/quartz/", "org/hibernate/",
        "org/jboss/",           "io/netty/",   "io/vertx/",    "io/grpc/",    "com/google/",
        "com/fasterxml/",       "reactor/",    "akka/",        NULL};
    if (function.role > ROLE_NATIVE || text_find(function.owner, "$$Lambda") < function.owner.size)
        return 0;
    if (function.role == ROLE_NATIVE)
        return text_find(function.name, "unknown") < function.name.size ? 0 : 1;
    if (text_starts_with_any(function.owner, platform))
        return 2;
    return text_starts_with(function.name, "lambda$") ||
                   text_starts_with_any(function.owner, frameworks)
               ? 3
               : MOST_FAMILIAR;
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

Suspects contrast_suspects(Contrast *c, const Clue *clues, size_t count, double length_ms,
                           size_t budget)
{
    add_clues(c, clues, count, budget);
    VEC(Candidate) candidates = {0};
    double most = 0, purest = 0, purest_alike[MOST_FAMILIAR + 1] = {0};
    for (size_t i = 0; i < c->touched.count; i++) {
        const Tally *tally = &c->tallies[c->touched.items[i]];
        most = GREATER(most, tally->weight - tally->usual_per_ms * length_ms);
    }
    for (size_t i = 0; i < c->touched.count; i++) {
        FunctionId function = c->touched.items[i];
        const Tally *tally = &c->tallies[function];
        double excess = tally->weight - tally->usual_per_ms * length_ms;
        int known =
            excess > LEAST_SHARE * most ? familiarity(c->dataset->functions.items[function]) : 0;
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
