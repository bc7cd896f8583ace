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

/* One load of eight bytes always reaches all of a value. */
static unsigned packed_width(const Segment *segment, size_t column)
{
    unsigned width = bits_width((uint64_t)segment->columns[column].most -
                                (uint64_t)segment->columns[column].least);
    return width > 56 ? 64 : width;
}

void values_range(const int64_t *values, size_t count, int64_t *least, int64_t *most)
{
    int64_t low = values[0], high = low;
    /* Most columns are constant, which memcmp sees fastest. */
    if (memcmp(values, values + 1, (count - 1) * sizeof *values) != 0) {
        for (size_t i = 1; i < count; i++) {
            low = LESSER(low, values[i]);
            high = GREATER(high, values[i]);
        }
    }
    *least = low;
    *most = high;
}

static void pack(const int64_t *values, size_t count, uint64_t least, unsigned width, uint64_t *out)
{
    uint64_t word = 0;
    unsigned filled = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = (uint64_t)values[i] - least;
        word |= value << filled;
        filled += width;
        if (filled >= 64) {
            bits_store_little_endian((uint8_t *)out++, word);
            filled -= 64;
            word = value >> 1 >> (width - filled - 1);
        }
    }
    bits_store_little_endian((uint8_t *)out, word);
}

Segment *segment_pack(const Rows *rows)
{
    if (!rows->count)
        return NULL;
    Segment head = {.count = rows->count};
    size_t words = 0;
    for (size_t c = 0; c < COLUMN_LIMIT; c++) {
        values_range(rows->column[c], rows->count, &head.columns[c].least, &head.columns[c].most);
        head.columns[c].first_word = words;
        words += (rows->count * packed_width(&head, c) + 63) / 64;
    }
    /* Packing and unpacking both touch the word after a column's last. */
    Segment *segment = memory_resize(NULL, 1, sizeof head + (words + 1) * sizeof(uint64_t));
    *segment = head;
    segment->words[words] = 0;
    for (size_t c = 0; c < COLUMN_LIMIT; c++)
        if (packed_width(segment, c))
            pack(rows->column[c], rows->count, (uint64_t)head.columns[c].least,
                 packed_width(segment, c), segment->words + head.columns[c].first_word);
    return segment;
}

static void unpack_column(const Segment *segment, size_t column, size_t first, size_t count,
                          int64_t *out)
{
    int64_t least = segment->columns[column].least;
    unsigned width = packed_width(segment, column);
    if (!width) {
        for (size_t i = 0; i < count; i++)
            out[i] = least;
        return;
    }
    const uint8_t *bytes = (const uint8_t *)(segment->words + segment->columns[column].first_word);
    uint64_t mask = UINT64_MAX >> (64 - width);
    for (size_t i = 0, bit = first * width; i < count; i++, bit += width)
        out[i] = (int64_t)((bits_load_little_endian(bytes + bit / 8) >> bit % 8 & mask) +
                           (uint64_t)least);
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
