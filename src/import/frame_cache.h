/* Maps the raw bytes of a stack frame to its id. A chunk repeats a few thousand frames millions of
 * times, so this spares nearly all decoding. */
#pragma once

#include "base/cursor.h"
#include "base/memory.h"
#include "profile/symbols.h"

typedef struct {
    uint64_t low, high;

    FrameId frame;
} CachedFrame;

/* Small slots that point into a dense array, in which the common frames come first, keep what is
 * hot within the processor's cache. */
typedef struct {
    VEC(CachedFrame) frames;
    uint32_t *slots; /* an index plus one; 0 is free */
    size_t mask;
    unsigned shift;
} FrameCache;

FrameCache frame_cache_make(void);
void frame_cache_release(FrameCache *cache);

static inline size_t frame_cache_home(const FrameCache *cache, uint64_t low, uint64_t high)
{
    return (size_t)((low + high * UINT64_C(0xff51afd7ed558ccd)) * UINT64_C(0x9e3779b97f4a7c15) >>
                    cache->shift);
}

/* NULL when the bytes are new. */
static inline const CachedFrame *frame_cache_find(const FrameCache *cache, VarintRun bytes)
{
    for (size_t at = frame_cache_home(cache, bytes.low, bytes.high); cache->slots[at];
         at = (at + 1) & cache->mask) {
        const CachedFrame *cached = &cache->frames.items[cache->slots[at] - 1];
        if (!((cached->low ^ bytes.low) | (cached->high ^ bytes.high)))
            return cached;
    }
    return NULL;
}

void frame_cache_put(FrameCache *cache, VarintRun bytes, FrameId frame);
