/* Writes a profile as OpenTelemetry's ProfilesData: each row's time and value, and attributes. */
#pragma once

#include "query/dimension.h"

#include <stdio.h>

/* The thread, its pool and its source are always attributes; `dimensions` are the others. The
 * caller checks `out` for errors. */
void otlp_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                Split dimensions);
