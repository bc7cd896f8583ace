/* Finds the period of incidents that come regularly, among others that do not. */
#pragma once

#include "query/series.h"

/* `spans` are in order of source and time. Returns the period in milliseconds and flags the spans
 * that keep it, or returns 0. */
double rhythm_find(const Stretch *spans, size_t count, bool *keeps_it);
