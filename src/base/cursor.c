#include "base/cursor.h"

/* Counts varint ends eight bytes at a time. Returns NULL when the input's end or a nine-byte
 * varint, whose last byte need not look like an end, comes first. */
static const uint8_t *skip_by_words(const uint8_t *at, const uint8_t *end, uint64_t count)
{
    uint64_t previous_ends = BYTE_HIGH_BITS;
    for (; end - at >= 8; at += 8) {
        uint64_t ends = varint_ends(at);
        /* This word's first end lies above the last word's last: eight continuations in a row. */
        if ((ends & -ends) - 1 >= previous_ends)
            return NULL;
        unsigned ended = bits_sum_bytes(ends >> 7);
        if (ended >= count) {
            for (; count > 1; count--)
                ends &= ends - 1;
            return count ? at + bits_lowest(ends) / 8 + 1 : at;
        }
        count -= ended;
        previous_ends = ends;
    }
    return NULL;
}

void cursor_skip_varints(Cursor *c, uint64_t count)
{
    const uint8_t *after = skip_by_words(c->at, c->end, count);
    if (after) {
        c->at = after;
        return;
    }
    for (; count && !c->failed; count--)
        cursor_varint(c);
}
