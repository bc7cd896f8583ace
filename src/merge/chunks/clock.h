/* Works out how long a tick is, and tells a wrong rate in the headers from a wall clock that was
 * set while the recording ran. */
#pragma once

#include "merge/chunks/merged.h"

/* Sets `ns_per_tick` for each chunk of the run that starts with `first`. A chunk during which the
 * wall clock stepped gets its true duration, and a note. */
void clock_set(DecodedChunk *first, Notes *notes);
