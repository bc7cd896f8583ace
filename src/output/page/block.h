/* Writes some rows as one part of a page, before compression. docs/payload.md has the format. */
#pragma once

#include "base/buffer.h"
#include "model/measure.h"

/* Rows are sorted as words, with their index in the low bits. */
enum { BLOCK_INDEX_BITS = 24 };
/* More would compress a little better, and be slower to sort. A segment is never split. */
enum { BLOCK_ROWS = 1 << 16 };

typedef struct {
    int64_t resolution_ms;
    Spread spread;
    bool is_folded;      /* the rows come from fold_result() */
    bool may_round;      /* durations and bytes, by 0.1% at most */
    int64_t interval_ns; /* of which durations tend to be multiples; or 0 */
    size_t stack_count;
} BlockStyle;

/* Scratch space for one thread. All zeros is empty. */
typedef struct {
    Rows work;
    uint32_t *by_stack; /* all zeros between blocks */
    size_t stack_capacity;
} BlockWriter;

void block_writer_release(BlockWriter *writer);

/* Puts rows that are not folded in the order in which they are written: by thread. */
void block_order(BlockWriter *writer, Rows *rows);

/* Appends `count` rows from `first` on, whose values become what the page will read. Returns their
 * time, from the start of the first one's bucket. */
TimeRange block_write(Buffer *out, BlockWriter *writer, Rows *rows, size_t first, size_t count,
                      BlockStyle style);
