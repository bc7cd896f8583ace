#include "profile/rows.h"

#include "base/bits.h"
#include "base/memory.h"

#include <string.h>

void rows_reserve(Rows *rows, size_t extra)
{
    if (rows->column[0] && extra <= rows->capacity - rows->count)
        return;
    /* The odd length keeps the columns out of each other's cache sets. */
    size_t capacity = GREATER(2 * rows->capacity, rows->count + extra) + 24;
    int64_t *old = rows->column[0], *values = memory_bulk(capacity, COLUMN_LIMIT * sizeof *values);
    for (size_t c = 0; c < COLUMN_LIMIT; c++) {
        if (old)
            memcpy(values + c * capacity, rows->column[c], rows->count * sizeof *values);
        rows->column[c] = values + c * capacity;
    }
    rows->capacity = capacity;
    free(old);
}

void rows_release(Rows *rows)
{
    free(rows->column[0]);
    *rows = (Rows){0};
}

void rows_free_array(Rows *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rows_release(&array[i]);
    free(array);
}

/* Whole bytes unpack twice as fast as bits. */
static unsigned packed_bytes(const Segment *segment, size_t column)
{
    return (bits_width((uint64_t)segment->columns[column].most -
                       (uint64_t)segment->columns[column].least) +
            7) /
           8;
}

void values_range(const int64_t *values, size_t count, int64_t *least, int64_t *most)
{
    int64_t low = values[0], high = low, other_low = low, other_high = low;
    /* Most columns are constant, which memcmp sees fastest. */
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) != 0) {
        /* From both ends, so that each comparison need not wait for the one before. */
        for (size_t i = 0; 2 * i < count; i++) {
            low = LESSER(low, values[i]);
            high = GREATER(high, values[i]);
            other_low = LESSER(other_low, values[count - 1 - i]);
            other_high = GREATER(other_high, values[count - 1 - i]);
        }
    }
    *least = LESSER(low, other_low);
    *most = GREATER(high, other_high);
}

Segment *segment_pack(const Rows *rows)
{
    size_t count = rows->count, bytes = 0;
    if (!count)
        return NULL;
    Segment head = {.count = count};
    for (size_t c = 0; c < COLUMN_LIMIT; c++) {
        values_range(rows->column[c], count, &head.columns[c].least, &head.columns[c].most);
        head.columns[c].first_byte = bytes;
        bytes += count * packed_bytes(&head, c);
    }
    /* Each value is written and read as a whole word. */
    Segment *segment = memory_resize(NULL, 1, sizeof head + bytes + sizeof(uint64_t));
    *segment = head;
    for (size_t c = 0; c < COLUMN_LIMIT; c++) {
        const int64_t *values = rows->column[c];
        uint64_t least = (uint64_t)head.columns[c].least;
        uint8_t *out = segment->bytes + head.columns[c].first_byte;
        for (size_t i = 0, size = packed_bytes(&head, c); size && i < count; i++)
            bits_store_little_endian(out + i * size, (uint64_t)values[i] - least);
    }
    return segment;
}

static void unpack_column(const Segment *segment, size_t column, size_t first, size_t count,
                          int64_t *out)
{
    int64_t least = segment->columns[column].least;
    size_t size = packed_bytes(segment, column);
    if (!size) {
        for (size_t i = 0; i < count; i++)
            out[i] = least;
        return;
    }
    const uint8_t *bytes = segment->bytes + segment->columns[column].first_byte + first * size;
    uint64_t mask = UINT64_MAX >> (64 - 8 * size);
    for (size_t i = 0; i < count; i++)
        out[i] = (int64_t)((bits_load_little_endian(bytes + i * size) & mask) + (uint64_t)least);
}

void segment_unpack_columns(const Segment *segment, Rows *rows, unsigned columns)
{
    rows_reserve(rows, segment->count);
    for (size_t c = 0; c < COLUMN_LIMIT; c++)
        if (columns >> c & 1)
            unpack_column(segment, c, 0, segment->count, rows->column[c] + rows->count);
    rows->count += segment->count;
}

void segment_unpack(const Segment *segment, Rows *rows)
{
    segment_unpack_columns(segment, rows, ~0u);
}

void segment_unpack_row(const Segment *segment, size_t row, Rows *rows)
{
    rows->count = 0;
    rows_reserve(rows, 1);
    for (size_t c = 0; c < COLUMN_LIMIT; c++)
        unpack_column(segment, c, row, 1, rows->column[c]);
    rows->count = 1;
}
