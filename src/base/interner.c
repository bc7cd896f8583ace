#include "base/interner.h"

#include "base/memory.h"

#include <pthread.h>

enum { SPINS_BEFORE_SLEEP = 200, SPARE_BYTES = 4 };

struct Interner {
    FingerprintMap ids;
    pthread_mutex_t lock;
    VEC(Text) entries;
    Arena storage;
};

Interner *interner_new(void)
{
    Interner *interner = NEW(Interner);
    pthread_mutex_init(&interner->lock, NULL);
    fingerprint_map_init(&interner->ids);
    return interner;
}

void interner_free(Interner *interner)
{
    if (!interner)
        return;
    fingerprint_map_release(&interner->ids);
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

Text interner_copy(Arena *storage, Text bytes)
{
    char *copy = arena_take(storage, bytes.size + SPARE_BYTES);
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    memset(copy + bytes.size, 0, SPARE_BYTES);
    return (Text){copy, bytes.size};
}

/* Called with the lock held. */
static uint32_t add(Interner *interner, Text bytes, Fingerprint print, bool copies)
{
    uint32_t id = interner_find(interner, print);
    if (id != UINT32_MAX)
        return id;
    id = (uint32_t)interner->entries.count;
    VEC_PUSH(&interner->entries, copies ? interner_copy(&interner->storage, bytes) : bytes);
    fingerprint_map_put(&interner->ids, print, id);
    return id;
}

uint32_t interner_find(const Interner *interner, Fingerprint print)
{
    return fingerprint_map_get(&interner->ids, print);
}

uint32_t interner_add_known(Interner *interner, const void *bytes, size_t size, Fingerprint print)
{
    uint32_t id = interner_find(interner, print);
    if (id != UINT32_MAX)
        return id;
    lock(interner);
    id = add(interner, (Text){bytes, size}, print, true);
    pthread_mutex_unlock(&interner->lock);
    return id;
}

void interner_add_borrowed(Interner *interner, InternerEntry *entries, size_t count)
{
    lock(interner);
    for (InternerEntry *entry = entries; entry < entries + count; entry++)
        if (entry->id == UINT32_MAX)
            entry->id = add(interner, entry->bytes, entry->print, false);
    pthread_mutex_unlock(&interner->lock);
}

uint32_t interner_add(Interner *interner, const void *bytes, size_t size)
{
    return interner_add_known(interner, bytes, size, fingerprint_of(bytes, size));
}

void interner_prefetch(const Interner *interner, Fingerprint print)
{
    fingerprint_map_prefetch(&interner->ids, print);
}

size_t interner_count(const Interner *interner)
{
    return interner->entries.count;
}

Text interner_get(const Interner *interner, uint32_t id)
{
    return interner->entries.items[id];
}

static int compare_entries(const void *left, const void *right)
{
    return text_compare(((const InternerEntry *)left)->bytes,
                        ((const InternerEntry *)right)->bytes);
}

uint32_t *interner_ranks(const Interner *interner)
{
    size_t count = interner_count(interner);
    InternerEntry *entries = NEW_ARRAY(InternerEntry, count);
    for (uint32_t id = 0; id < count; id++)
        entries[id] = (InternerEntry){.bytes = interner_get(interner, id), .id = id};
    qsort(entries, count, sizeof *entries, compare_entries);
    uint32_t *ranks = NEW_ARRAY(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[entries[rank].id] = rank;
    free(entries);
    return ranks;
}

TextList interner_sorted(const Interner *interner, const uint32_t *ranks, Arena *storage)
{
    size_t count = interner_count(interner);
    TextList sorted = {NEW_ARRAY(Text, count), count, count};
    for (uint32_t id = 0; id < count; id++)
        sorted.items[ranks[id]] = arena_copy(storage, interner_get(interner, id));
    return sorted;
}

Text interner_get_locked(Interner *interner, uint32_t id)
{
    lock(interner);
    Text bytes = interner_get(interner, id);
    pthread_mutex_unlock(&interner->lock);
    return bytes;
}
