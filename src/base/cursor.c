#include "base/cursor.h"

#include "base/memory.h"

/* Steps overlap, so that no run of eight continuations hides between two maps. */
enum { STEP_BYTES = VARINT_MAP_BYTES - 8, FETCH_AHEAD_BYTES = 2048 };

/* Returns how many bytes they take, or 0 when the input's end or a nine-byte varint, whose last
 * byte need not look like an end, comes first. `count` is above 0. */
static size_t measure_by_maps(const uint8_t *start, const uint8_t *end, uint64_t count)
{
    for (const uint8_t *at = start; end - at >= VARINT_MAP_BYTES; at += STEP_BYTES) {
        PREFETCH(at + LESSER(end - at, FETCH_AHEAD_BYTES));
        uint64_t ends = varint_end_map(at), runs = varint_long_runs(ends);
        unsigned ended = bits_count(ends << (VARINT_MAP_BYTES - STEP_BYTES));
        if (ended >= count) {
            unsigned last = bits_select(ends, (unsigned)count - 1);
            return runs << (63 - last) ? 0 : (size_t)(at - start) + last + 1;
        }
        if (runs)
            return 0;
        count -= ended;
    }
    return 0;
}

void cursor_skip_varints(Cursor *c, uint64_t count)
{
    size_t size = count ? measure_by_maps(c->at, c->end, count) : 0;
    if (size) {
        c->at += size;
        return;
    }
    for (; count && !c->failed; count--)
        cursor_varint(c);
}
