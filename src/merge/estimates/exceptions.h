/* Makes the exceptions add up to what was thrown: each Error once, and samples scaled to the count
 * that the recorder kept. */
#pragma once

#include "merge/estimates/period.h"

/* A row that stands for many throws gets its period's length as its span, and how far it lies into
 * that period as its COLUMN_LEAD. */
void exceptions_correct(const Period *period);
