/* One trouble: when it occurred, what is behind it, and how it reads. */
#pragma once

#include "analysis/detectors/incidents.h"

typedef struct {
    Text name; /* one thread's, or a pool's; empty when no threads stand out */
    size_t count;
} ThreadGroup;

typedef struct {
    IncidentKind kind;
    const Table *profile;     /* where it is best seen */
    VEC(Stretch) occurrences; /* in order of source and time */
    double period_ms;         /* or 0 */
    double longest_ms;
    double length_ms, level, usual; /* of a typical occurrence; levels are for one second */
    double impact;

    Suspects suspects;
    const Table *suspects_profile;
    ThreadGroup threads, suspects_threads, previous_owner;
    FunctionId lock_class; /* or NO_ID */
    double gc_share;       /* of its time */

    Text text, details, fragment;
} Finding;
