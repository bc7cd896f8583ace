/* Maps the raw bytes of a stack frame to its id. A chunk repeats a few thousand frames millions of
 * times, so this spares nearly all decoding. All zeros is empty; free `slots`. */
#pragma once

#include "base/cursor.h"
#include "profile/symbols.h"

typedef struct {
    uint64_t low, high;
    uint32_t size; /* 0 in a free slot */
    FrameId frame;
} FrameCacheSlot;

typedef struct {
    FrameCacheSlot *slots;
    size_t count, mask;
} FrameCache;

/* The slot that holds `bytes`, or the free one where they belong. The cache must have room. */
static inline FrameCacheSlot *frame_cache_probe(const FrameCache *cache, VarintRun bytes)
{
    size_t at = bits_hash(bytes.low + bytes.high * UINT64_C(0xff51afd7ed558ccd)) & cache->mask;
    while (cache->slots[at].size &&
           (cache->slots[at].low != bytes.low || cache->slots[at].high != bytes.high))
        at = (at + 1) & cache->mask;
    return &cache->slots[at];
}

/* Makes sure that there is room for one more. */
void frame_cache_reserve(FrameCache *cache);
void frame_cache_put(FrameCache *cache, VarintRun bytes, FrameId frame);
