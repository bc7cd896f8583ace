/* Puts a finding into words, and into a link. */
#pragma once

#include "analysis/explain/finding.h"

/* Fills in the text, details and fragment. `index` is its place in the list. */
void finding_word(Finding *finding, size_t index, const Dataset *dataset, Arena *storage);
