/* Bounds-checked reading of input bytes. Failure is sticky: later reads return zero, so a parser
 * checks `failed` once per record. */
#pragma once

#include "base/bits.h"
#include "base/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef struct {
    const uint8_t *at, *end;
    bool failed;
} Cursor;

static inline Cursor cursor_over(const uint8_t *data, size_t size)
{
    return (Cursor){data, data + size, false};
}

static inline size_t cursor_left(const Cursor *c)
{
    return (size_t)(c->end - c->at);
}

static inline void cursor_fail(Cursor *c)
{
    c->at = c->end;
    c->failed = true;
}

static inline Text cursor_bytes(Cursor *c, uint64_t size)
{
    if (size > cursor_left(c)) {
        cursor_fail(c);
        size = 0;
    }
    c->at += size;
    return (Text){(const char *)c->at - size, (size_t)size};
}

/* An unsigned number of `size` bytes, at most eight. */
static inline uint64_t cursor_big_endian(Cursor *c, unsigned size)
{
    Text bytes = cursor_bytes(c, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | (uint8_t)bytes.data[i];
    return value;
}

/* The plain reading of a varint, a byte at a time. */
static inline uint64_t cursor_varint_bytewise(Cursor *c)
{
    uint64_t value = 0;
    for (unsigned shift = 0; c->at < c->end; shift += 7) {
        uint64_t byte = *c->at++;
        /* The ninth byte has no continuation bit: all eight bits are value. */
        if (byte < 0x80 || shift == 56)
            return value | byte << shift;
        value |= (byte & 0x7f) << shift;
    }
    c->failed = true;
    return 0;
}

/* The high bit of each of the eight bytes at `at` that ends a varint. */
static inline uint64_t varint_ends(const uint8_t *at)
{
    return ~bits_load_little_endian(at) & BYTE_HIGH_BITS;
}

/* The value of a varint of up to eight bytes, given as a word with zeros after it. */
static inline uint64_t varint_value(uint64_t word)
{
    /* Close the gaps that the continuation bits leave, in pairs, fours and eights. */
    word = (word & UINT64_C(0x007f007f007f007f)) | (word & UINT64_C(0x7f007f007f007f00)) >> 1;
    word = (word & UINT64_C(0x00003fff00003fff)) | (word & UINT64_C(0x3fff00003fff0000)) >> 2;
    return (word & UINT64_C(0x000000000fffffff)) | (word & UINT64_C(0x0fffffff00000000)) >> 4;
}

static inline uint64_t cursor_varint(Cursor *c)
{
    if (c->at < c->end && *c->at < 0x80)
        return *c->at++;
    uint64_t ends = cursor_left(c) >= 8 ? varint_ends(c->at) : 0;
    if (!ends)
        return cursor_varint_bytewise(c);
    uint64_t own = ends ^ (ends - 1), word = bits_load_little_endian(c->at) & own;
    c->at += bits_sum_bytes(own & BYTE_LOW_BITS);
    return varint_value(word);
}

/* A count of items that take a byte or more each. Fails when they cannot fit in what is left. */
static inline size_t cursor_count(Cursor *c)
{
    uint64_t count = cursor_varint(c);
    if (count <= cursor_left(c))
        return (size_t)count;
    cursor_fail(c);
    return 0;
}

void cursor_skip_varints(Cursor *c, uint64_t count);

enum { VARINT_MAP_BYTES = 64 };

static inline uint64_t varint_end_map_portable(const uint8_t *at)
{
    uint64_t map = 0;
    for (unsigned i = 0; i < VARINT_MAP_BYTES; i += 8)
        map |= (varint_ends(at + i) * UINT64_C(0x0002040810204081) >> 56) << i;
    return map;
}

/* A bit for each of the next 64 bytes that ends a varint, unless that is one of nine bytes. */
static inline uint64_t varint_end_map(const uint8_t *at)
{
#ifdef __SSE2__
    uint64_t map = 0;
    for (unsigned i = 0; i < VARINT_MAP_BYTES; i += 16)
        map |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const void *)(at + i))) << i;
    return ~map;
#else
    return varint_end_map_portable(at);
#endif
}

/* A bit wherever eight continuations start. The map is right up to the first of them. */
static inline uint64_t varint_long_runs(uint64_t end_map)
{
    uint64_t runs = ~end_map & ~end_map >> 1;
    runs &= runs >> 2;
    return runs & runs >> 4;
}
