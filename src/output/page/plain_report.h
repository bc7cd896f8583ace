/* What the page shows where its scripts do not run: the findings, a heatmap and the top functions.
 * It has no styles of its own, as a strict policy blocks those too. */
#pragma once

#include "analysis/findings.h"

void plain_report_append(Buffer *out, const Dataset *dataset, const Findings *findings, Text title);
