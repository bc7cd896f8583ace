/* Writes a profile as pprof's protocol buffer: every measure, with lines and thread labels. */
#pragma once

#include "base/workers.h"
#include "model/dataset.h"

#include <stdio.h>

/* `measure` is the default sample type. The caller checks `out` for errors. */
void pprof_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                 bool compress, Workers *workers);
