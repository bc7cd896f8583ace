/* A set of small ids that several threads may add to, and that then numbers its members. */
#pragma once

#include "base/bits.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    _Atomic uint64_t *words;
    uint32_t *members_before; /* by word, once sealed */
    size_t limit, count;      /* ids are below `limit`; `count` is known once sealed */
} IdSet;

IdSet id_set_make(size_t limit);
void id_set_release(IdSet *set);

static inline uint64_t id_set_word(const IdSet *set, size_t id)
{
    return atomic_load_explicit(&set->words[id / 64], memory_order_relaxed);
}

static inline bool id_set_has(const IdSet *set, size_t id)
{
    return id_set_word(set, id) >> id % 64 & 1;
}

static inline void id_set_add(IdSet *set, size_t id)
{
    if (!id_set_has(set, id))
        atomic_fetch_or_explicit(&set->words[id / 64], UINT64_C(1) << id % 64,
                                 memory_order_relaxed);
}

/* The smallest member from `id` up, or `limit`. */
static inline size_t id_set_next(const IdSet *set, size_t id)
{
    for (; id < set->limit; id = (id | 63) + 1) {
        uint64_t rest = id_set_word(set, id) >> id % 64;
        if (rest)
            return id + bits_lowest(rest);
    }
    return set->limit;
}

/* Ends the adding. */
void id_set_seal(IdSet *set);

/* How many members of a sealed set are below `id`. */
static inline uint32_t id_set_rank(const IdSet *set, size_t id)
{
    uint64_t below = (UINT64_C(1) << id % 64) - 1;
    return set->members_before[id / 64] + bits_count(id_set_word(set, id) & below);
}

#define FOR_EACH_ID(id, set)                                                                       \
    for (size_t id = id_set_next(set, 0); (id) < (set)->limit; (id) = id_set_next(set, (id) + 1))
