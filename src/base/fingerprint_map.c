#include "base/fingerprint_map.h"

#include "base/bits.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64 };

typedef struct {
    uint64_t high;
    uint32_t low;
    _Atomic uint32_t id_plus_one; /* written last; 0 in a free slot */
} Slot;

/* An outgrown table stays, as another thread may still be looking at it. */
typedef struct FingerprintTable {
    struct FingerprintTable *outgrown;
    size_t mask;
    Slot slots[];
} Table;

Fingerprint fingerprint_of(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (Fingerprint){hash.high64, (uint32_t)hash.low64};
}

/* The slot with this fingerprint, or the free one where it belongs. */
static Slot *probe(Table *table, Fingerprint print, uint32_t *id_plus_one)
{
    for (size_t at = print.low;; at++) {
        Slot *slot = &table->slots[at & table->mask];
        *id_plus_one = atomic_load_explicit(&slot->id_plus_one, memory_order_acquire);
        if (!*id_plus_one || (slot->high == print.high && slot->low == print.low))
            return slot;
    }
}

static void fill(Slot *slot, Fingerprint print, uint32_t id_plus_one)
{
    slot->high = print.high;
    slot->low = print.low;
    atomic_store_explicit(&slot->id_plus_one, id_plus_one, memory_order_release);
}

static Table *grown(Table *old)
{
    size_t count = old ? 2 * (old->mask + 1) : FIRST_SLOT_COUNT;
    if (count > UINT32_MAX)
        memory_exhausted();
    Table *table = memory_bulk_zeroed(count + 1, sizeof(Slot));
    table->outgrown = old;
    table->mask = count - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        Fingerprint print = {old->slots[i].high, old->slots[i].low};
        uint32_t id_plus_one =
                     atomic_load_explicit(&old->slots[i].id_plus_one, memory_order_relaxed),
                 unused;
        if (id_plus_one)
            fill(probe(table, print, &unused), print, id_plus_one);
    }
    return table;
}

void fingerprint_map_init(FingerprintMap *map)
{
    map->table = grown(NULL);
    map->count = 0;
}

void fingerprint_map_release(FingerprintMap *map)
{
    for (Table *table = map->table, *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
}

uint32_t fingerprint_map_get(const FingerprintMap *map, Fingerprint print)
{
    uint32_t id_plus_one;
    probe(map->table, print, &id_plus_one);
    return id_plus_one - 1;
}

void fingerprint_map_put(FingerprintMap *map, Fingerprint print, uint32_t id)
{
    if (3 * map->count > 2 * map->table->mask)
        map->table = grown(map->table);
    uint32_t id_plus_one;
    Slot *slot = probe(map->table, print, &id_plus_one);
    if (!id_plus_one) {
        fill(slot, print, id + 1);
        map->count++;
    }
}

void fingerprint_map_prefetch(const FingerprintMap *map, Fingerprint print)
{
    const Table *table = map->table;
    PREFETCH(&table->slots[print.low & table->mask]);
}
