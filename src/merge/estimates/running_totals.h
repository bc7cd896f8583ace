/* Turns the running totals of QUIRK_RUNNING_TOTALS into amounts. A row then tells what was added in
 * the COLUMN_INTERVAL that ends at its start. The first has nothing to go by, and is dropped. */
#pragma once

#include "merge/estimates/period.h"

void running_totals_subtract(const Period *period);
