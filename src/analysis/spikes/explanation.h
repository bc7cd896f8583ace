/* Works out what is behind a spike, from all the profiles. */
#pragma once

#include "analysis/spikes/spike.h"

/* Fills in the suspects, threads, lock and GC share, and moves `profile` to one that has stacks. */
void spike_explain(Spike *spike, Survey *survey);

/* NO_ID when there are no clues. */
FunctionId heaviest_leaf(const Dataset *dataset, const Clue *clues, size_t count);
