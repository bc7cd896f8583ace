/* Finds where a series stays high, however long that is and wherever it lies. */
#pragma once

#include "query/evidence.h"

/* For a time of any length, in a bounded number of bins. Add to it, and then close it. */
Series series_for_plateaus(Stretch span);

/* A closed one. */
Series series_of_clues(const Evidence *clues, Stretch span);

/* The most weight in any stretch of that length. */
double densest_weight(const Evidence *clues, Stretch span, int64_t length_ms);

/* When there are clues, but for gaps of up to `bridged_ms`. */
TimeRanges times_of_clues(const Evidence *clues, int64_t bridged_ms);

/* The run of bins with the most weight beyond `threshold` times the base's, or beyond `threshold`
 * in each second if `base` is NULL. It is empty where nothing is above that. */
TimeRange highest_run(const Series *series, const Series *base, double threshold);

/* The same, with the threshold that best parts the run from the rest. */
TimeRange best_plateau(const Series *series, const Series *base);

/* In a long time a bin has many seconds. This moves each edge of a run of `series`, which was made
 * of `clues`, to where they cross `level` in each second. An end of the series stays. */
TimeRange sharpen_run(const Series *series, const Evidence *clues, TimeRange run, double level);

/* The weight in whole bins. */
double series_weight_in(const Series *series, TimeRange ms);

/* Of `parts` equal parts of `ms`, the share that have more than `level` in each second. */
double share_of_parts_above(const Series *series, TimeRange ms, size_t parts, double level);

/* All runs that stay above a level in each second, but for dips of up to `bridged_ms`. */
TimeRanges runs_above(const Series *series, double level, int64_t bridged_ms);
