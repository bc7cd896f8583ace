#include "query/stack_totals.h"

#include "base/key_map.h"

/* The groups of the dimensions down to one depth, as they come. */
typedef struct {
    KeyMap ids;
    VEC(SortItem) groups; /* the key is the group above, over 32 bits of this depth's value */
} Level;

/* The first dimension's values are its groups, so that one dimension costs no lookup. */
static uint32_t group_of(Split split, Level *levels, const Rows *rows, size_t row)
{
    uint32_t group = split.count ? dimension_value(split.items, rows, row) : 0;
    for (size_t depth = 1; depth < split.count; depth++) {
        Level *level = &levels[depth];
        uint64_t key = (uint64_t)group << 32 | dimension_value(&split.items[depth], rows, row);
        group = key_map_get(&level->ids, key);
        if (group == NO_ID) {
            group = (uint32_t)level->groups.count;
            key_map_put(&level->ids, key, group);
            VEC_PUSH(&level->groups, (SortItem){(int64_t)key, group});
        }
    }
    return group;
}

static void renumber_groups(SortItem *items, size_t count, const uint32_t *ranks)
{
    for (size_t i = 0; ranks && i < count; i++)
        items[i].key = (int64_t)ranks[line_group(items[i])] << 32 | (uint32_t)items[i].key;
    sort_by_key(items, NULL, count);
}

/* Numbers the groups by their values, and sorts the lines. */
static void finish(StackTotals *totals, Level *levels)
{
    size_t width = totals->split.count;
    totals->group_count = width ? totals->split.items->values.count : 1;
    totals->group_values = NEW_ARRAY(uint32_t, totals->group_count * width);
    for (uint32_t value = 0; width && value < totals->group_count; value++)
        totals->group_values[value * width] = value;
    uint32_t *ranks = NULL;
    for (size_t depth = 1; depth < width; depth++) {
        SortItem *groups = levels[depth].groups.items;
        totals->group_count = levels[depth].groups.count;
        renumber_groups(groups, totals->group_count, ranks);
        ranks = memory_resize(ranks, totals->group_count, sizeof *ranks);
        uint32_t *values = NEW_ARRAY(uint32_t, totals->group_count * width);
        for (uint32_t rank = 0; rank < totals->group_count; rank++) {
            ranks[groups[rank].index] = rank;
            memcpy(&values[rank * width], &totals->group_values[line_group(groups[rank]) * width],
                   depth * sizeof *values);
            values[rank * width + depth] = (uint32_t)groups[rank].key;
        }
        free(totals->group_values);
        totals->group_values = values;
        free(groups);
        free(levels[depth].ids.slots);
    }
    renumber_groups(totals->lines.items, totals->lines.count, ranks);
    free(ranks);
}

StackTotals stack_totals(const Dataset *dataset, const Table *table, const Measure *measure,
                         Split split)
{
    StackTotals totals = {.split = split};
    Level *levels = NEW_ARRAY(Level, split.count);
    ColumnSet columns = 0;
    for (size_t depth = 0; depth < split.count; depth++)
        columns |= COLUMN_BIT(split.items[depth].column);
    /* Each stack remembers its last line, which without a split is its only one. */
    KeyMap line_of = {0};
    uint32_t *last_line = NEW_ARRAY(uint32_t, dataset->stacks.count);
    Rows rows = {0}, scratch = {0};
    for (size_t s = 0; s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        rows.count = 0;
        dataset_unpack(dataset, segment, &rows, columns);
        const int64_t *values = dataset_values(dataset, measure, segment, &scratch);
        Side side = dataset->sources.items[dataset_source_of(dataset, segment)].side;
        for (size_t i = 0; i < rows.count; i++) {
            int64_t stack = rows.column[COLUMN_STACK][i];
            int64_t key = (int64_t)group_of(split, levels, &rows, i) << 32 | stack;
            uint32_t line = last_line[stack] - 1;
            if (split.count && (line >= totals.lines.count || totals.lines.items[line].key != key))
                line = key_map_get(&line_of, (uint64_t)key);
            if (line >= totals.values.count) {
                line = (uint32_t)totals.values.count;
                if (split.count)
                    key_map_put(&line_of, (uint64_t)key, line);
                VEC_PUSH(&totals.lines, (SortItem){key, line});
                VEC_PUSH(&totals.values, (SideValues){{0}});
            }
            last_line[stack] = line + 1;
            int64_t *sum = &totals.values.items[line].of[side];
            *sum = add_saturating(*sum, values[i]);
        }
    }
    finish(&totals, levels);
    rows_release(&rows);
    rows_release(&scratch);
    free(line_of.slots);
    free(levels);
    free(last_line);
    return totals;
}

void stack_totals_release(StackTotals *totals)
{
    free(totals->lines.items);
    free(totals->values.items);
    free(totals->group_values);
}

void stack_totals_coarsen(StackTotals *totals, double grain)
{
    for (Side side = SIDE_BASELINE; grain > 0 && side < SIDE_COUNT; side++) {
        double left_over = 0;
        for (size_t i = 0; i < totals->lines.count; i++) {
            int64_t *value = &totals->values.items[totals->lines.items[i].index].of[side];
            left_over += (double)*value;
            *value = (int64_t)LESSER(left_over / grain, 9e18);
            left_over = GREATER(left_over - (double)*value * grain, 0);
        }
    }
}
