/* Dumps repeat chunks, and `jfr scrub` leaves copies of one chunk that hold different events. */
#pragma once

#include "merge/chunks/merged.h"

/* Adds to `best` what only `other`, a lesser copy of the same chunk, has. */
void copies_merge(DecodedChunk *best, DecodedChunk *other);
