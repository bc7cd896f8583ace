/* Lists of time ranges that are ascending and apart. All zeros is empty; free `items`. */
#pragma once

#include "model/measure.h"

typedef VEC(TimeRange) TimeRanges;

/* Appends a range that starts no sooner than the last one, and joins the two unless more than
 * `bridged` lies between them. An empty range is left out. */
void ranges_append(TimeRanges *ranges, TimeRange range, int64_t bridged);

/* Makes such a list of ranges that came in any order. */
void ranges_unite(TimeRanges *ranges, int64_t bridged);

/* What `ranges` cover and `holes` do not. */
TimeRanges ranges_without(const TimeRanges *ranges, const TimeRanges *holes);

void ranges_clip(TimeRanges *ranges, TimeRange within);
int64_t ranges_length(const TimeRanges *ranges);

/* The first range that ends after `time`, or the count. */
size_t ranges_first_after(const TimeRanges *ranges, int64_t time);
