#include "query/fold.h"

#include "base/sort.h"

#include <math.h>

enum { FIRST_SLOT_BITS = 10, CACHED_SLOT_BITS = 12, BATCH_PARTS = 64 };

typedef struct {
    int64_t start_ms;
    uint32_t thread, stack;
    int64_t sums[MEASURE_LIMIT];
    double squares;
} Entry;

struct Fold {
    FoldRule rule;
    Column columns[MEASURE_LIMIT];
    size_t column_count, weighed;
    VEC(Entry) entries;
    uint32_t *slots; /* an entry's index plus one; 0 is free */
    unsigned slot_bits;
    Entry batch[BATCH_PARTS]; /* what has yet to be added to the entries */
    size_t batch_count;
};

Fold *fold_new(FoldRule rule)
{
    Fold *fold = NEW(Fold);
    *fold = (Fold){rule, .slots = NEW_ARRAY(uint32_t, (size_t)1 << FIRST_SLOT_BITS),
                   .slot_bits = FIRST_SLOT_BITS};
    FOR_EACH_COLUMN (c, rule.values) {
        fold->weighed = c == rule.weighed ? fold->column_count : fold->weighed;
        fold->columns[fold->column_count++] = (Column)c;
    }
    return fold;
}

void fold_free(Fold *fold)
{
    if (!fold)
        return;
    free(fold->entries.items);
    free(fold->slots);
    free(fold);
}

static inline bool have_same_key(const Entry *a, const Entry *b)
{
    return a->start_ms == b->start_ms && a->thread == b->thread && a->stack == b->stack;
}

static inline size_t home_of(const Fold *fold, const Entry *key)
{
    uint64_t mixed = (uint64_t)key->start_ms * UINT64_C(0xff51afd7ed558ccd) +
                     ((uint64_t)key->thread << 32 | key->stack);
    return (size_t)(mixed * UINT64_C(0x9e3779b97f4a7c15) >> (64 - fold->slot_bits));
}

static inline uint32_t *find_slot(const Fold *fold, const Entry *key)
{
    size_t mask = ((size_t)1 << fold->slot_bits) - 1, at = home_of(fold, key);
    while (fold->slots[at] && !have_same_key(&fold->entries.items[fold->slots[at] - 1], key))
        at = (at + 1) & mask;
    return &fold->slots[at];
}

static void grow_slots(Fold *fold)
{
    free(fold->slots);
    fold->slots = memory_bulk_zeroed((size_t)1 << (fold->slot_bits += 2), sizeof *fold->slots);
    size_t mask = ((size_t)1 << fold->slot_bits) - 1;
    for (size_t i = 0; i < fold->entries.count; i++) {
        size_t at = home_of(fold, &fold->entries.items[i]);
        while (fold->slots[at])
            at = (at + 1) & mask;
        fold->slots[at] = (uint32_t)i + 1;
    }
}

static inline void add_part(const Fold *fold, Entry *entry, const Entry *part)
{
    for (size_t c = 0; c < fold->column_count; c++)
        entry->sums[c] = add_saturating(entry->sums[c], part->sums[c]);
    entry->squares += part->squares;
}

/* A large fold mostly waits for memory, and in a batch those waits overlap. */
static void add_batch(Fold *fold)
{
    const Entry *batch = fold->batch, *end = batch + fold->batch_count;
    if (2 * (fold->entries.count + BATCH_PARTS) > (size_t)1 << fold->slot_bits)
        grow_slots(fold);
    if (fold->slot_bits > CACHED_SLOT_BITS) {
        for (const Entry *part = batch; part < end; part++)
            PREFETCH(&fold->slots[home_of(fold, part)]);
        for (const Entry *part = batch; part < end; part++) {
            uint32_t slot = fold->slots[home_of(fold, part)];
            PREFETCH(&fold->entries.items[slot - (slot > 0)]);
        }
    }
    for (const Entry *part = batch; part < end; part++) {
        uint32_t *slot = find_slot(fold, part);
        if (*slot) {
            add_part(fold, &fold->entries.items[*slot - 1], part);
        } else {
            VEC_PUSH(&fold->entries, *part);
            *slot = (uint32_t)fold->entries.count;
        }
    }
    fold->batch_count = 0;
}

