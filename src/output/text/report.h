/* The sources, profiles, top functions and findings: as text for people, as JSON for programs. */
#pragma once

#include "analysis/findings.h"

#include <stdio.h>

/* `first` is the measure that ranks the functions of the profiles that have it. */
void summary_write(FILE *out, const Dataset *dataset, const Findings *findings,
                   const Measure *first);
void json_report_write(FILE *out, const Dataset *dataset, const Findings *findings,
                       const Measure *first);
