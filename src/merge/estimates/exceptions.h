/* Makes the exceptions add up to what was thrown: each Error once, and samples scaled to the count
 * that the recorder kept. */
#pragma once

#include "merge/estimates/period.h"

/* A row that stands for many throws gets its period's length as its span, and how far it lies into
 * that period as its extra. */
void exceptions_correct(const Period *period);

/* Moves such rows to the start of their period, once no filter needs their own times. */
void exceptions_spread(Rows *rows);
