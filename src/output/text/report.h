/* The sources, profiles, top functions and findings: as text for people, as JSON for programs. */
#pragma once

#include "analysis/findings.h"
#include "query/dimension.h"

#include <stdio.h>

/* `first` is the measure that ranks the functions of the profiles that have it. For
 * `dimensions`, see shares.h. */
void summary_write(FILE *out, Analysis *analysis, const Measure *first, Split dimensions);
void json_report_write(FILE *out, Analysis *analysis, const Measure *first, Split dimensions);
