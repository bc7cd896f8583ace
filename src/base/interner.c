#include "base/interner.h"

#include "base/arena.h"
#include "base/bits.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 64, SPINS_BEFORE_SLEEP = 200 };

typedef struct {
    uint64_t high;
    uint32_t low;
    _Atomic uint32_t id_plus_one; /* written last; 0 in a free slot */
} Slot;

/* An outgrown table stays, as another thread may still be looking at it. */
typedef struct Table {
    struct Table *outgrown;
    size_t mask;
    Slot slots[];
} Table;

struct Interner {
    Table *_Atomic table;
    char away_from_writers[128];
    pthread_mutex_t lock;
    VEC(Text) entries;
    Arena storage;
};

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
    Table *table = memset(memory_bulk(count + 1, sizeof(Slot)), 0, (count + 1) * sizeof(Slot));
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

Interner *interner_new(void)
{
    Interner *interner = NEW(Interner);
    pthread_mutex_init(&interner->lock, NULL);
    interner->table = grown(NULL);
    return interner;
}

void interner_free(Interner *interner)
{
    if (!interner)
        return;
    for (Table *table = interner->table, *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
    pthread_mutex_destroy(&interner->lock);
    free(interner->entries.items);
    arena_release(&interner->storage);
    free(interner);
}

/* The lock is held for less time than it takes to sleep and wake. */
static void lock(Interner *interner)
{
    for (int spins = 0; spins < SPINS_BEFORE_SLEEP; spins++)
        if (pthread_mutex_trylock(&interner->lock) == 0)
            return;
    pthread_mutex_lock(&interner->lock);
}

uint32_t interner_add_known(Interner *interner, const void *bytes, size_t size, Fingerprint print)
{
    uint32_t id_plus_one;
    probe(interner->table, print, &id_plus_one);
    if (id_plus_one)
        return id_plus_one - 1;
    lock(interner);
    if (2 * interner->entries.count > interner->table->mask)
        interner->table = grown(interner->table);
    Slot *slot = probe(interner->table, print, &id_plus_one);
    if (!id_plus_one) {
        VEC_PUSH(&interner->entries, arena_copy(&interner->storage, (Text){bytes, size}));
        fill(slot, print, id_plus_one = (uint32_t)interner->entries.count);
    }
    pthread_mutex_unlock(&interner->lock);
    return id_plus_one - 1;
}

uint32_t interner_add(Interner *interner, const void *bytes, size_t size)
{
    return interner_add_known(interner, bytes, size, fingerprint_of(bytes, size));
}

void interner_prefetch(const Interner *interner, Fingerprint print)
{
    const Table *table = interner->table;
    PREFETCH(&table->slots[print.low & table->mask]);
}

size_t interner_count(const Interner *interner)
{
    return interner->entries.count;
}

Text interner_get(const Interner *interner, uint32_t id)
{
    return interner->entries.items[id];
}

Text interner_get_locked(Interner *interner, uint32_t id)
{
    lock(interner);
    Text bytes = interner_get(interner, id);
    pthread_mutex_unlock(&interner->lock);
    return bytes;
}
