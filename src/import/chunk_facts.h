/* Reads what a chunk says about itself: its producer, its process, its settings and its end.
 * Nothing secret is read: no arguments, properties or paths. */
#pragma once

#include "import/decoded.h"
#include "jfr/chunk.h"

void chunk_facts_read(DecodedChunk *decoded, const JfrChunk *chunk);
