/* Reads format 0.9 (Oracle JDK 7 and 8, JRockit, async-profiler 1) by rewriting each chunk in
 * format 2, with today's names, so that everything after it is written once. */
#pragma once

#include "formats/jfr/chunk.h"

/* As jfr_chunk_new(), but the result does not borrow `data`. */
JfrChunk *jfr_legacy_chunk_new(const JfrHeader *header, const uint8_t *data, size_t size,
                               Error *err);
