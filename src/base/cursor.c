#include "base/cursor.h"

#include "base/memory.h"

/* Steps overlap, so that no run of eight continuations hides between two maps. */
enum { STEP_BYTES = VARINT_MAP_BYTES - 8, FETCH_AHEAD_BYTES = 2048 };

/* Returns NULL when the input's end or a nine-byte varint, whose last byte need not look like an
 * end, comes first. `count` is above 0. */
static const uint8_t *skip_by_maps(const uint8_t *at, const uint8_t *end, uint64_t count)
{
    for (; end - at >= VARINT_MAP_BYTES; at += STEP_BYTES) {
        PREFETCH(at + LESSER(end - at, FETCH_AHEAD_BYTES));
        uint64_t ends = varint_end_map(at), runs = varint_long_runs(ends);
        unsigned ended = bits_count(ends << (VARINT_MAP_BYTES - STEP_BYTES));
        if (ended >= count) {
            unsigned last = bits_select(ends, (unsigned)count - 1);
            return runs << (63 - last) ? NULL : at + last + 1;
        }
        if (runs)
            return NULL;
        count -= ended;
    }
    return NULL;
}

void cursor_skip_varints(Cursor *c, uint64_t count)
{
    const uint8_t *after = count ? skip_by_maps(c->at, c->end, count) : NULL;
    if (after) {
        c->at = after;
        return;
    }
    for (; count && !c->failed; count--)
        cursor_varint(c);
}
