/* What a function's name says of a thread that is in it. cues.c has the one table of names. */
#pragma once

#include "model/symbols.h"

typedef enum {
    /* Whose code it is */
    CUE_PLATFORM = 1 << 0,
    CUE_MAIN = 1 << 1,
    CUE_RUNS_TASKS = 1 << 2, /* what it calls is a task */
    CUE_VIRTUAL = 1 << 3,
    CUE_LAMBDA = 1 << 4,
    CUE_PASSES_ON = 1 << 5,  /* a wrapper or a loop, rather than a step of the work */
    CUE_WRAPS_WAIT = 1 << 6, /* a helper around the call that blocks */

    /* What it waits for */
    CUE_FETCHES = 1 << 7, /* work, whatever lies below it */
    CUE_NEEDS = 1 << 8,   /* something that work needs, whatever lies below it */
    CUE_SELECTS = 1 << 9,
    CUE_EXCHANGES = 1 << 10, /* a selector below it waits for one peer */
    CUE_TAKES = 1 << 11,
    CUE_SLEEPS = 1 << 12,
    CUE_JOINS = 1 << 13,
    CUE_READS_SOCKET = 1 << 14,
    CUE_READS_STREAM = 1 << 15,
    CUE_SIGNAL = 1 << 16,

    /* Which activity that is */
    CUE_LOCKS = 1 << 17,
    CUE_TRANSFERS = 1 << 18,
    CUE_PINS = 1 << 19,
    CUE_ALLOCATES = 1 << 20,
    CUE_COLLECTS = 1 << 21,

    /* Its thread is off the CPU, whatever state the sampler saw */
    CUE_SUSPENDS = 1 << 22,
    CUE_RECEIVES = 1 << 23, /* only as a leaf: native frames would let the sampler tell */

    CUE_LIMIT = 1 << 24,
} Cue;

typedef uint32_t Cues;

/* Those among `wanted`; fewer are faster. */
Cues cues_of(Function function, Cues wanted);
