/* Parts of a sample, their weights by function, and the code that sets one part off from another.
 */
#pragma once

#include "analysis/signals/finding.h"
#include "analysis/signals/subject.h"
#include "analysis/signals/weighing.h"

#define ACTIVITY_BIT(activity) (1u << (activity))

/* Why a thread is held up. In the first three it is the victim of another thread. */
typedef enum {
    HELD_FOR_POOL = 1 << 0,
    HELD_FOR_LOCK = 1 << 1,
    HELD_FOR_RESULT = 1 << 2,
    HELD_BY_COLLECTOR = 1 << 3,
    HELD_PINNED = 1 << 4,
    HELD_IN_OWN_CALL = 1 << 5,
} Hold;

enum { APPLICATION_HOLDS = HELD_FOR_POOL | HELD_FOR_LOCK | HELD_FOR_RESULT | HELD_IN_OWN_CALL };

Hold hold_of(Inquest *inquest, const Clue *clue);

/* A clue must meet all that is set. */
typedef struct {
    const Stretch *times; /* in order; a clue is cut to them */
    size_t time_count;
    unsigned activities, holds;
    MarkSet any_marks, no_marks;
    const FunctionId *function; /* in its chain */
    const uint32_t *thread, *pool;
} Criteria;

#define DURING(stretch) .times = &(stretch), .time_count = 1
#define DURING_FINDING(finding)                                                                    \
    .times = (finding)->occurrences.items, .time_count = (finding)->occurrences.count

/* Appends to `out`. Each clue's `span` is the index of its time. */
void select_clues(Evidence *out, Inquest *inquest, const Evidence *from, Criteria criteria);
/* The weight of what that would append. */
double weigh_clues(Inquest *inquest, const Evidence *from, Criteria criteria);

/* Gives each function all the clues with it in their chain, or with `only_sites`, as their site.
 * The total has each clue once. */
void weighing_add(Weighing *weighing, Inquest *inquest, const Evidence *clues, bool only_sites);

/* The stack's site, or if that is a utility, its caller. */
FunctionId specific_site(Inquest *inquest, uint32_t stack);

/* Fills up with the callers and callees that the first suspect has in the heaviest of the clues. */
void suspects_add_neighbours(Suspects *suspects, Inquest *inquest, const Evidence *clues);

/* The specific sites with the most weight, each with at least a tenth of the first one's, and then
 * its neighbours. */
Suspects leading_sites(Inquest *inquest, const Evidence *clues);

/* The value of a field that has the most weight; empty if no clue has the field. */
Text main_value(const Inquest *inquest, const Evidence *clues, const char *field);
/* NULL, and empty, if it has none or `field` is NULL. */
const Label *clue_label(const Inquest *inquest, const Clue *clue, const Field *field);
Text clue_value(const Inquest *inquest, const Clue *clue, const Field *field);

void suspects_put_first(Suspects *suspects, FunctionId function);
/* If the first is a utility that the clues mostly reach through another suspect, that goes first.
 */
void suspects_pass_over_utility(Suspects *suspects, Inquest *inquest, const Evidence *clues);

/* What `inside` has beyond `scale` times what `usual` has. That may be NULL. */
Suspects blame(Inquest *inquest, const Evidence *inside, const Evidence *usual, double scale);

/* Appends those that are not there yet, `limit` at most. */
void suspects_append(Suspects *suspects, const Suspects *more, size_t limit);

/* Appends "N NAME-* threads" for the pool with most of the weight, or only "threads", and then
 * returns false. */
bool phrase_threads(Buffer *out, const Inquest *inquest, const Evidence *clues);

/* The share of its threads' time that the pool with most of `clues` spends on work in some times.
 */
typedef struct {
    uint32_t pool, size;
    double use;
} PoolUse;

PoolUse pool_use(Inquest *inquest, const Subject *subject, const Evidence *clues,
                 const Stretch *times, size_t time_count);
