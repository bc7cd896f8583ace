#include "readers/jfr/frame_cache.h"

#include "base/memory.h"

enum { LEAST_BITS = 8, MOST_GUESSED_BITS = 17 };

#define BYTES(count) ((UINT64_C(1) << 8 * (count)) - 1)
const FrameKey FRAME_KEY_MASKS[CACHED_FRAME_BYTES + 1] = {{0},
                                                          {BYTES(1)},
                                                          {BYTES(2)},
                                                          {BYTES(3)},
                                                          {BYTES(4)},
                                                          {BYTES(5)},
                                                          {BYTES(6)},
                                                          {BYTES(7)},
                                                          {UINT64_MAX},
                                                          {UINT64_MAX, BYTES(1)},
                                                          {UINT64_MAX, BYTES(2)},
                                                          {UINT64_MAX, BYTES(3)},
                                                          {UINT64_MAX, BYTES(4)}};

static FrameCache with_bits(unsigned bits)
{
    size_t count = (size_t)1 << bits;
    CachedFrame *slots = memory_bulk_zeroed(count, sizeof *slots);
    return (FrameCache){slots, 0, count - 1, 64 - bits};
}

FrameCache frame_cache_make(size_t expected)
{
    return with_bits(CLAMP(bits_width(expected) + 2, LEAST_BITS, MOST_GUESSED_BITS));
}

void frame_cache_release(FrameCache *cache)
{
    free(cache->slots);
}

void frame_cache_put(FrameCache *cache, FrameKey bytes, FrameId frame)
{
    CachedFrame *own = frame_cache_probe(cache, bytes.low, bytes.high);
    if (own->frame_plus_one)
        return;
    *own = (CachedFrame){bytes.low, (uint32_t)bytes.high, frame + 1};
    if (2 * ++cache->count <= cache->mask)
        return;
    FrameCache larger = with_bits(64 - cache->shift + 1);
    for (const CachedFrame *slot = cache->slots; slot <= cache->slots + cache->mask; slot++)
        if (slot->frame_plus_one)
            *frame_cache_probe(&larger, slot->low, slot->high) = *slot;
    larger.count = cache->count;
    free(cache->slots);
    *cache = larger;
}
