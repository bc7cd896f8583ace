/* Arithmetic on 64-bit words, in portable C. */
#pragma once

#include <stdint.h>

#define BYTE_LOW_BITS UINT64_C(0x0101010101010101)
#define BYTE_HIGH_BITS UINT64_C(0x8080808080808080)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#ifdef __GNUC__
/* Without the empty statement, gcc drops a function that does nothing but prefetch. */
#define PREFETCH(address)                                                                          \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#define PREFETCH(address) ((void)(address))
#endif

/* Compilers turn these two into one instruction each. */
static inline uint64_t bits_load_little_endian(const uint8_t *p)
{
    return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
           (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 |
           (uint64_t)p[7] << 56;
}

static inline void bits_store_little_endian(uint8_t *p, uint64_t word)
{
    p[0] = (uint8_t)word;
    p[1] = (uint8_t)(word >> 8);
    p[2] = (uint8_t)(word >> 16);
    p[3] = (uint8_t)(word >> 24);
    p[4] = (uint8_t)(word >> 32);
    p[5] = (uint8_t)(word >> 40);
    p[6] = (uint8_t)(word >> 48);
    p[7] = (uint8_t)(word >> 56);
}

/* The sum of a word's bytes, which must be below 256. */
static inline unsigned bits_sum_bytes(uint64_t word)
{
    return (unsigned)(word * BYTE_LOW_BITS >> 56);
}

/* How many bits are set in each byte. */
static inline uint64_t bits_count_by_byte(uint64_t word)
{
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    return (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
}

static inline unsigned bits_count(uint64_t word)
{
    return bits_sum_bytes(bits_count_by_byte(word));
}

/* How many of a word's bytes are at most `most`. All are below 128. */
static inline unsigned bits_bytes_up_to(uint64_t word, uint64_t most)
{
    return bits_sum_bytes((((most * BYTE_LOW_BITS | BYTE_HIGH_BITS) - word) & BYTE_HIGH_BITS) >> 7);
}

/* The index of the set bit that has `below` set bits below it. There is one. */
static inline unsigned bits_select(uint64_t word, unsigned below)
{
    uint64_t running = bits_count_by_byte(word) * BYTE_LOW_BITS;
    unsigned shift = 8 * bits_bytes_up_to(running, below);
    uint64_t one_bit_each = (word >> shift & 0xff) * BYTE_LOW_BITS & UINT64_C(0x8040201008040201);
    uint64_t ones = ((one_bit_each + ~BYTE_HIGH_BITS) & BYTE_HIGH_BITS) >> 7;
    return shift + bits_bytes_up_to(ones * BYTE_LOW_BITS, below - (running << 8 >> shift & 0xff));
}

/* The index of the lowest set bit. `word` is not 0. */
static inline unsigned bits_lowest(uint64_t word)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(word);
#else
    return bits_count((word & -word) - 1);
#endif
}

/* How many bits it takes to write `value`. */
static inline unsigned bits_width(uint64_t value)
{
#ifdef __GNUC__
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
#else
    unsigned width = 0;
    for (; value; value >>= 1)
        width++;
    return width;
#endif
}

/* A hash whose low 32 bits all depend on every bit of `key`. */
static inline uint32_t bits_hash(uint64_t key)
{
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((key ^ key >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 32);
}

/* Division that rounds towards minus infinity. `divisor` is positive. */
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t ceiling_divide(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor > 0);
}
