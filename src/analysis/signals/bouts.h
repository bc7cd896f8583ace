/* Troubles that events state outright: all that is left to judge is whether they matter. */
#pragma once

#include "analysis/signals/scene.h"

typedef struct {
    FindingKind kind;
    Signal events;  /* SIGNAL_HELD if there are none of their own */
    Criteria held;  /* what shows the same in busy time */
    double least_s; /* within a minute */
    size_t fewest;  /* so many events matter however short; or 0 */
    int64_t bridged_ms;
} BoutRule;

/* Adds a finding with its times, harm and figures, or returns NULL. `clues` gets what it rests on;
 * free its `items` in either case. */
Finding *bouts_find(Inquest *inquest, const Subject *subject, BoutRule rule, Evidence *clues,
                    FindingList *found);
