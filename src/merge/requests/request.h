/* One request, as rows look it up. */
#pragma once

#include "merge/chunks/merged.h"

typedef struct {
    TimeRange ns;
    uint32_t labels;       /* its name, its class of latency, and its own fields */
    uint32_t piece, row;   /* where its own row is */
    uint16_t kind;         /* tells event types and recorders apart */
    bool is_interleaved;   /* its thread serves several at once, so no row is known to be its own */
    _Atomic uint8_t signs; /* see sampling.h */
} Request;

typedef VEC(Request) RequestList;
