/* Incidents that look alike, and what is behind them. */
#pragma once

#include "analysis/spikes/incidents.h"

typedef struct {
    Text name; /* one thread's, or a pool's; empty when no threads stand out */
    size_t count;
} ThreadGroup;

typedef struct {
    IncidentKind kind;
    const Table *profile;     /* where it is best seen */
    VEC(Stretch) occurrences; /* in order of source and time */
    double period_ms;         /* or 0 */
    double level, usual;      /* in one second */
    double impact;

    Suspects suspects;
    const Table *suspects_profile;
    ThreadGroup threads, suspects_threads, previous_owner;
    FunctionId lock_class; /* or NO_ID */
    double gc_share;       /* of its time */
} Spike;

typedef VEC(Spike) Spikes;
