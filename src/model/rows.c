#include "model/rows.h"

#include "base/memory.h"

#include <string.h>

static void take_column(Rows *rows, size_t column)
{
    if (!rows->kept[column])
        rows->kept[column] = memory_resize(NULL, rows->capacity, sizeof(int64_t));
    rows->column[column] = rows->kept[column];
    rows->columns |= COLUMN_BIT(column);
}

void rows_start(Rows *rows, ColumnSet columns)
{
    rows->count = 0;
    FOR_EACH_COLUMN (c, rows->columns & ~columns)
        rows_drop_column(rows, (Column)c);
    FOR_EACH_COLUMN (c, columns & ~rows->columns)
        take_column(rows, c);
}

void rows_reserve(Rows *rows, size_t extra)
{
    if (extra <= rows->capacity - rows->count)
        return;
    /* The odd length keeps the columns out of each other's cache sets. */
    rows->capacity = GREATER(2 * rows->capacity, rows->count + extra) + 24;
    for (size_t c = 0; c < COLUMN_LIMIT; c++) {
        if (rows->column[c])
            rows->column[c] = memory_resize(rows->column[c], rows->capacity, sizeof(int64_t));
        else
            free(rows->kept[c]);
        rows->kept[c] = rows->column[c];
    }
}

int64_t *rows_add_column(Rows *rows, Column column)
{
    if (!rows->column[column]) {
        take_column(rows, column);
        memset(rows->column[column], 0, rows->count * sizeof(int64_t));
    }
    return rows->column[column];
}

void rows_drop_column(Rows *rows, Column column)
{
    rows->column[column] = NULL;
    rows->columns &= ~COLUMN_BIT(column);
}

void rows_append(Rows *rows, const int64_t values[COLUMN_LIMIT])
{
    rows_reserve(rows, 1);
    FOR_EACH_COLUMN (c, rows->columns)
        rows->column[c][rows->count] = values[c];
    rows->count++;
}

void rows_release(Rows *rows)
{
    for (size_t c = 0; c < COLUMN_LIMIT; c++)
        free(rows->kept[c]);
    *rows = (Rows){0};
}

void rows_free_array(Rows *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rows_release(&array[i]);
    free(array);
}

ValueRange values_range(const int64_t *values, size_t count)
{
    int64_t low = values[0], high = low, other_low = low, other_high = low;
    /* Many columns are constant, which memcmp sees fastest. */
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) != 0) {
        /* From both ends, so that each comparison need not wait for the one before. */
        for (size_t i = 0; 2 * i < count; i++) {
            low = LESSER(low, values[i]);
            high = GREATER(high, values[i]);
            other_low = LESSER(other_low, values[count - 1 - i]);
            other_high = GREATER(other_high, values[count - 1 - i]);
        }
    }
    return (ValueRange){LESSER(low, other_low), GREATER(high, other_high)};
}

/* Whole bytes unpack twice as fast as bits. */
static size_t packed_bytes(ValueRange range)
{
    return (bits_width((uint64_t)range.most - (uint64_t)range.least) + 7) / 8;
}

/* Returns their end. */
static uint8_t *pack_values(uint8_t *out, const int64_t *values, size_t count, ValueRange range)
{
    size_t size = packed_bytes(range);
    for (size_t i = 0; size && i < count; i++)
        bits_store_little_endian(out + i * size, (uint64_t)values[i] - (uint64_t)range.least);
    return out + count * size;
}

Segment *segment_pack(const Rows *rows)
{
    size_t count = rows->count, bytes = 0, column_count = 0;
    if (!count)
        return NULL;
    ValueRange ranges[COLUMN_LIMIT];
    FOR_EACH_COLUMN (c, rows->columns) {
        ranges[column_count] = values_range(rows->column[c], count);
        bytes += sizeof *ranges + count * packed_bytes(ranges[column_count++]);
    }
    /* Each value is written and read as a whole word. */
    Segment *segment = memory_resize(NULL, 1, sizeof *segment + bytes + sizeof(uint64_t));
    segment->count = count;
    segment->columns = rows->columns;
    memcpy(segment->ranges, ranges, column_count * sizeof *ranges);
    uint8_t *out = (uint8_t *)(segment->ranges + column_count);
    FOR_EACH_COLUMN (c, rows->columns)
        out = pack_values(out, rows->column[c], count, segment_range(segment, (Column)c));
    return segment;
}

/* How far the column's values lie from the segment's start. COLUMN_NONE gives their end. */
static size_t values_offset(const Segment *segment, Column column)
{
    size_t offset = sizeof *segment + bits_count(segment->columns) * sizeof(ValueRange);
    for (size_t i = bits_count(segment->columns & (COLUMN_BIT(column) - 1)); i--;)
        offset += segment->count * packed_bytes(segment->ranges[i]);
    return offset;
}

Segment *segment_replace_column(Segment *segment, Column column, const int64_t *values)
{
    ValueRange range = values_range(values, segment->count);
    size_t first = values_offset(segment, 0), head = values_offset(segment, column) - first,
           after = values_offset(segment, column + 1),
           tail = values_offset(segment, COLUMN_NONE) - after;
    Segment *result =
        memory_resize(NULL, 1,
                      first + sizeof range + head + segment->count * packed_bytes(range) + tail +
                          sizeof(uint64_t));
    result->count = segment->count;
    result->columns = segment->columns | COLUMN_BIT(column);
    ValueRange *ranges = result->ranges;
    FOR_EACH_COLUMN (c, result->columns)
        *ranges++ = c == column ? range : segment_range(segment, (Column)c);
    memcpy(ranges, (const uint8_t *)segment + first, head);
    memcpy(pack_values((uint8_t *)ranges + head, values, segment->count, range),
           (const uint8_t *)segment + after, tail);
    free(segment);
    return result;
}

static void unpack_values(const Segment *segment, Column column, size_t first, size_t count,
                          int64_t *out)
{
    ValueRange range = segment_range(segment, column);
    size_t size = packed_bytes(range);
    if (!size) {
        for (size_t i = 0; i < count; i++)
            out[i] = range.least;
        return;
    }
    const uint8_t *bytes = (const uint8_t *)segment + values_offset(segment, column) + first * size;
    uint64_t mask = UINT64_MAX >> (64 - 8 * size), least = (uint64_t)range.least;
    for (size_t i = 0; i < count; i++)
        out[i] = (int64_t)((bits_load_little_endian(bytes + i * size) & mask) + least);
}

void segment_unpack_column(const Segment *segment, Column column, int64_t *out)
{
    unpack_values(segment, column, 0, segment->count, out);
}

int64_t segment_value(const Segment *segment, Column column, size_t row)
{
    int64_t value;
    unpack_values(segment, column, row, 1, &value);
    return value;
}

void segment_unpack_columns(const Segment *segment, Rows *rows, ColumnSet columns)
{
    if (!rows->count)
        rows_start(rows, columns);
    FOR_EACH_COLUMN (c, columns)
        rows_add_column(rows, (Column)c);
    rows_reserve(rows, segment->count);
    FOR_EACH_COLUMN (c, rows->columns)
        segment_unpack_column(segment, (Column)c, rows->column[c] + rows->count);
    rows->count += segment->count;
}

void segment_unpack(const Segment *segment, Rows *rows)
{
    segment_unpack_columns(segment, rows, segment->columns | BASIC_COLUMNS);
}
