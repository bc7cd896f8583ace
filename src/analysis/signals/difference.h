/* What some sources spend on a function beyond what others do, once their loads are made equal. */
#pragma once

#include "analysis/signals/scene.h"

/* The signals that are compared. */
enum { COMPARED_SIGNALS = SIGNAL_THROWN + 1 };

/* Some sources' settled time, added up. All zeros is empty. */
typedef struct {
    Weighing functions[COMPARED_SIGNALS], sites;
    double seconds, requests;
} Workload;

/* A `sign` of -1 takes out what was added. */
void workload_add(Workload *workload, const Workload *part, double sign);
Workload workload_of_source(Inquest *inquest, uint32_t source);
void workload_release(Workload *workload);

typedef struct {
    double least_share; /* of the whole signal, that the excess must be */
    double least_ratio;
} DifferenceRule;

/* Adds a finding for the costliest way in which `own` differs, if there is one. The flags, by
 * source, tell whose workloads those are; `whom` names the others. */
Finding *difference_find(Inquest *inquest, FindingKind kind, DifferenceRule rule,
                         const Workload *own, const bool *is_own, const Workload *others,
                         const bool *is_other, const char *whom, FindingList *found);
