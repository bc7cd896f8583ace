#include "output/page/block.h"

#include "base/sort.h"
#include "output/page/numbers.h"

/* A stack that is more than one in so many rows is listed, and then goes by its place there. */
enum { COMMON_STACK_SHARE = 4096, FEWEST_COMMON_ROWS = 8 };

/* Columns of the writer's `work`, which hold no more than lists of numbers. */
#define NUMBERS COLUMN_START
#define SPARE COLUMN_SPAN
#define BASIS COLUMN_STACK

typedef struct {
    Buffer *out;
    BlockStyle style;
    size_t count;
    int64_t *column[COLUMN_LIMIT];
    int64_t *numbers, *spare, *basis;
} Block;

void block_writer_release(BlockWriter *writer)
{
    rows_release(&writer->work);
    free(writer->by_stack);
}

static void reserve_work(BlockWriter *writer, size_t count)
{
    rows_start(&writer->work, COLUMN_BIT(NUMBERS) | COLUMN_BIT(SPARE) | COLUMN_BIT(BASIS));
    rows_reserve(&writer->work, count + 1);
}

/* A thread's events were recorded in order of time, or nearly, and they stay in that order. */
void block_order(BlockWriter *writer, Rows *rows)
{
    size_t count = rows->count;
    reserve_work(writer, count);
    int64_t *order = writer->work.column[NUMBERS], *spare = writer->work.column[SPARE];
    int64_t *threads = rows->column[COLUMN_THREAD];
    for (size_t i = 0; i < count; i++)
        order[i] = threads[i] << BLOCK_INDEX_BITS | (int64_t)i;
    sort_words(order, spare, count, BLOCK_INDEX_BITS);
    for (size_t i = 0; i < count; i++) {
        threads[i] = order[i] >> BLOCK_INDEX_BITS;
        order[i] &= (1 << BLOCK_INDEX_BITS) - 1;
    }
    FOR_EACH_COLUMN (c, rows->columns & ~COLUMN_BIT(COLUMN_THREAD)) {
        int64_t *values = rows->column[c];
        if (count < 2 || memcmp(values, values + 1, (count - 1) * sizeof *values) == 0)
            continue;
        for (size_t i = 0; i < count; i++)
            spare[i] = values[order[i]];
        memcpy(values, spare, count * sizeof *values);
    }
}

static void write_threads(Block *b)
{
    const int64_t *threads = b->column[COLUMN_THREAD];
    size_t runs = 0;
    for (size_t first = 0, end = 0; first < b->count; first = end, runs++) {
        while (end < b->count && threads[end] == threads[first])
            end++;
        b->numbers[runs] = threads[first] - (first ? threads[first - 1] : 0);
        b->spare[runs] = (int64_t)(end - first);
    }
    buffer_varint(b->out, runs);
    numbers_append(b->out, b->numbers, runs);
    numbers_append(b->out, b->spare, runs);
}

/* Only a batch of several samples has a span, and that follows from their number. */
static void write_batch_spans(Block *b)
{
    const int64_t *counts = b->column[COLUMN_COUNT], *spans = b->column[COLUMN_SPAN];
    size_t batches = 0;
    for (size_t i = 0; i < b->count; i++) {
        b->numbers[batches] = spans[i];
        b->basis[batches] = counts[i] - 1;
        batches += counts[i] > 1;
    }
    numbers_append_forecast(b->out, b->numbers, batches, (Forecast){b->basis}, b->spare);
}

/* In buckets, after the end of the thread's row before; a folded row's after that one's start. */
static TimeRange write_starts(Block *b)
{
    const int64_t *starts = b->column[COLUMN_START], *spans = b->column[COLUMN_SPAN],
                  *threads = b->column[COLUMN_THREAD];
    const int64_t resolution = b->style.resolution_ms, reach = b->style.is_folded ? 0 : -1;
    int64_t first = divide_time(values_range(starts, b->count).least, resolution), before = first;
    TimeRange time = {first * resolution, 0};
    size_t offsets = 0;
    for (size_t i = 0; i < b->count; i++) {
        int64_t bucket = divide_time(starts[i], resolution), end = starts[i] + spans[i];
        b->numbers[i] =
            numbers_zigzag(bucket - (i && threads[i] == threads[i - 1] ? before : first));
        b->spare[offsets] = starts[i] - bucket * resolution;
        offsets += spans[i] > 0;
        before = divide_time(starts[i] + (spans[i] & reach), resolution);
        time.to = GREATER(time.to, end - reach);
    }
    numbers_append(b->out, b->numbers, b->count);
    numbers_append(b->out, b->spare, offsets);
    return time;
}

