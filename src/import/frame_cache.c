#include "import/frame_cache.h"

#include "base/memory.h"

void frame_cache_reserve(FrameCache *cache)
{
    if (3 * cache->count < cache->mask)
        return;
    FrameCache old = *cache;
    size_t slot_count = old.slots ? 2 * (old.mask + 1) : 256;
    cache->mask = slot_count - 1;
    cache->slots =
        memset(memory_bulk(slot_count, sizeof *old.slots), 0, slot_count * sizeof *old.slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++) {
        FrameCacheSlot slot = old.slots[i];
        if (slot.size)
            *frame_cache_probe(cache, (VarintRun){slot.low, slot.high, slot.size}) = slot;
    }
    free(old.slots);
}

void frame_cache_put(FrameCache *cache, VarintRun bytes, FrameId frame)
{
    *frame_cache_probe(cache, bytes) = (FrameCacheSlot){bytes.low, bytes.high, bytes.size, frame};
    cache->count++;
    frame_cache_reserve(cache);
}
