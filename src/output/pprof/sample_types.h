/* How pprof and OTLP name what a profile measures. */
#pragma once

#include "model/dataset.h"

typedef struct {
    const char *name, *unit;
} SampleType;

static inline SampleType sample_type(const Table *profile, const Measure *measure)
{
    bool is_time = measure->unit == UNIT_NS;
    return (SampleType){is_time && kind_is_cpu(profile->kind) ? "cpu" : measure->name,
                        is_time ? "nanoseconds" : UNIT_NAMES[measure->unit]};
}

typedef struct {
    SampleType type;
    uint64_t length;
} SamplePeriod;

/* The first source's that has one. */
static inline SamplePeriod sample_period(const Dataset *dataset, const Table *profile)
{
    for (size_t s = 0; kind_is_timed(profile->kind) && s < dataset->sources.count; s++) {
        int64_t interval_ns = dataset->sources.items[s].interval_ns[profile->kind];
        if (interval_ns)
            return (SamplePeriod){{profile->kind == PROFILE_WALL ? "wall" : "cpu", "nanoseconds"},
                                  (uint64_t)interval_ns};
    }
    return (SamplePeriod){{"events", "count"}, 1};
}
