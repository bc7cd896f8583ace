/* Gives equal runs of bytes equal ids, counted from 0. All zeros is an empty interner.
 * Not safe for concurrent use. */
#pragma once

#include "base/arena.h"
#include "base/memory.h"

#include <stdint.h>

typedef struct {
    VEC(Text) entries; /* by id; the bytes never move, and are aligned to eight */
    uint64_t *slots;
    size_t slot_count;
    Arena storage;
} Interner;

uint64_t interner_hash(const void *bytes, size_t size);

/* Both copy `bytes` when they are new. A struct must have no padding. */
uint32_t interner_add(Interner *interner, const void *bytes, size_t size);
uint32_t interner_add_hashed(Interner *interner, const void *bytes, size_t size, uint64_t hash);

void interner_release(Interner *interner);
