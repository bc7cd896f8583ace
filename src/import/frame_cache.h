/* Maps the raw bytes of a stack frame to its id. A chunk repeats a few thousand frames millions of
 * times, so this spares nearly all decoding. */
#pragma once

#include "base/cursor.h"
#include "profile/symbols.h"

/* Longer frames are rare, and are decoded each time. */
enum { CACHED_FRAME_BYTES = 12 };

typedef struct {
    uint64_t low;
    uint32_t high;
    uint32_t frame_plus_one; /* 0 in a free slot */
} CachedFrame;

/* The wait for memory is the whole cost, so the key lies in its slot, and a large table in one huge
 * page. */
typedef struct {
    CachedFrame *slots;
    size_t count, mask;
    unsigned shift;
} FrameCache;

/* `expected` need only be a guess. */
FrameCache frame_cache_make(size_t expected);
void frame_cache_release(FrameCache *cache);

static inline CachedFrame *frame_cache_probe(const FrameCache *cache, uint64_t low, uint64_t high)
{
    size_t at =
        (size_t)((low + high * UINT64_C(0xff51afd7ed558ccd)) * UINT64_C(0x9e3779b97f4a7c15) >>
                 cache->shift);
    while (((cache->slots[at].low ^ low) | (cache->slots[at].high ^ high)) &&
           cache->slots[at].frame_plus_one)
        at = (at + 1) & cache->mask;
    return &cache->slots[at];
}

/* NO_ID when the bytes are new. */
static inline FrameId frame_cache_find(const FrameCache *cache, VarintRun bytes)
{
    return frame_cache_probe(cache, bytes.low, bytes.high)->frame_plus_one - 1;
}

void frame_cache_put(FrameCache *cache, VarintRun bytes, FrameId frame);
