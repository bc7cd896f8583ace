/* Puts a finding into words, and makes its link. */
#pragma once

#include "analysis/signals/finding.h"

/* Completes its text, details, advice and fragment. `index` is its place in the list. */
void finding_word(Finding *finding, size_t index, const Dataset *dataset);
