/* What a thread was doing. Rows have it as the value of ACTIVITY_FIELD. */
#pragma once

#include "model/labels.h"

typedef enum {
    ACTIVITY_RUNNING,
    ACTIVITY_LOCK,
    ACTIVITY_IO,
    ACTIVITY_WAIT,
    ACTIVITY_GC,
    ACTIVITY_PINNED,
    BUSY_ACTIVITY_COUNT,
    ACTIVITY_IDLE = BUSY_ACTIVITY_COUNT,
    ACTIVITY_NONE, /* another row tells of that time */
} Activity;

extern const char *const ACTIVITY_NAMES[ACTIVITY_NONE];

/* An Activity for each set of labels. Free it. */
uint8_t *activities_of_sets(const Labels *labels);
