/* Durations are classed on a log scale, as in res/data/latency.ts. Each class is 9.6% wide. */
#pragma once

#include "base/memory.h"

#include <math.h>
#include <stdint.h>

enum { CLASSES_PER_DECADE = 25, LATENCY_CLASS_COUNT = 16 * CLASSES_PER_DECADE };

static inline unsigned latency_class_of(int64_t ns)
{
    double place = log10((double)GREATER(ns, 1)) * CLASSES_PER_DECADE;
    return LESSER((unsigned)place, LATENCY_CLASS_COUNT - 1);
}
