/* Maps the raw bytes of a stack frame to its id. A chunk repeats a few thousand frames millions of
 * times, so this spares nearly all decoding. */
#pragma once

#include "base/cursor.h"
#include "model/symbols.h"

/* Longer frames are rare, and are decoded each time. Finding one reads past its end. */
enum { CACHED_FRAME_BYTES = 12, FRAME_READ_BYTES = 16 };

/* A frame's bytes, padded with zeros. */
typedef struct {
    uint64_t low, high;
} FrameKey;

extern const FrameKey FRAME_KEY_MASKS[CACHED_FRAME_BYTES + 1];

static inline FrameKey frame_key(const uint8_t *at, size_t size)
{
    return (FrameKey){bits_load_little_endian(at) & FRAME_KEY_MASKS[size].low,
                      bits_load_little_endian(at + 8) & FRAME_KEY_MASKS[size].high};
}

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
static inline FrameId frame_cache_find(const FrameCache *cache, FrameKey bytes)
{
    return frame_cache_probe(cache, bytes.low, bytes.high)->frame_plus_one - 1;
}

void frame_cache_put(FrameCache *cache, FrameKey bytes, FrameId frame);
