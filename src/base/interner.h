/* Gives equal runs of bytes equal ids, counted from 0. Several threads may add at once; finding
 * bytes that are already there takes no lock. */
#pragma once

#include "base/arena.h"
#include "base/fingerprint_map.h"
#include "base/key_map.h"
#include "base/text_list.h"

#include <stdint.h>

typedef struct Interner Interner;

Interner *interner_new(void);
void interner_free(Interner *interner);

/* Copies `bytes` when they are new. A struct must have no padding. */
uint32_t interner_add(Interner *interner, const void *bytes, size_t size);
/* NO_ID when they are not there. */
uint32_t interner_find(const Interner *interner, const void *bytes, size_t size);

/* The bytes never move, and are aligned to eight. */
Text interner_get(const Interner *interner, uint32_t id);

/* These three must not overlap with adding. */
size_t interner_count(const Interner *interner);
/* By id: its place in the order of the bytes. Free it. */
uint32_t *interner_ranks(const Interner *interner);
/* Copies of all the entries in `storage`, in the order of those ranks. Free `items`. */
TextList interner_sorted(const Interner *interner, const uint32_t *ranks, Arena *storage);

typedef struct {
    Text bytes;
    Fingerprint print;
    uint32_t id;
} InternerEntry;

/* Gives each entry the id of its fingerprint, under one lock. It compares no bytes, which would be
 * two more waits for memory. New ones are copied into `storage`, which must outlive the interner.
 */
void interner_add_many(Interner *interner, Arena *storage, InternerEntry *entries, size_t count);

/* These two compare no bytes. They are for a key that fits in a fingerprint, and so is exact. */
uint32_t interner_add_known(Interner *interner, const void *bytes, size_t size, Fingerprint print);
/* NO_ID when it is not there. */
uint32_t interner_find_print(const Interner *interner, Fingerprint print);
/* Announces an addition, so that it need not wait for memory. */
void interner_prefetch(const Interner *interner, Fingerprint print);
