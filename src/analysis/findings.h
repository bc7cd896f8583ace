/* The spikes and stalls of a dataset: grouped, explained and ranked. */
#pragma once

#include "analysis/explain/finding.h"

typedef struct {
    VEC(Finding) list;   /* the best first */
    const char *verdict; /* what to say when there are none; else empty */
    Arena storage;
} Findings;

Findings findings_make(const Dataset *dataset, Workers *workers);
void findings_release(Findings *findings);

/* Such as "lock-contention". */
const char *finding_kind_name(IncidentKind kind);
