#include "query/series.h"

/* Bins grow beyond the shortest only after two days without a break, or with hardly any rows. */
enum { SHORTEST_BIN_MS = 50, BIN_LIMIT = 1 << 22, BINS_PER_ROW = 64 };
enum { LONGEST_SPREAD_BINS = 2000, SURROUNDING_MS = 2000 };

/* Adds `level` to each bin from `at` on, and the right part of it to the bin that `at` is in. */
static void add_step(double *steps, size_t count, double at, double level)
{
    at = CLAMP(at, 0, (double)count);
    size_t bin = (size_t)at;
    double late = at - (double)bin;
    steps[bin + 1] += level * (1 - late);
    steps[bin + 2] += level * late;
}

static void add_evenly(Series *series, double from, double to, double value)
{
    /* Only a forged row is longer, and it would cost a step for each bin. */
    to = LESSER(to, from + LONGEST_SPREAD_BINS);
    for (size_t bin = (size_t)CLAMP(from, 0, (double)series->count);
         bin < series->count && (double)bin < to; bin++)
        series->sums[bin + 1] +=
            value * (LESSER(to, (double)bin + 1) - GREATER(from, (double)bin)) / (to - from);
}

static void add_rows(Series *series, RowChoice choice, const Rows *rows)
{
    const Measure *measure = choice.measure;
    const int64_t *start = rows->column[COLUMN_START], *base = rows->column[measure->base];
    bool is_spread = measure->spread == SPREAD_SAMPLES;
    double bins_per_ms = 1 / (double)series->bin_ms;
    for (size_t i = 0; i < rows->count; i++) {
        if ((choice.threads && !choice.threads[rows->column[COLUMN_THREAD][i]]) ||
            (choice.only_runnable && rows->column[COLUMN_STATE][i] != STATE_RUNNABLE))
            continue;
        double at = ((double)(start[i] - series->span.ms.from) + 0.5) * bins_per_ms,
               value = (double)base[i];
        if (measure->spread == SPREAD_EVEN) {
            add_step(series->sums, series->count, at, 1);
            add_step(series->sums, series->count, at + value * 1e-6 * bins_per_ms, -1);
        } else if (is_spread && rows->column[COLUMN_SPAN][i] > series->bin_ms) {
            add_evenly(series, at, at + (double)rows->column[COLUMN_SPAN][i] * bins_per_ms, value);
        } else if (at >= 0 && at < (double)series->count) {
            series->sums[(size_t)at + 1] += value;
            if (series->squares != series->sums)
                series->squares[(size_t)at + 1] += value * value;
        }
    }
}

static void accumulate(double *values, size_t count)
{
    for (size_t i = 1; i <= count; i++)
        values[i] += values[i - 1];
}

/* The bins that lie wholly in recorded time, as running totals. */
static size_t *count_recorded(const Series *series, const TimeRanges *recorded_ms)
{
    size_t *before = NEW_ARRAY(size_t, series->count + 1);
    size_t next = ranges_first_after(recorded_ms, series->span.ms.from);
    for (size_t bin = 0; bin < series->count; bin++) {
        int64_t from = series->span.ms.from + (int64_t)bin * series->bin_ms;
        while (next < recorded_ms->count && recorded_ms->items[next].to < from + series->bin_ms)
            next++;
        before[bin + 1] =
            before[bin] + (next < recorded_ms->count && recorded_ms->items[next].from <= from);
    }
    return before;
}

/* Time that was not recorded is no lull: its bins get the level of the recorded ones around. Where
 * there are none, as under a tight rate limit, they get the mean of all around. */
static void fill_unrecorded(const Series *series, const size_t *recorded, double *values)
{
    size_t count = series->count, reach = (size_t)(SURROUNDING_MS / series->bin_ms) + 1;
    double *known = NEW_ARRAY(double, 2 * (count + 1)), *all = known + count + 1;
    for (size_t bin = 0; bin < count; bin++) {
        known[bin + 1] = known[bin] + (recorded[bin + 1] > recorded[bin] ? values[bin + 1] : 0);
        all[bin + 1] = all[bin] + values[bin + 1];
    }
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && recorded[end + 1] == recorded[end];)
            end++;
        size_t from = first - LESSER(first, reach), to = LESSER(end + reach, count);
        double level = recorded[to] > recorded[from]
                           ? (known[to] - known[from]) / (double)(recorded[to] - recorded[from])
                           : (all[to] - all[from]) / (double)(to - from);
        for (size_t bin = first; bin < end; bin++)
            values[bin + 1] =
                recorded[to] > recorded[from] ? GREATER(values[bin + 1], level) : level;
    }
    free(known);
}

Series series_build(RowChoice choice, Stretch span, double rows_per_ms, Segment *const *segments,
                    size_t segment_count)
{
    int64_t length = range_length(span.ms), bin_ms = GREATER(SHORTEST_BIN_MS, length / BIN_LIMIT);
    bin_ms = (int64_t)GREATER((double)bin_ms, 1 / (BINS_PER_ROW * rows_per_ms));
    Series series = {span, bin_ms, (size_t)(length / bin_ms)};
    series.sums = NEW_ARRAY(double, series.count + 3);
    bool is_duration = choice.measure->spread == SPREAD_EVEN;
    if (!is_duration)
        series.squares =
            choice.measure->unit == UNIT_COUNT ? series.sums : NEW_ARRAY(double, series.count + 1);
    ColumnSet columns = COLUMN_BIT(COLUMN_START) | COLUMN_BIT(choice.measure->base) |
                        (choice.measure->spread == SPREAD_SAMPLES ? COLUMN_BIT(COLUMN_SPAN) : 0) |
                        (choice.threads ? COLUMN_BIT(COLUMN_THREAD) : 0) |
                        (choice.only_runnable ? COLUMN_BIT(COLUMN_STATE) : 0);
    Rows rows = {0};
    for (size_t i = 0; i < segment_count; i++) {
        rows.count = 0;
        segment_unpack_columns(segments[i], &rows, columns);
        add_rows(&series, choice, &rows);
    }
    rows_release(&rows);
    if (is_duration)
        accumulate(series.sums, series.count);
    size_t *recorded = count_recorded(&series, &choice.profile->recorded_ms.items[span.source]);
    bool has_squares = series.squares && series.squares != series.sums;
    for (int is_squares = 0; is_squares <= has_squares; is_squares++) {
        double *values = is_squares ? series.squares : series.sums;
        if (recorded[series.count] < series.count)
            fill_unrecorded(&series, recorded, values);
        accumulate(values, series.count);
    }
    free(recorded);
    return series;
}

Series series_open(Stretch span, int64_t bin_ms)
{
    size_t count = (size_t)GREATER(range_length(span.ms) / bin_ms, 1);
    return (Series){span, bin_ms, count, NEW_ARRAY(double, count + 3)};
}

void series_add(Series *series, TimeRange ms, double weight)
{
    double from = (double)(ms.from - series->span.ms.from) / (double)series->bin_ms,
           length = (double)range_length(ms) / (double)series->bin_ms;
    add_step(series->sums, series->count, from, weight / length);
    add_step(series->sums, series->count, from + length, -weight / length);
}

void series_close(Series *series)
{
    accumulate(series->sums, series->count);
    accumulate(series->sums, series->count);
}

void series_release(Series *series)
{
    if (series->squares != series->sums)
        free(series->squares);
    free(series->sums);
}
