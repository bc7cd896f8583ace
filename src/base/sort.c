#include "base/sort.h"

#include "base/bits.h"
#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

enum { DIGIT_BITS = 11, FEW_ITEMS = 48, FEW_DIGIT_BITS = 6, MANY_ITEMS = 1024 };

/* The functions below take items of `size` bytes that start with their key. They are inlined, so
 * that the size is a constant. */
static inline int64_t key_at(const char *items, size_t size, size_t i, unsigned low_bits)
{
    int64_t key;
    memcpy(&key, items + i * size, sizeof key);
    return key >> low_bits;
}

ALWAYS_INLINE void sort_by_insertion(char *items, size_t size, size_t count, unsigned low_bits)
{
    for (size_t i = 1; i < count; i++) {
        char item[sizeof(SortItem)];
        memcpy(item, items + i * size, size);
        size_t at = i;
        for (; at && key_at(items, size, at - 1, low_bits) > key_at(item, size, 0, low_bits); at--)
            memcpy(items + at * size, items + (at - 1) * size, size);
        memcpy(items + at * size, item, size);
    }
}

ALWAYS_INLINE void sort_items(char *items, char *spare, size_t size, size_t count,
                              unsigned low_bits)
{
    if (count <= FEW_ITEMS) {
        sort_by_insertion(items, size, count, low_bits);
        return;
    }
    int64_t least = key_at(items, size, 0, low_bits), most = least;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        is_sorted &= key_at(items, size, i, low_bits) >= most;
        least = LESSER(least, key_at(items, size, i, low_bits));
        most = GREATER(most, key_at(items, size, i, low_bits));
    }
    if (is_sorted)
        return;
    unsigned width = bits_width((uint64_t)most - (uint64_t)least);
    unsigned bits = count < MANY_ITEMS ? FEW_DIGIT_BITS : DIGIT_BITS;
    unsigned passes = (width + bits - 1) / bits, step = (width + passes - 1) / passes;
    size_t mask = ((size_t)1 << step) - 1;

    char *own_spare = spare ? NULL : memory_bulk(count, size);
    char *from = items, *to = spare ? spare : own_spare;
    for (unsigned shift = 0; shift < width; shift += step) {
#define DIGIT(i) (((uint64_t)key_at(from, size, i, low_bits) - (uint64_t)least) >> shift & mask)
        size_t next[1 << DIGIT_BITS];
        memset(next, 0, (mask + 1) * sizeof *next);
        for (size_t i = 0; i < count; i++)
            next[DIGIT(i)]++;
        for (size_t digit = 0, start = 0; digit <= mask; digit++) {
            size_t run = next[digit];
            next[digit] = start;
            start += run;
        }
        for (size_t i = 0; i < count; i++)
            memcpy(to + size * next[DIGIT(i)]++, from + size * i, size);
#undef DIGIT
        char *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * size);
    free(own_spare);
}

void sort_by_key(SortItem *items, SortItem *spare, size_t count)
{
    sort_items((char *)items, (char *)spare, sizeof *items, count, 0);
}

void sort_words(int64_t *words, int64_t *spare, size_t count, unsigned low_bits)
{
    sort_items((char *)words, (char *)spare, sizeof *words, count, low_bits);
}
