/* Works out what is behind a finding, from all the profiles. */
#pragma once

#include "analysis/explain/finding.h"

/* Fills in the suspects, threads, lock and GC share, and moves `profile` to one that has stacks. */
void finding_explain(Finding *finding, Survey *survey, Arena *storage);

/* NO_ID when there are no clues. */
FunctionId heaviest_leaf(const Dataset *dataset, const Clue *clues, size_t count);
