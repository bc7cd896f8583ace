/* The time matrix is sparse: one row per sample or interval. Rows are stored packed in
 * segments, and unpacked a segment at a time to be worked on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    COLUMN_START, /* in a finished profile, epoch milliseconds */
    COLUMN_SPAN,  /* the length of a duration or of a batch of samples; 0 for a point in time */
    COLUMN_STACK,
    COLUMN_THREAD,
    COLUMN_STATE,
    COLUMN_COUNT,  /* how many samples or events the row stands for */
    COLUMN_AMOUNT, /* bytes or nanoseconds; the profile's measures say what these two mean */
    COLUMN_EXTRA,
    COLUMN_LIMIT,
    COLUMN_NONE = COLUMN_LIMIT,
} Column;

/* All zeros is empty. */
typedef struct {
    int64_t *column[COLUMN_LIMIT];
    size_t count, capacity;
} Rows;

/* Makes room for `extra` more rows. The columns may move. */
void rows_reserve(Rows *rows, size_t extra);
void rows_release(Rows *rows);
/* Releases and frees an array of Rows, such as one for each worker. */
void rows_free_array(Rows *array, size_t count);

static inline void rows_copy(Rows *rows, size_t to, size_t from)
{
    for (size_t c = 0; c < COLUMN_LIMIT; c++)
        rows->column[c][to] = rows->column[c][from];
}

/* The least and the most of one value or more. */
void values_range(const int64_t *values, size_t count, int64_t *least, int64_t *most);

/* One allocation; release it with free(). */
typedef struct {
    size_t count;
    struct {
        int64_t least, most;
        size_t first_byte;
    } columns[COLUMN_LIMIT];
    uint8_t bytes[];
} Segment;

static inline bool segment_varies(const Segment *segment, Column column)
{
    return segment->columns[column].least != segment->columns[column].most;
}

/* NULL when there are no rows. */
Segment *segment_pack(const Rows *rows);
/* Appends the segment's rows. */
void segment_unpack(const Segment *segment, Rows *rows);
/* The same, but only the columns whose bits are set get values. */
void segment_unpack_columns(const Segment *segment, Rows *rows, unsigned columns);
/* Replaces `rows` with one of the segment's. */
void segment_unpack_row(const Segment *segment, size_t row, Rows *rows);
