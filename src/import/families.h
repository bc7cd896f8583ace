/* Several kinds of event can measure the same thing at once. This keeps one. */
#pragma once

#include "import/decoded.h"

/* Settles whether the samples of an old async-profiler are CPU or wall clock. */
void families_settle_engines(Import *import);

/* Per profile, source and period, drops the rows of all but the best family. */
void families_choose(Import *import);

/* What async-profiler's main engine counted, when that is not CPU time; else empty. */
Text engine_other_than_cpu(const DecodedChunk *chunk);

/* The time that one of the piece's samples stands for, or 0 when that cannot be known. */
int64_t sampling_interval_ns(const DecodedChunk *chunk, const Piece *piece);
