/* What a recording cannot show, and how to record it. */
#pragma once

#include "analysis/signals/subject.h"

typedef struct {
    const char *key, *text, *remedy;
} BlindSpot;

typedef VEC(BlindSpot) BlindSpots;

/* Free `items`. */
BlindSpots blind_spots_find(const Inquest *inquest);
