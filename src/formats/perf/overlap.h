/* Finds the samples that two exports of one capture share. Nothing in a sample names its capture,
 * so the evidence is that both tell the same story for the time and the threads that both cover. */
#pragma once

#include "base/key_map.h"
#include "base/memory.h"

#include <stdint.h>

/* The event, the period and the pid are 0 where an export lacks that field. */
typedef struct {
    int64_t time_us; /* an export may or may not have nanoseconds */
    uint32_t pid, tid, event, period, stack;
    uint32_t number; /* the caller's */
} PerfSample;

/* All zeros is empty. Push the samples, and then finish. */
typedef struct {
    VEC(PerfSample) samples;
    KeyMap tids;
} PerfExport;

void perf_export_finish(PerfExport *export);
void perf_export_release(PerfExport *export);

/* Stacks can read the same although their ids differ, as when only one export has lines. */
typedef struct {
    bool (*are_alike)(const void *context, uint32_t a, uint32_t b);
    const void *context;
} PerfStackTest;

typedef enum {
    PERF_UNRELATED,
    PERF_SUSPICIOUS, /* too many samples fall together for chance, yet the exports disagree */
    PERF_SAME_CAPTURE
} PerfRelation;

/* For the same capture, sets `is_repeat[number]` for each sample of `b` that `a` has too. */
PerfRelation perf_overlap_find(const PerfExport *a, const PerfExport *b, PerfStackTest stacks,
                               bool *is_repeat);
