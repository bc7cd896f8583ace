/* Sorting, and searching what is sorted. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    int64_t key;
    size_t index; /* what the key belongs to; the sort only carries it along */
} SortItem;

/* A stable radix sort by key. `spare` has room for `count` items, or is NULL. */
void sort_by_key(SortItem *items, SortItem *spare, size_t count);

/* The same for words that hold their key above `low_bits` bits of anything else: half the memory
 * to move. They are below 2^63. */
void sort_words(int64_t *words, int64_t *spare, size_t count, unsigned low_bits);

/* qsort for a VEC, which may be empty. */
#define VEC_SORT(vec, compare)                                                                     \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

/* A binary search. Sets the size_t `at` to the first index for which `is_before`, an expression of
 * `at`, is false; or to `count`. */
#define BISECT(at, count, is_before)                                                               \
    do {                                                                                           \
        size_t bisect_low = 0;                                                                     \
        for (size_t bisect_high = (count); bisect_low < bisect_high;) {                            \
            (at) = bisect_low + (bisect_high - bisect_low) / 2;                                    \
            if (is_before)                                                                         \
                bisect_low = (at) + 1;                                                             \
            else                                                                                   \
                bisect_high = (at);                                                                \
        }                                                                                          \
        (at) = bisect_low;                                                                         \
    } while (0)
