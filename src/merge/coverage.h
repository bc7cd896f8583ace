/* Works out when each source recorded each profile, and why a profile's figures fall short. */
#pragma once

#include "merge/chunks/merged.h"

/* After the corrections, and before the rows are placed. Fills each profile's and track's
 * `recorded_ms`, and adds to its `shortfalls`. */
void coverage_find(Import *import);

/* Appends a sentence for each of the profile's shortfalls. */
void coverage_explain(Buffer *out, const Table *profile);