/* Its sums are the caller's to set. */
static inline Entry *new_part(Fold *fold, int64_t start_ms, uint32_t thread, uint32_t stack)
{
    if (fold->batch_count == BATCH_PARTS)
        add_batch(fold);
    Entry *part = &fold->batch[fold->batch_count++];
    part->start_ms = start_ms;
    part->thread = thread;
    part->stack = stack;
    return part;
}

static inline TimeRange cell_at(const TimeCells *cells, int64_t time_ms)
{
    if (!cells->grain_ms)
        return cells->whole_ms;
    int64_t from = divide_time(time_ms, cells->grain_ms) * cells->grain_ms;
    TimeRange cell = {from, from + cells->grain_ms};
    const TimeRanges *gaps = cells->gaps;
    size_t next = gaps ? ranges_first_after(gaps, time_ms) : 0;
    if (next)
        cell.from = GREATER(cell.from, gaps->items[next - 1].to);
    if (gaps && next < gaps->count)
        cell.to = LESSER(cell.to, gaps->items[next].from);
    return cell;
}

static inline uint32_t leader_of(const FoldRule *rule, const Rows *rows, size_t row)
{
    int64_t thread = rows->column[COLUMN_THREAD][row];
    return rule->leaders ? rule->leaders[thread] : (uint32_t)thread;
}

static inline uint32_t stack_of(const FoldRule *rule, const Rows *rows, size_t row)
{
    uint32_t stack = (uint32_t)rows->column[COLUMN_STACK][row];
    return rule->keeps_stacks ? stack : rule->stack_leaders ? rule->stack_leaders[stack] : 0;
}

/* Fills in how much of each of a row's values lies before a time. */
static void values_before(const Fold *fold, const Rows *rows, size_t row, int64_t time_ms,
                          int64_t *values)
{
    Spread spread = fold->rule.spread;
    int64_t start = rows->column[COLUMN_START][row], span = rows->column[COLUMN_SPAN][row];
    int64_t elapsed = CLAMP(time_ms, fold->rule.clip_ms.from, fold->rule.clip_ms.to) - start;
    int64_t count = rows->column[COLUMN_COUNT][row],
            samples = spread == SPREAD_SAMPLES ? spread_before(spread, count, span, elapsed) : 0;
    for (size_t c = 0; c < fold->column_count; c++) {
        int64_t whole = rows->column[fold->columns[c]][row];
        if (spread == SPREAD_SAMPLES)
            values[c] = share_of_samples(whole, samples, count);
        else if (fold->columns[c] == COLUMN_DURATION)
            values[c] = spread_before(spread, whole, span, elapsed);
        else
            values[c] = time_ms > start ? whole : 0;
    }
}

/* Returns how many cells the row touches. */
static size_t add_spread_row(Fold *fold, const Rows *rows, size_t row, size_t budget)
{
    const FoldRule *rule = &fold->rule;
    int64_t start = rows->column[COLUMN_START][row];
    int64_t end = LESSER(start + rows->column[COLUMN_SPAN][row] + 1, rule->clip_ms.to);
    int64_t done[MEASURE_LIMIT], upto[MEASURE_LIMIT];
    values_before(fold, rows, row, start, done);
    size_t cells = 0;
    TimeRange cell = {.to = GREATER(start, rule->clip_ms.from)};
    do {
        cell = cell_at(&rule->cells, cell.to);
        values_before(fold, rows, row, cell.to, upto);
        if (memcmp(done, upto, fold->column_count * sizeof *done) == 0)
            continue;
        Entry *part =
            new_part(fold, cell.from, leader_of(rule, rows, row), stack_of(rule, rows, row));
        for (size_t c = 0; c < fold->column_count; c++) {
            part->sums[c] = upto[c] - done[c];
            done[c] = upto[c];
        }
        part->squares = (double)part->sums[fold->weighed] * (double)part->sums[fold->weighed];
    } while (++cells <= budget && cell.to < end);
    return cells;
}

