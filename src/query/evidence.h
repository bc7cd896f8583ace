/* The rows that an explanation rests on: those in some spans, and a sample of all. */
#pragma once

#include "base/bits.h"
#include "base/key_map.h"
#include "query/series.h"

typedef struct {
    uint32_t span; /* its index */
    uint32_t stack, thread;
    uint32_t owner; /* of a lock, before this thread; NO_ID when unknown */
    uint32_t labels;
    TimeRange ms; /* never empty */
    double weight;
    bool starts_inside, is_deadlocked;
} Clue;

typedef VEC(Clue) Evidence;

/* `spans` are in order of source and time, and apart. The result is in order of span. */
Evidence evidence_in(const Dataset *dataset, const Table *profile, const Stretch *spans,
                     size_t count);
/* A few thousand rows, weighted to stand for all. */
Evidence evidence_of_all(const Dataset *dataset, const Table *profile);

/* About `budget` rows, and twice that at most, weighted to stand for all. A heavy row is likelier
 * to be among them.
 */
Evidence evidence_sample(const Dataset *dataset, const Table *table, const Measure *measure,
                         size_t budget);

static inline double clue_weight_in(const Clue *clue, TimeRange ms)
{
    return clue->weight * (double)range_length(range_overlap(clue->ms, ms)) /
           (double)range_length(clue->ms);
}

double evidence_weight_in(const Evidence *evidence, TimeRange ms);
double evidence_weight(const Evidence *evidence);

/* Samples where there are samples, else the profile's first measure. */
const Measure *evidence_measure(const Table *profile);

static inline int span_compare(const Stretch *a, const Stretch *b)
{
    return a->source != b->source ? ORDER(a->source, b->source) : ORDER(a->ms.from, b->ms.from);
}
