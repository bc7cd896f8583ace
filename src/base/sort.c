#include "base/sort.h"

#include "base/bits.h"
#include "base/memory.h"

#include <string.h>

enum { DIGIT_BITS = 11, FEW_ITEMS = 48, FEW_DIGIT_BITS = 6, MANY_ITEMS = 1024 };

static void sort_by_insertion(SortItem *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        SortItem item = items[i];
        size_t at = i;
        for (; at && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

void sort_by_key(SortItem *items, SortItem *spare, size_t count)
{
    if (count <= FEW_ITEMS) {
        sort_by_insertion(items, count);
        return;
    }
    int64_t least = items[0].key, most = least;
    for (size_t i = 1; i < count; i++) {
        least = LESSER(least, items[i].key);
        most = GREATER(most, items[i].key);
    }
    unsigned width = bits_width((uint64_t)most - (uint64_t)least);
    if (!width)
        return;
    unsigned bits = count < MANY_ITEMS ? FEW_DIGIT_BITS : DIGIT_BITS;
    unsigned passes = (width + bits - 1) / bits, step = (width + passes - 1) / passes;
    size_t mask = ((size_t)1 << step) - 1;

    SortItem *own_spare = spare ? NULL : memory_bulk(count, sizeof *items);
    SortItem *from = items, *to = spare ? spare : own_spare;
    for (unsigned shift = 0; shift < width; shift += step) {
        size_t next[1 << DIGIT_BITS];
        memset(next, 0, (mask + 1) * sizeof *next);
        for (size_t i = 0; i < count; i++)
            next[((uint64_t)from[i].key - (uint64_t)least) >> shift & mask]++;
        for (size_t digit = 0, start = 0; digit <= mask; digit++) {
            size_t size = next[digit];
            next[digit] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++)
            to[next[((uint64_t)from[i].key - (uint64_t)least) >> shift & mask]++] = from[i];
        SortItem *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(own_spare);
}
