/* Sorting. */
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

/* qsort for a VEC, which may be empty. */
#define VEC_SORT(vec, compare)                                                                     \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)
