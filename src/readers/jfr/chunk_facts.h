/* Reads what a chunk says about itself: its producer, its process and its settings.
 * Nothing secret is kept: no arguments, properties or paths. */
#pragma once

#include "formats/jfr/chunk.h"
#include "readers/decoded.h"

void chunk_facts_read(DecodedChunk *decoded, const JfrChunk *chunk);
