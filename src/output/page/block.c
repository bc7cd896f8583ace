#include "output/page/block.h"

#include "base/sort.h"

/* Rows are sorted as words: a key above the row's index. Milliseconds fit in the other 43 bits for
 * 278 years. */
enum { INDEX_BITS = BLOCK_INDEX_BITS, INDEX_MASK = BLOCK_ROW_LIMIT - 1 };

void block_release(Block *block)
{
    rows_release(&block->rows);
    free(block->work);
    free(block->stream.data);
}

void block_load(Block *block, const Dataset *dataset, const Table *profile,
                Segment *const *segments, size_t count)
{
    Rows *rows = &block->rows;
    rows->count = 0;
    block->varying = BASIC_COLUMNS | (profile->columns & ~COLUMN_BIT(COLUMN_OWNER));
    for (size_t s = 0; s < count; s++)
        dataset_unpack(dataset, segments[s], rows, block->varying);
    size_t row_count = rows->count;
    int64_t *stack = rows->column[COLUMN_STACK];
    for (size_t i = 0; profile->stacks.count != dataset->stacks.count && i < row_count; i++)
        stack[i] = profile->stacks.count ? id_set_rank(&profile->stacks, (size_t)stack[i]) : 0;
}

static void append_stream(Buffer *out, Block *block, const int64_t *values, size_t count)
{
    buffer_varints(&block->stream, values, count);
    buffer_counted(out, buffer_as_text(&block->stream));
    block->stream.size = 0;
}

/* The least value, then each value less that; nothing more when all are equal. */
static void append_column(Buffer *out, Block *block, Column column, const int64_t *order,
                          int64_t *spare)
{
    const int64_t *values = block->rows.column[column];
    ValueRange range = values ? values_range(values, block->rows.count) : (ValueRange){0, 0};
    int64_t least = range.least;
    size_t count = least < range.most ? block->rows.count : 0;
    for (size_t i = 0; i < count; i++)
        spare[i] = values[order[i] & INDEX_MASK] - least;
    buffer_varint(&block->stream, (uint64_t)least);
    append_stream(out, block, spare, count);
}

/* Orders the rows by bucket and stack, and leaves each row's start as an offset in its bucket. */
static TimeRange order_rows(Block *block, int64_t resolution, int64_t *order, int64_t *bucket)
{
    size_t count = block->rows.count;
    int64_t *start = block->rows.column[COLUMN_START];
    const int64_t *stack = block->rows.column[COLUMN_STACK],
                  *span = block->rows.column[COLUMN_SPAN];
    size_t span_mask = block->varying >> COLUMN_SPAN & 1 ? SIZE_MAX : 0;
    for (size_t i = 0; i < count; i++)
        order[i] = stack[i] << INDEX_BITS | (int64_t)i;
    sort_words(order, bucket, count, INDEX_BITS);

    TimeRange time = {INT64_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        bucket[i] = divide_time(start[i], resolution);
        time = range_hull(time,
                          (TimeRange){bucket[i] * resolution, start[i] + span[i & span_mask] + 1});
        start[i] = span[i & span_mask] ? start[i] - bucket[i] * resolution : 0;
    }
    int64_t first_bucket = time.from / resolution;
    for (size_t i = 0; i < count; i++)
        order[i] =
            (bucket[order[i] & INDEX_MASK] - first_bucket) << INDEX_BITS | (order[i] & INDEX_MASK);
    sort_words(order, bucket, count, INDEX_BITS);
    return time;
}

/* A long recording has a row or two in each bucket, so these loops do without branches. */
static void append_buckets(Buffer *out, Block *block, const int64_t *order, int64_t *spare)
{
    size_t count = block->rows.count, buckets = 0;
    int64_t previous = -1;
    for (size_t i = 0; i < count; previous = order[i++] >> INDEX_BITS) {
        spare[buckets] = (order[i] >> INDEX_BITS) - previous;
        buckets += order[i] >> INDEX_BITS != previous;
    }
    spare[0] = 0;
    append_stream(out, block, spare, buckets);

    buckets = 0;
    int64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size_t is_new = i && (order[i] ^ order[i - 1]) >> INDEX_BITS;
        size = (size & ((int64_t)is_new - 1)) + 1;
        spare[buckets += is_new] = size;
    }
    append_stream(out, block, spare, buckets + 1);

    const int64_t *stack = block->rows.column[COLUMN_STACK];
    previous = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t is_new = i && (order[i] ^ order[i - 1]) >> INDEX_BITS,
                own = stack[order[i] & INDEX_MASK];
        spare[i] = own - (previous & (is_new - 1));
        previous = own;
    }
    append_stream(out, block, spare, count);
}

TimeRange block_write(Buffer *out, Block *block, int64_t resolution_ms)
{
    size_t count = block->rows.count;
    if (block->work_capacity < count) {
        free(block->work);
        block->work_capacity = block->rows.capacity;
        block->work = memory_bulk(2 * block->work_capacity, sizeof *block->work);
    }
    int64_t *order = block->work, *spare = order + count;
    TimeRange time = order_rows(block, resolution_ms, order, spare);
    append_buckets(out, block, order, spare);
    static const Column written[] = {COLUMN_START,
                                     COLUMN_SPAN,
                                     COLUMN_THREAD,
                                     COLUMN_STATE,
                                     COLUMN_COUNT,
                                     COLUMN_DURATION,
                                     COLUMN_BYTES,
                                     COLUMN_PERIODS,
                                     COLUMN_JVM_LOAD,
                                     COLUMN_HEAP_USED,
                                     COLUMN_UNRELEASED_COUNT,
                                     COLUMN_UNRELEASED_BYTES,
                                     COLUMN_INTERVAL};
    for (size_t i = 0; i < LENGTH(written); i++)
        append_column(out, block, written[i], order, spare);
    return time;
}
