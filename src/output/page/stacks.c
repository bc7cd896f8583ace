#include "output/page/stacks.h"

#include "base/key_map.h"
#include "base/sort.h"
#include "model/activities.h"

enum { RECENT_BITS = 14 };
#define VARIANT_COLUMNS (COLUMN_BIT(COLUMN_STATE) | COLUMN_BIT(COLUMN_LABELS))

/* Replaces the dataset's stacks with paths. */
static void find_paths(const PageStacks *stacks, int64_t *column, size_t count)
{
    const IdSet *own = &stacks->table->stacks;
    for (size_t i = 0; own->count != stacks->dataset->stacks.count && i < count; i++)
        column[i] = id_set_rank(own, (size_t)column[i]);
    for (size_t i = 0; stacks->path_of_rank && i < count; i++)
        column[i] = stacks->path_of_rank[column[i]];
}

static int64_t variant_of(const Rows *rows, size_t row)
{
    return rows->column[COLUMN_LABELS][row] * STATE_COUNT + rows->column[COLUMN_STATE][row];
}

/* The variant of all its rows, or -1. */
static int64_t only_variant(const Table *table)
{
    int64_t only = -1;
    for (size_t s = 0; s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        int64_t own = segment_range(segment, COLUMN_LABELS).least * STATE_COUNT +
                      segment_range(segment, COLUMN_STATE).least;
        if (segment_varies(segment, COLUMN_LABELS) || segment_varies(segment, COLUMN_STATE) ||
            (s && own != only))
            return -1;
        only = own;
    }
    return only;
}

static void list_variants(PageStacks *stacks)
{
    const Table *table = stacks->table;
    KeyMap known = {0};
    /* Most rows repeat a recent one, which spares them the larger table. */
    int64_t *recent = memory_bulk((size_t)1 << RECENT_BITS, sizeof *recent);
    memset(recent, 0xff, sizeof *recent << RECENT_BITS);
    Rows rows = {0};
    for (size_t s = 0; s < table->segments.count; s++, rows.count = 0) {
        dataset_unpack(stacks->dataset, table->segments.items[s], &rows, VARIANT_COLUMNS);
        for (size_t i = 0; i < rows.count; i++) {
            int64_t pair = rows.column[COLUMN_STACK][i] << 32 | variant_of(&rows, i);
            int64_t *slot = &recent[bits_hash((uint64_t)pair) >> (32 - RECENT_BITS)];
            if (*slot == pair)
                continue;
            *slot = pair;
            find_paths(stacks, &rows.column[COLUMN_STACK][i], 1);
            pair = rows.column[COLUMN_STACK][i] << 32 | variant_of(&rows, i);
            if (key_map_get(&known, (uint64_t)pair) == NO_ID) {
                key_map_put(&known, (uint64_t)pair, 0);
                VEC_PUSH(&stacks->stacks, pair);
            }
        }
    }
    sort_words(stacks->stacks.items, NULL, stacks->stacks.count, 0);
    stacks->first_of_path = NEW_ARRAY(uint32_t, stacks->paths.count + 1);
    stacks->first_of_path[stacks->paths.count] = (uint32_t)stacks->stacks.count;
    for (size_t i = stacks->stacks.count; i--;)
        stacks->first_of_path[stacks->stacks.items[i] >> 32] = (uint32_t)i;
    rows_release(&rows);
    free(recent);
    free(known.slots);
}

static void find_activity_leaders(PageStacks *stacks)
{
    uint8_t *activities = activities_of_sets(&stacks->dataset->labels);
    uint32_t leaders[ACTIVITY_NONE + 1], count = (uint32_t)stacks->stacks.count;
    memset(leaders, 0xff, sizeof leaders);
    stacks->activity_leaders = NEW_ARRAY(uint32_t, count);
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++) {
        Activity own = activities[page_stack_variant(stacks, i) / STATE_COUNT];
        stacks->activity_leaders[i] = leaders[own] = LESSER(leaders[own], i);
        has_any |= own != ACTIVITY_NONE;
    }
    if (!has_any) {
        free(stacks->activity_leaders);
        stacks->activity_leaders = NULL;
    }
    free(activities);
}

PageStacks page_stacks_make(const Dataset *dataset, const Table *table, const Detail *detail)
{
    PageStacks stacks = {dataset, table};
    if (!kind_has_stacks(table->kind))
        return stacks;
    stacks.paths = paths_list(dataset, table);
    if (detail->rare_share)
        stacks.path_of_rank = paths_cut_rare(&stacks.paths, dataset, table, detail);
    int64_t variant = only_variant(table);
    if (variant < 0)
        list_variants(&stacks);
    for (int64_t path = 0; variant >= 0 && path < (int64_t)stacks.paths.count; path++)
        VEC_PUSH(&stacks.stacks, path << 32 | variant);
    find_activity_leaders(&stacks);
    return stacks;
}

void page_stacks_release(PageStacks *stacks)
{
    free(stacks->paths.items);
    free(stacks->path_of_rank);
    free(stacks->stacks.items);
    free(stacks->first_of_path);
    free(stacks->activity_leaders);
}

void page_stacks_unpack(const PageStacks *stacks, const Segment *segment, Rows *rows,
                        ColumnSet columns, Rows *scratch)
{
    size_t first = rows->count, count = segment->count;
    dataset_unpack(stacks->dataset, segment, rows, columns);
    int64_t *column = rows->column[COLUMN_STACK] + first;
    if (!stacks->paths.count) {
        memset(column, 0, count * sizeof *column);
        return;
    }
    find_paths(stacks, column, count);
    if (!stacks->first_of_path)
        return;
    scratch->count = 0;
    segment_unpack_columns(segment, scratch, VARIANT_COLUMNS);
    for (size_t i = 0; i < count; i++) {
        size_t start = stacks->first_of_path[column[i]], at;
        int64_t pair = column[i] << 32 | variant_of(scratch, i);
        BISECT(at, stacks->first_of_path[column[i] + 1] - start - 1,
               stacks->stacks.items[start + at] < pair);
        column[i] = (int64_t)(start + at);
    }
}
