/* Turns excerpts of `perf script` text into decoded chunks: one for each process of each capture.
 * A capture is one file, or several that were exported from one recording and overlap. */
#pragma once

#include "input/feed.h"
#include "readers/import_state.h"

typedef struct PerfReader PerfReader;

PerfReader *perf_reader_new(Import *import, Side side);
/* Safe from any thread, in any order. */
void perf_reader_add(PerfReader *reader, const RawChunk *excerpt);
/* Adds the chunks to the import's, and frees the reader. */
void perf_reader_finish(PerfReader *reader);
