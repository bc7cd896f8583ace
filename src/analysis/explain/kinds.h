/* What each kind of finding is called, what it can be the cause of, and what helps against it. */
#pragma once

#include "analysis/signals/finding.h"

typedef struct {
    const char *name;   /* such as "lock-contention" */
    const char *effect; /* as another finding tells of it */
    FindingKinds explains, explains_if_diffuse;
    const char *advice;
} FindingTraits;

/* Those whose cause the JVM states, or that cannot be mistaken for an effect. */
extern const FindingKinds STATED_KINDS;

extern const FindingTraits FINDING_TRAITS[FINDING_KIND_COUNT];

/* FINDING_KIND_COUNT if there is none. */
FindingKind finding_kind_named(Text name);