size_t fold_add(Fold *fold, const Rows *rows, size_t budget)
{
    const FoldRule rule = fold->rule;
    const int64_t *starts = rows->column[COLUMN_START], *spans = rows->column[COLUMN_SPAN];
    const int64_t *values[MEASURE_LIMIT];
    const size_t column_count = fold->column_count, weighed = fold->weighed;
    for (size_t c = 0; c < column_count; c++)
        values[c] = rows->column[fold->columns[c]];
    size_t cost = rows->count;
    for (size_t row = 0; row < rows->count && cost <= budget; row++) {
        int64_t start = starts[row];
        TimeRange cell = cell_at(&rule.cells, start), inside = range_overlap(cell, rule.clip_ms);
        if (spans[row] && (start < inside.from || start + spans[row] >= inside.to)) {
            cost += add_spread_row(fold, rows, row, budget - cost);
            continue;
        }
        Entry *part =
            new_part(fold, cell.from, leader_of(&rule, rows, row), stack_of(&rule, rows, row));
        for (size_t c = 0; c < column_count; c++)
            part->sums[c] = values[c][row];
        part->squares = (double)values[weighed][row] * (double)values[weighed][row];
    }
    add_batch(fold);
    return cost;
}

void fold_add_folded(Fold *fold, const Rows *rows)
{
    const FoldRule *rule = &fold->rule;
    for (size_t row = 0; row < rows->count; row++) {
        Entry *part = new_part(fold, cell_at(&rule->cells, rows->column[COLUMN_START][row]).from,
                               leader_of(rule, rows, row), stack_of(rule, rows, row));
        for (size_t c = 0; c < fold->column_count; c++)
            part->sums[c] = rows->column[fold->columns[c]][row];
        double value = (double)rows->column[rule->weighed][row];
        part->squares =
            rule->keeps_stacks ? value * value / (double)rows->column[COLUMN_WEIGHT][row] : 0;
    }
    add_batch(fold);
}

/* Free the array. */
static SortItem *order_entries(const Fold *fold)
{
    size_t count = fold->entries.count;
    const Entry *entries = fold->entries.items;
    SortItem *order = memory_bulk(2 * count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortItem){entries[i].stack, i};
    sort_by_key(order, order + count, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = entries[order[i].index].start_ms;
    sort_by_key(order, order + count, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = entries[order[i].index].thread;
    sort_by_key(order, order + count, count);
    return order;
}

void fold_result(const Fold *fold, Rows *rows)
{
    const FoldRule *rule = &fold->rule;
    rows_start(rows,
               BASIC_COLUMNS | rule->values | (rule->keeps_stacks ? COLUMN_BIT(COLUMN_WEIGHT) : 0));
    rows_reserve(rows, fold->entries.count);
    rows->count = fold->entries.count;
    SortItem *order = order_entries(fold);
    for (size_t row = 0; row < rows->count; row++) {
        const Entry *entry = &fold->entries.items[order[row].index];
        rows->column[COLUMN_START][row] = entry->start_ms;
        rows->column[COLUMN_SPAN][row] = range_length(cell_at(&rule->cells, entry->start_ms));
        rows->column[COLUMN_THREAD][row] = entry->thread;
        rows->column[COLUMN_STACK][row] = entry->stack;
        for (size_t c = 0; c < fold->column_count; c++)
            rows->column[fold->columns[c]][row] = entry->sums[c];
        double sum = (double)entry->sums[fold->weighed];
        if (rule->keeps_stacks)
            rows->column[COLUMN_WEIGHT][row] =
                sum > 0 ? GREATER(llround(sum * sum / entry->squares), 1) : 1;
    }
    free(order);
}
