/* Reads what a chunk's events say about its time: when recording really began and ended, how its
 * clock kept to the recorder's beat, and when events were lost. */
#pragma once

#include "formats/jfr/chunk.h"
#include "readers/decoded.h"

/* After chunk_facts_read(). Gives an unfinished chunk its duration. */
void chunk_times_read(DecodedChunk *decoded, const JfrChunk *chunk);
