#include "import/frame_cache.h"

enum { FIRST_SLOT_BITS = 10 };

static void index_frame(FrameCache *cache, size_t index)
{
    size_t at =
        frame_cache_home(cache, cache->frames.items[index].low, cache->frames.items[index].high);
    while (cache->slots[at])
        at = (at + 1) & cache->mask;
    cache->slots[at] = (uint32_t)index + 1;
}

static void reindex(FrameCache *cache, unsigned bits)
{
    free(cache->slots);
    cache->slots = NEW_ARRAY(uint32_t, (size_t)1 << bits);
    cache->mask = ((size_t)1 << bits) - 1;
    cache->shift = 64 - bits;
    for (size_t i = 0; i < cache->frames.count; i++)
        index_frame(cache, i);
}

FrameCache frame_cache_make(void)
{
    FrameCache cache = {0};
    reindex(&cache, FIRST_SLOT_BITS);
    return cache;
}

void frame_cache_release(FrameCache *cache)
{
    free(cache->frames.items);
    free(cache->slots);
}

void frame_cache_put(FrameCache *cache, VarintRun bytes, FrameId frame)
{
    VEC_PUSH(&cache->frames, (CachedFrame){bytes.low, bytes.high, frame});
    if (4 * cache->frames.count > cache->mask)
        reindex(cache, 64 - cache->shift + 1);
    else
        index_frame(cache, cache->frames.count - 1);
}
