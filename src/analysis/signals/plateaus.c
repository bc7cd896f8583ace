#include "analysis/signals/plateaus.h"

#include <math.h>

enum { SHORTEST_BIN_MS = 250, USUAL_BINS = 2000, REFITS = 2, SHARP_BIN_MS = 2000 };
/* A lower level outside would only draw the edges out to stray samples. */
#define LEAST_OUTSIDE_SHARE 0.02

Series series_for_plateaus(Stretch span)
{
    /* Rounded down, as what is left after the last whole bin is lost. */
    return series_open(span, GREATER(SHORTEST_BIN_MS, range_length(span.ms) / USUAL_BINS));
}

static TimeRange time_of_bins(const Series *series, size_t first, size_t end)
{
    int64_t from = series->span.ms.from;
    return (TimeRange){from + (int64_t)first * series->bin_ms,
                       end == series->count ? series->span.ms.to
                                            : from + (int64_t)end * series->bin_ms};
}

static double base_in(const Series *series, const Series *base, size_t first, size_t end)
{
    return base ? series_sum(base, first, end)
                : (double)(end - first) * (double)series->bin_ms / 1000;
}

TimeRange highest_run(const Series *series, const Series *base, double threshold)
{
    size_t best_first = 0, best_end = 0;
    double best = 0;
    for (size_t first = 0, end = 1; end <= series->count; end++) {
        double gain =
            series_sum(series, first, end) - threshold * base_in(series, base, first, end);
        if (gain <= 0) {
            first = end;
        } else if (gain > best) {
            best = gain;
            best_first = first;
            best_end = end;
        }
    }
    return best_end ? time_of_bins(series, best_first, best_end) : (TimeRange){0, 0};
}

static size_t bin_at(const Series *series, int64_t ms)
{
    int64_t bin = (ms - series->span.ms.from + series->bin_ms / 2) / series->bin_ms;
    return (size_t)CLAMP(bin, 0, (int64_t)series->count);
}

double series_weight_in(const Series *series, TimeRange ms)
{
    return series_sum(series, bin_at(series, ms.from), bin_at(series, ms.to));
}

/* Between two rates of chance events, their logarithmic mean decides best. */
TimeRange best_plateau(const Series *series, const Series *base)
{
    double weight = series_sum(series, 0, series->count),
           whole = base_in(series, base, 0, series->count);
    TimeRange run = whole > 0 ? highest_run(series, base, weight / whole) : (TimeRange){0, 0};
    for (int refit = 0; refit < REFITS && range_length(run); refit++) {
        double own = series_weight_in(series, run),
               own_base = base_in(series, base, bin_at(series, run.from), bin_at(series, run.to));
        if (own_base <= 0 || own_base >= whole)
            break;
        double inside = own / own_base,
               outside = GREATER((weight - own) / (whole - own_base), LEAST_OUTSIDE_SHARE * inside);
        if (inside <= outside)
            break;
        run = highest_run(series, base, (inside - outside) / log(inside / outside));
    }
    return run;
}

double share_of_parts_above(const Series *series, TimeRange ms, size_t parts, double level)
{
    size_t first = bin_at(series, ms.from), bins = bin_at(series, ms.to) - first, above = 0;
    parts = LESSER(parts, bins);
    for (size_t part = 0; part < parts; part++) {
        size_t from = first + bins * part / parts, to = first + bins * (part + 1) / parts;
        above += series_sum(series, from, to) > level * base_in(series, NULL, from, to);
    }
    return parts ? (double)above / (double)parts : 0;
}

TimeRanges runs_above(const Series *series, double level, int64_t bridged_ms)
{
    TimeRanges runs = {0};
    for (size_t bin = 0; bin < series->count; bin++)
        if (series_sum(series, bin, bin + 1) > level * base_in(series, NULL, bin, bin + 1))
            ranges_append(&runs, time_of_bins(series, bin, bin + 1), bridged_ms);
    return runs;
}

Series series_of_clues(const Evidence *clues, Stretch span)
{
    Series series = series_for_plateaus(span);
    for (size_t i = 0; i < clues->count; i++)
        series_add(&series, clues->items[i].ms, clues->items[i].weight);
    series_close(&series);
    return series;
}

TimeRange sharpen_run(const Series *series, const Evidence *clues, TimeRange run, double level)
{
    if (series->bin_ms <= SHARP_BIN_MS || !range_length(run))
        return run;
    TimeRange around = range_overlap(
        series->span.ms, (TimeRange){run.from - series->bin_ms, run.to + series->bin_ms});
    Series near = series_of_clues(clues, (Stretch){series->span.source, around});
    TimeRange sharp = highest_run(&near, NULL, level);
    series_release(&near);
    if (!range_length(range_overlap(sharp, run)))
        return run;
    return (TimeRange){LESSER(sharp.from, run.from + series->bin_ms),
                       run.to == series->span.ms.to ? run.to
                                                    : GREATER(sharp.to, run.to - series->bin_ms)};
}

double densest_weight(const Evidence *clues, Stretch span, int64_t length_ms)
{
    if (!clues->count)
        return 0;
    Series series = series_of_clues(clues, span);
    size_t bins = (size_t)GREATER(length_ms / series.bin_ms, 1);
    double most = 0;
    for (size_t first = 0; first < series.count; first++)
        most = GREATER(most, series_sum(&series, first, LESSER(first + bins, series.count)));
    series_release(&series);
    return most;
}

TimeRanges times_of_clues(const Evidence *clues, int64_t bridged_ms)
{
    TimeRanges times = {0};
    for (size_t i = 0; i < clues->count; i++)
        VEC_PUSH(&times, clues->items[i].ms);
    ranges_unite(&times, bridged_ms);
    return times;
}
