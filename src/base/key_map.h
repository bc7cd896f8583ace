/* A hash table from any 64-bit key to a 32-bit value. All zeros is empty; free `slots`. */
#pragma once

#include "base/bits.h"

#include <stdbool.h>
#include <stddef.h>

#define NO_ID UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t value;
    bool used;
} KeyMapSlot;

typedef struct {
    KeyMapSlot *slots;
    size_t count, capacity;
} KeyMap;

static inline KeyMapSlot *key_map_probe(const KeyMap *map, uint64_t key)
{
    size_t mask = map->capacity - 1, at = bits_hash(key) & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

/* The key's value, or NO_ID. */
static inline uint32_t key_map_get(const KeyMap *map, uint64_t key)
{
    if (!map->count)
        return NO_ID;
    const KeyMapSlot *slot = key_map_probe(map, key);
    return slot->used ? slot->value : NO_ID;
}

void key_map_put(KeyMap *map, uint64_t key, uint32_t value);
