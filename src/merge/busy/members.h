/* Which rows tell of a thread's time: wall-clock samples where there are some, else CPU samples and
 * durations. */
#pragma once

#include "merge/chunks/merged.h"

/* Whether the piece goes into a table that busy time is made of, and has a time for its rows. */
bool piece_tells_time(const DecodedChunk *chunk, const Piece *piece);

/* The time that each of its CPU or wall-clock samples stands for, as it was set; or 0. */
int64_t member_interval_ns(const DecodedChunk *chunk, const Piece *piece);

/* By source: when it has wall-clock samples that tell a time. */
TimeRanges *wall_coverage_ms(const Import *import);
void wall_coverage_free(TimeRanges *by_source, const Import *import);

static inline bool wall_covers(const TimeRanges *wall_ms, int64_t ns)
{
    size_t next = wall_ms->count ? ranges_first_after(wall_ms, ns / MS_NS) : 0;
    return next < wall_ms->count && wall_ms->items[next].from <= ns / MS_NS;
}
