/* Encodes rows as a block of docs/payload.md, before compression. */
#pragma once

#include "model/dataset.h"

enum { BLOCK_INDEX_BITS = 20, BLOCK_ROW_LIMIT = 1 << BLOCK_INDEX_BITS };

/* All zeros at first. It keeps its memory from one block to the next. */
typedef struct {
    Rows rows; /* stacks are numbered within their profile */
    ColumnSet
        varying; /* a column without its bit has only its first row set; never start or stack */
    int64_t *work;
    size_t work_capacity;
    Buffer stream;
} Block;

void block_release(Block *block);

void block_load(Block *block, const Dataset *dataset, const Table *profile,
                Segment *const *segments, size_t count);

/* Spoils the rows, of which there is at least one. Returns the first bucket's time and the end of
 * the last row. */
TimeRange block_write(Buffer *out, Block *block, int64_t resolution_ms);
