#include "analysis/series.h"

/* Bins grow beyond the shortest only after two days without a break, or with hardly any rows. */
enum { SHORTEST_BIN_MS = 50, BIN_LIMIT = 1 << 22, BINS_PER_ROW = 64 };

/* Adds `level` to each bin from `at` on, and the right part of it to the bin that `at` is in. */
static void add_step(double *steps, size_t count, double at, double level)
{
    at = CLAMP(at, 0, (double)count);
    size_t bin = (size_t)at;
    double late = at - (double)bin;
    steps[bin + 1] += level * (1 - late);
    steps[bin + 2] += level * late;
}

static void add_rows(Series *series, RowChoice choice, const Rows *rows)
{
    const Measure *measure = choice.measure;
    const int64_t *start = rows->column[COLUMN_START], *base = rows->column[measure->base];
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

Series series_build(RowChoice choice, Span span, double rows_per_ms, Segment *const *segments,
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
    unsigned columns = 1u << COLUMN_START | 1u << choice.measure->base |
                       (choice.threads ? 1u << COLUMN_THREAD : 0) |
                       (choice.only_runnable ? 1u << COLUMN_STATE : 0);
    Rows rows = {0};
    for (size_t i = 0; i < segment_count; i++) {
        rows.count = 0;
        segment_unpack_columns(segments[i], &rows, columns);
        add_rows(&series, choice, &rows);
    }
    rows_release(&rows);
    accumulate(series.sums, series.count);
    if (series.squares != series.sums)
        accumulate(is_duration ? series.sums : series.squares, series.count);
    return series;
}

void series_release(Series *series)
{
    if (series->squares != series->sums)
        free(series->squares);
    free(series->sums);
}
