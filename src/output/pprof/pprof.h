/* Writes a profile as pprof's protocol buffer: every measure, with lines and labels. */
#pragma once

#include "base/workers.h"
#include "query/dimension.h"

#include <stdio.h>

typedef struct {
    /* The first `root_count` give root frames, the next is that of threads, and the rest give
     * labels. */
    Split split;
    size_t root_count;
    bool compress;
    double grain; /* see stack_totals_coarsen() */
} PprofOptions;

/* `measure` is the default sample type. The caller checks `out` for errors. */
void pprof_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                 PprofOptions options, Workers *workers);
