/* What every step of the analysis knows about the dataset. */
#pragma once

#include "analysis/signals/contrast.h"
#include "base/workers.h"

typedef struct {
    const Dataset *dataset;
    Workers *workers;
    Code *code;
    Side side;                               /* whose sources are being searched */
    const Table *profiles[TABLE_KIND_COUNT]; /* by kind; NULL where there is none */
    /* Shows what runs: CPU samples, or else the runnable ones of the wall clock. May be NULL. */
    const Table *running;
    /* By thread. Compilers are not the application: their bursts are warm-up. */
    bool *is_application, *is_collector, *collects_concurrently;
    bool *is_background; /* of the application, in a pool that seldom runs */
    double *rows_per_ms; /* by source */
    Contrast *contrasts[PROFILE_KIND_COUNT];
} Survey;

Survey survey_make(const Dataset *dataset, Workers *workers);
void survey_release(Survey *survey);

/* Made on first use, so not for several threads at once. */
Contrast *survey_contrast(Survey *survey, const Table *profile);
