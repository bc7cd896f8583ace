#include "analysis/signals/growth.h"

#include <math.h>

enum { WINDOWS = 12, FEWEST_STEPS = 3 };
/* Shares of the whole rise, or of its mean pace. */
#define STILL_FLAT 0.08
#define NEARLY_THERE 0.97
#define RISING_PACE 0.25
#define RISING_STEPS 0.65
#define REAL_FALL 0.1

typedef struct {
    Reading floor;
    double most_before_floor;
} Window;

/* Returns how many have a reading. */
static size_t fill_windows(const Reading *readings, size_t count, Window *windows)
{
    TimeRange time = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < count; i++)
        time = range_hull(time, (TimeRange){readings[i].ms, readings[i].ms + 1});
    double window_ms = (double)range_length(time) / WINDOWS;
    for (size_t w = 0; w < WINDOWS; w++)
        windows[w] = (Window){{0, INFINITY}};
    for (int knows_floors = 0; knows_floors <= 1; knows_floors++) {
        for (size_t i = 0; i < count; i++) {
            size_t w =
                LESSER((size_t)((double)(readings[i].ms - time.from) / window_ms), WINDOWS - 1);
            if (!knows_floors && readings[i].value < windows[w].floor.value)
                windows[w].floor = readings[i];
            w += knows_floors && readings[i].ms >= windows[w].floor.ms;
            if (knows_floors && w < WINDOWS)
                windows[w].most_before_floor =
                    GREATER(windows[w].most_before_floor, readings[i].value);
        }
    }
    size_t kept = 0;
    for (size_t w = 0; w < WINDOWS; w++)
        if (isfinite(windows[w].floor.value))
            windows[kept++] = windows[w];
    return kept;
}

static double pace_between(const Window *a, const Window *b)
{
    return (b->floor.value - a->floor.value) / (double)GREATER(b->floor.ms - a->floor.ms, 1);
}

Growth growth_of_readings(const Reading *readings, size_t count)
{
    if (count <= FEWEST_STEPS)
        return (Growth){.first = 0};
    Window windows[WINDOWS];
    size_t used = fill_windows(readings, count, windows), top = 0, first = 0, last = 0;
    for (size_t w = 0; w < used; w++)
        top = windows[w].floor.value > windows[top].floor.value ? w : top;
    if (top < FEWEST_STEPS)
        return (Growth){.first = 0};
    double least = INFINITY;
    for (size_t w = 0; w < top; w++)
        least = LESSER(least, windows[w].floor.value);
    double rise = windows[top].floor.value - least;
    for (size_t w = 0; w < top; w++)
        first = windows[w].floor.value <= least + STILL_FLAT * rise ? w : first;
    for (last = first; windows[last].floor.value < least + NEARLY_THERE * rise;)
        last++;
    Growth growth = {.first = windows[first].floor.value,
                     windows[top].floor.value,
                     windows[used - 1].floor.value};
    double pace = pace_between(&windows[first], &windows[last]);
    size_t rising = 0;
    for (size_t w = first + 1; w <= last; w++) {
        rising += pace_between(&windows[w - 1], &windows[w]) >= RISING_PACE * pace;
        growth.has_falls |=
            windows[w].most_before_floor - windows[w].floor.value >= REAL_FALL * rise;
    }
    if (rising < FEWEST_STEPS || (double)rising < RISING_STEPS * (double)(last - first))
        return growth;
    growth.ms = (TimeRange){windows[first].floor.ms, windows[top].floor.ms + 1};
    growth.rises_at_first = first == 0;
    growth.still_rises =
        pace_between(&windows[used - 3], &windows[used - 1]) >= 2 * RISING_PACE * pace;
    return growth;
}

Growth growth_of_column(const Dataset *dataset, const Table *table, Column column, uint32_t source,
                        int64_t from_ms)
{
    VEC(Reading) readings = {0};
    Rows rows = {0};
    dataset_unpack_source(dataset, table, source, &rows,
                          COLUMN_BIT(COLUMN_START) | COLUMN_BIT(column));
    for (size_t i = 0; i < rows.count; i++)
        if (rows.column[column][i] && rows.column[COLUMN_START][i] >= from_ms)
            VEC_PUSH(&readings,
                     (Reading){rows.column[COLUMN_START][i], (double)rows.column[column][i]});
    Growth growth = growth_of_readings(readings.items, readings.count);
    rows_release(&rows);
    free(readings.items);
    return growth;
}
