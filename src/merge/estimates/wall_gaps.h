/* async-profiler's wall sampler falls behind with many threads or little CPU, and a thread that
 * waits for a core takes one signal for several rounds. Both happen just when there is trouble, so
 * a row stands for all the intervals since its thread's sample before. */
#pragma once

#include "merge/chunks/merged.h"

/* Gives the chunk's wall-clock pieces a COLUMN_INTERVAL, unless its gaps were left on purpose. */
void wall_gaps_weigh(DecodedChunk *chunk);
