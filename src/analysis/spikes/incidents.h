/* One trouble shows in several profiles at once. An incident is its most telling episode. */
#pragma once

#include "analysis/signals/episodes.h"
#include "analysis/signals/survey.h"

/* Where episodes coincide, the earlier kind explains the later. */
typedef enum {
    INCIDENT_GC,
    INCIDENT_SAFEPOINT,
    INCIDENT_LOCK,
    INCIDENT_PAUSE,
    INCIDENT_STALL,
    INCIDENT_CPU,
    INCIDENT_ALLOCATION,
    INCIDENT_IO,
    INCIDENT_EXCEPTIONS,
    INCIDENT_KIND_COUNT
} IncidentKind;

typedef struct {
    Episode episode;
    IncidentKind kind;
    const Table *profile; /* or track, that it was found in */
    double impact;        /* about the seconds of normal work that it is worth */
    double strength;      /* how far it passed its rule's ratio */
} Incident;

typedef VEC(Incident) Incidents;

/* In order of kind, profile, source and time. Those of one kind and source do not overlap. */
Incidents incidents_find(const Survey *survey);

/* Where the incidents of one kind and profile that start at `first` end. */
size_t incidents_end_of_run(const Incidents *incidents, size_t first);

/* Free the array. */
Stretch *incidents_spans(const Incident *incidents, size_t count);
