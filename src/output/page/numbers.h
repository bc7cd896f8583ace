/* How a list of numbers is written in a page, so that deflate makes it small. docs/payload.md
 * specifies it. All of these overwrite the list. */
#pragma once

#include "base/buffer.h"

/* Appends numbers from 0 up as one stream: the low seven bits of each, then the next seven of those
 * that have more, and so on. Bytes of one rank have like statistics. */
void numbers_append(Buffer *out, int64_t *numbers, size_t count);

static inline int64_t numbers_zigzag(int64_t number)
{
    return (int64_t)((uint64_t)number << 1 ^ -(uint64_t)(number < 0));
}

/* A column, as a multiple of another that mostly foretells it. */
typedef struct {
    const int64_t *basis; /* NULL stands for ones */
    bool may_round;       /* each value by 0.1% at most */
    int64_t unit;         /* of which all values may be multiples; or 0 */
} Forecast;

/* Appends the multiple, and a stream of the errors. `values` become what the page will read. */
void numbers_append_forecast(Buffer *out, int64_t *values, size_t count, Forecast forecast,
                             int64_t *spare);
