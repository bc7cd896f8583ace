#include "query/stack_totals.h"

#include "base/interner.h"
#include "base/key_map.h"

/* Ids differ between runs. */
static int64_t *thread_keys(const Dataset *dataset, bool by_thread)
{
    int64_t *keys = NEW_ARRAY(int64_t, dataset->threads.count);
    size_t *first_of_name = NEW_ARRAY(size_t, dataset->threads.count);
    Interner *names = interner_new();
    for (size_t i = 0; by_thread && i < dataset->threads.count; i++) {
        Text name = dataset->threads.items[i].name;
        size_t *first = &first_of_name[interner_add(names, name.data, name.size)];
        *first = *first && dataset->compares ? *first : i + 1;
        keys[i] = (int64_t)(*first - 1) << 32;
    }
    interner_free(names);
    free(first_of_name);
    return keys;
}

StackTotals stack_totals(const Dataset *dataset, const Table *profile, const Measure *measure,
                         bool by_thread)
{
    StackTotals totals = {0};
    int64_t *keys = thread_keys(dataset, by_thread);
    /* Each stack remembers its last line, which without threads is its only one. */
    KeyMap line_of = {0};
    uint32_t *last_line = NEW_ARRAY(uint32_t, dataset->stacks.count);
    Rows rows = {0}, scratch = {0};
    for (size_t s = 0; s < profile->segments.count; s++) {
        rows.count = 0;
        dataset_unpack(dataset, profile->segments.items[s], &rows,
                       by_thread ? COLUMN_BIT(COLUMN_THREAD) : 0);
        const int64_t *values =
            dataset_values(dataset, measure, profile->segments.items[s], &scratch);
        Side side =
            dataset->sources.items[dataset_source_of(dataset, profile->segments.items[s])].side;
        for (size_t i = 0; i < rows.count; i++) {
            int64_t key = (by_thread ? keys[rows.column[COLUMN_THREAD][i]] : 0) |
                          rows.column[COLUMN_STACK][i];
            uint32_t *last = &last_line[rows.column[COLUMN_STACK][i]], line = *last - 1;
            if (by_thread && (line >= totals.lines.count || totals.lines.items[line].key != key))
                line = key_map_get(&line_of, (uint64_t)key);
            if (line >= totals.values.count) {
                line = (uint32_t)totals.values.count;
                if (by_thread)
                    key_map_put(&line_of, (uint64_t)key, line);
                VEC_PUSH(&totals.lines, (SortItem){key, line});
                VEC_PUSH(&totals.values, (SideValues){{0}});
            }
            *last = line + 1;
            int64_t *sum = &totals.values.items[line].of[side];
            *sum = add_saturating(*sum, values[i]);
        }
    }
    rows_release(&rows);
    rows_release(&scratch);
    free(line_of.slots);
    free(keys);
    free(last_line);
    sort_by_key(totals.lines.items, NULL, totals.lines.count);
    return totals;
}

void stack_totals_release(StackTotals *totals)
{
    free(totals->lines.items);
    free(totals->values.items);
}
