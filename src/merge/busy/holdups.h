/* Without wall-clock samples, no row tells that a thread stood still for the collector, and a
 * pinned wait looks like any other. This adds such rows, as pieces of CONTEXT_HOLDUPS. */
#pragma once

#include "merge/requests/requests.h"

/* Returns, by thread, when it was pinned in nanoseconds; free each and the array. */
TimeRanges *holdups_add(Import *import, const Requests *requests, const TimeRanges *wall_ms);

/* Whether a piece of that table holds pauses, not pinning. */
bool holdups_are_pauses(const Piece *piece);
