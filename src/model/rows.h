/* A table has one row for each sample, batch of samples or duration. Rows are stored packed in
 * segments, and unpacked a segment at a time to be worked on. */
#pragma once

#include "base/bits.h"
#include "model/columns.h"

#include <stddef.h>

/* All zeros is empty. */
typedef struct {
    int64_t *column[COLUMN_LIMIT]; /* NULL unless it is among `columns` */
    ColumnSet columns;
    size_t count, capacity;
    int64_t *kept[COLUMN_LIMIT]; /* the memory of each column that it has had */
} Rows;

/* `column` takes each value in the set. */
#define FOR_EACH_COLUMN(column, set)                                                               \
    for (ColumnSet rest = (set), column; rest && ((column) = bits_lowest(rest), true);             \
         rest &= rest - 1)

/* Empties the rows, and gives them these columns alone. */
void rows_start(Rows *rows, ColumnSet columns);
/* Makes room for `extra` more rows. The columns may move. */
void rows_reserve(Rows *rows, size_t extra);
/* The column, which is all zeros if it is new. */
int64_t *rows_add_column(Rows *rows, Column column);
void rows_drop_column(Rows *rows, Column column);
/* Appends one row, from a value for each Column. */
void rows_append(Rows *rows, const int64_t values[COLUMN_LIMIT]);
void rows_release(Rows *rows);
/* Releases and frees an array of Rows, such as one for each worker. */
void rows_free_array(Rows *array, size_t count);

static inline void rows_copy(Rows *rows, size_t to, size_t from)
{
    FOR_EACH_COLUMN (c, rows->columns)
        rows->column[c][to] = rows->column[c][from];
}

typedef struct {
    int64_t least, most;
} ValueRange;

/* Of one value or more. */
ValueRange values_range(const int64_t *values, size_t count);

/* One allocation; release it with free(). */
typedef struct {
    size_t count;
    ColumnSet columns;
    ValueRange ranges[]; /* of those columns in order; their packed values follow */
} Segment;

static inline bool segment_has(const Segment *segment, Column column)
{
    return segment->columns & COLUMN_BIT(column);
}

/* A column that a segment lacks reads as zeros, here and below. */
static inline ValueRange segment_range(const Segment *segment, Column column)
{
    return segment_has(segment, column)
               ? segment->ranges[bits_count(segment->columns & (COLUMN_BIT(column) - 1))]
               : (ValueRange){0, 0};
}

static inline bool segment_varies(const Segment *segment, Column column)
{
    ValueRange range = segment_range(segment, column);
    return range.least != range.most;
}

/* NULL when there are no rows. */
Segment *segment_pack(const Rows *rows);
/* Appends the segment's rows. Empty `rows` get these columns alone; others keep theirs too. */
void segment_unpack_columns(const Segment *segment, Rows *rows, ColumnSet columns);
/* The same with its own columns and the basic ones. */
void segment_unpack(const Segment *segment, Rows *rows);
/* Writes one column's values to `out`. */
void segment_unpack_column(const Segment *segment, Column column, int64_t *out);
/* Frees the segment, and returns one in which the column holds `values`. */
Segment *segment_replace_column(Segment *segment, Column column, const int64_t *values);
/* One value. */
int64_t segment_value(const Segment *segment, Column column, size_t row);
