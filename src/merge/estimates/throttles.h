/* Recorders that keep only so many events in each window of time, and drop the rest. */
#pragma once

#include "merge/estimates/period.h"

typedef struct {
    int64_t budget, window_ns; /* a budget of 0 is no limit */
} Throttle;

/* Of the JDK's events of one type. */
Throttle throttle_of(const DecodedChunk *chunk, const char *type);

/* The places in a ledger of events that used up a window's budget, and the silence after them. */
typedef struct {
    size_t first, end;
    TimeRange silence_ns;
} Burst;

typedef VEC(Burst) Bursts;

Bursts throttle_find_bursts(Throttle throttle, const Ledger *events);

/* Where the true number of events is not known, adds the silences to the import's holes. */
void throttles_find_holes(const Period *period);
