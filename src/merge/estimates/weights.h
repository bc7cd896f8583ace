/* What one recorded event stands for, where the recorder kept one for each interval of time or
 * bytes. docs/profiles.md has each recorder's rule. */
#pragma once

#include "merge/chunks/merged.h"

/* What async-profiler's main engine counted, when that is not CPU time; else empty. */
Text engine_other_than_cpu(const DecodedChunk *chunk);

/* The event type under which async-profiler lists a profile's settings; empty for none. */
const char *asprof_settings_event(unsigned target);

/* The time between the piece's samples as it was set, or 0 when that gives no honest time. */
int64_t sampling_interval_ns(const DecodedChunk *chunk, const Piece *piece);

/* Sets the amounts of rows that decoded_rows() gave. A duration's is its time. */
void weights_apply(const DecodedChunk *chunk, const Piece *piece, Rows *rows);