/* Folded rows of one thread and cell are in order of stack. */
static void write_stack_steps(Block *b)
{
    const int64_t *stacks = b->column[COLUMN_STACK], *starts = b->column[COLUMN_START],
                  *threads = b->column[COLUMN_THREAD];
    for (size_t i = 0; i < b->count; i++) {
        bool follows = i && threads[i] == threads[i - 1] && starts[i] == starts[i - 1];
        b->numbers[i] = stacks[i] - (follows ? stacks[i - 1] : 0);
    }
    numbers_append(b->out, b->numbers, b->count);
}

static void write_stacks(Block *b, BlockWriter *writer)
{
    if (writer->stack_capacity <= b->style.stack_count) {
        free(writer->by_stack);
        writer->by_stack = NEW_ARRAY(uint32_t, writer->stack_capacity = b->style.stack_count + 1);
    }
    const int64_t *stacks = b->column[COLUMN_STACK];
    uint32_t *by_stack = writer->by_stack;
    uint32_t enough = (uint32_t)GREATER(b->count / COMMON_STACK_SHARE, FEWEST_COMMON_ROWS);
    VEC(SortItem) common = {0};
    for (size_t i = 0; i < b->count; i++)
        if (++by_stack[stacks[i]] == enough)
            VEC_PUSH(&common, (SortItem){0, (size_t)stacks[i]});
    for (size_t i = 0; i < common.count; i++)
        common.items[i].key = -(int64_t)by_stack[common.items[i].index];
    sort_by_key(common.items, NULL, common.count);
    /* Counts are lower than any place from here on. */
    const uint32_t first_place = (uint32_t)b->count + 1;
    for (size_t i = 0; i < common.count; i++) {
        by_stack[common.items[i].index] = first_place + (uint32_t)i;
        b->spare[i] = (int64_t)common.items[i].index;
    }
    for (size_t i = 0; i < b->count; i++) {
        uint32_t place = by_stack[stacks[i]];
        b->numbers[i] =
            place >= first_place ? place - first_place : (int64_t)common.count + stacks[i];
    }
    for (size_t i = 0; i < b->count; i++)
        by_stack[stacks[i]] = 0;
    buffer_varint(b->out, common.count);
    numbers_append(b->out, b->spare, common.count);
    numbers_append(b->out, b->numbers, b->count);
    free(common.items);
}

static void write_value(Block *b, Column column)
{
    ValueType type = COLUMN_TRAITS[column].type;
    bool is_own_length =
        column == COLUMN_DURATION && b->style.spread == SPREAD_EVEN && !b->style.is_folded;
    Forecast forecast = {b->column[is_own_length ? COLUMN_SPAN : COLUMN_COUNT],
                         b->style.may_round &&
                             (type == VALUE_NS || type == VALUE_BYTES || type == VALUE_LOAD),
                         column == COLUMN_DURATION ? b->style.interval_ns : 0};
    numbers_append_forecast(b->out, b->column[column], b->count, forecast, b->spare);
}

TimeRange block_write(Buffer *out, BlockWriter *writer, Rows *rows, size_t first, size_t count,
                      BlockStyle style)
{
    reserve_work(writer, count);
    int64_t *const *work = writer->work.column;
    Block b = {
        out, style, count, .numbers = work[NUMBERS], .spare = work[SPARE], .basis = work[BASIS]};
    FOR_EACH_COLUMN (c, rows->columns | BASIC_COLUMNS)
        b.column[c] = rows->column[c] + first;
    write_threads(&b);
    numbers_append_forecast(out, b.column[COLUMN_COUNT], count, (Forecast){0}, b.spare);
    if (style.spread == SPREAD_SAMPLES && !style.is_folded)
        write_batch_spans(&b);
    else
        numbers_append_forecast(out, b.column[COLUMN_SPAN], count, (Forecast){0}, b.spare);
    TimeRange time = write_starts(&b);
    if (style.is_folded)
        write_stack_steps(&b);
    else
        write_stacks(&b, writer);
    /* Folded rows may have the one, and others the other. */
    const ColumnSet last = COLUMN_BIT(COLUMN_WEIGHT) | COLUMN_BIT(COLUMN_OWNER);
    FOR_EACH_COLUMN (c, rows->columns & ~(BASIC_COLUMNS | last))
        write_value(&b, (Column)c);
    FOR_EACH_COLUMN (c, rows->columns & last)
        write_value(&b, (Column)c);
    return time;
}
