#include "base/key_map.h"

#include "base/memory.h"

/* Collisions cost more than memory while a table fits in the nearest caches. */
enum { SPARSE_BELOW = 2048 };

static void grow(KeyMap *map)
{
    KeyMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 32;
    map->slots = memory_bulk_zeroed(map->capacity, sizeof(KeyMapSlot));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *key_map_probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void key_map_put(KeyMap *map, uint64_t key, uint32_t value)
{
    if ((map->capacity < SPARSE_BELOW ? 8 : 2) * map->count >= map->capacity)
        grow(map);
    KeyMapSlot *slot = key_map_probe(map, key);
    map->count += !slot->used;
    *slot = (KeyMapSlot){key, value, true};
}
