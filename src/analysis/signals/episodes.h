/* Finds the stretches of a series that stand out from the time on both sides of them. Asking that
 * of both sides is what keeps warm-up and slow swings out. docs/findings.md has the method. */
#pragma once

#include "query/series.h"

typedef struct {
    Stretch span;
    double level, usual; /* in one bin */
    int64_t bin_ms;
} Episode;

typedef VEC(Episode) Episodes;

typedef struct {
    double ratio;        /* to the usual level: above 1 finds spikes, below 1 stalls */
    double least_excess; /* in one bin */
} EpisodeRule;

/* Appends episodes that do not overlap. */
void episodes_find(const Series *series, EpisodeRule rule, Episodes *found);
