#include "output/preview.h"

#include "profile/stack_totals.h"

#include <assert.h>

enum { FEWEST_ROWS = 1 << 20, FEWEST_ROWS_PER_STACK = 4, MOST_RECORDED_GRAINS = 1 << 17 };

int64_t preview_grain_ms(const Dataset *dataset, const Profile *profile)
{
    /* On a usual screen, each divides the cells that the page chooses for so much time. */
    static const int64_t grains_ms[] = {100, 1000, 10000, 60000};
    if (profile != dataset->profiles.items || dataset->compares ||
        profile->row_count < GREATER(FEWEST_ROWS, FEWEST_ROWS_PER_STACK * profile->stacks.count) ||
        profile->stacks.count > BLOCK_ROW_LIMIT)
        return 0;
    for (size_t s = 0; s < profile->segments.count; s++)
        if (profile->segments.items[s]->columns[COLUMN_SPAN].most)
            return 0;
    int64_t axis_ms = range_length(dataset->axis_ms),
            recorded_ms = LESSER(dataset_recorded_ms(dataset), axis_ms);
    for (size_t i = 0; i < LENGTH(grains_ms); i++) {
        int64_t grain =
            ceiling_divide(grains_ms[i], dataset->resolution_ms) * dataset->resolution_ms;
        if (recorded_ms / grain < MOST_RECORDED_GRAINS)
            return axis_ms / grain + 2 <= BLOCK_ROW_LIMIT ? grain : 0;
    }
    return 0;
}

/* Rows at the axis's start, with stack 0 and nothing in the measure's base. */
static int64_t *start_rows(Block *block, const Dataset *dataset, const Measure *measure,
                           size_t count)
{
    Rows *rows = &block->rows;
    rows->count = 0;
    rows_reserve(rows, count);
    rows->count = count;
    block->varying = 1u << COLUMN_START | 1u << COLUMN_STACK | 1u << measure->base;
    for (Column c = COLUMN_START; c < COLUMN_LIMIT; c++)
        for (size_t i = 0; i < (block->varying >> c & 1 ? count : 1); i++)
            rows->column[c][i] = c == COLUMN_START ? dataset->axis_ms.from : c == measure->factor;
    return rows->column[measure->base];
}

void preview_by_time(Block *block, const Dataset *dataset, const Profile *profile)
{
    const Measure *measure = profile->measures[0];
    int64_t grain = preview_grain_ms(dataset, profile);
    assert(grain > 0);
    int64_t first = dataset->axis_ms.from / grain;
    size_t count = (size_t)((dataset->axis_ms.to - 1) / grain - first + 1);
    int64_t *totals = start_rows(block, dataset, measure, count);
    for (size_t i = 1; i < count; i++)
        block->rows.column[COLUMN_START][i] = (first + (int64_t)i) * grain;
    Rows times = {0}, scratch = {0};
    for (size_t s = 0; s < profile->segments.count; s++, times.count = 0) {
        const int64_t *values =
            dataset_values(dataset, measure, profile->segments.items[s], &scratch);
        segment_unpack_columns(profile->segments.items[s], &times, 1u << COLUMN_START);
        for (size_t i = 0; i < times.count; i++) {
            int64_t at = divide_time(times.column[COLUMN_START][i], grain) - first;
            int64_t *total = &totals[CLAMP(at, 0, (int64_t)count - 1)];
            *total = add_saturating(*total, values[i]);
        }
    }
    rows_release(&times);
    rows_release(&scratch);
}

void preview_by_stack(Block *block, const Dataset *dataset, const Profile *profile)
{
    StackTotals totals = stack_totals(dataset, profile, profile->measures[0], false);
    int64_t *values = start_rows(block, dataset, profile->measures[0], totals.lines.count);
    for (size_t i = 0; i < totals.lines.count; i++) {
        SortItem line = totals.lines.items[i];
        block->rows.column[COLUMN_STACK][i] = id_set_rank(&profile->stacks, (size_t)line.key);
        values[i] = totals.values.items[line.index].of[SIDE_BASELINE];
    }
    stack_totals_release(&totals);
}
