#include "base/interner.h"

#include "base/memory.h"

#include <pthread.h>

enum { SPINS_BEFORE_SLEEP = 200, FIRST_SHELF_BITS = 4, SHELF_COUNT = 32 };

struct Interner {
    /* The entries by id. Each shelf is twice as long as the last, and none moves, so they can be
     * read while another thread adds. */
    Text *shelves[SHELF_COUNT];
    FingerprintMap ids;
    pthread_mutex_t lock;
    size_t count;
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
    for (size_t i = 0; i < SHELF_COUNT; i++)
        free(interner->shelves[i]);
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

typedef struct {
    size_t shelf, index, shelf_length;
} Place;

static Place place_of(uint32_t id)
{
    size_t number = (size_t)id + (1 << FIRST_SHELF_BITS), top_bit = bits_width(number >> 1);
    size_t length = (size_t)1 << top_bit;
    return (Place){top_bit - FIRST_SHELF_BITS, number - length, length};
}

Text interner_get(const Interner *interner, uint32_t id)
{
    Place place = place_of(id);
    return interner->shelves[place.shelf][place.index];
}

/* Other bytes with the same fingerprint move this entry on to the next one. */
static uint32_t find(const Interner *interner, InternerEntry *entry)
{
    for (;; entry->print.high++) {
        uint32_t id = fingerprint_map_get(&interner->ids, entry->print);
        if (id == NO_ID || text_equal(interner_get(interner, id), entry->bytes))
            return id;
    }
}

/* Called with the lock held, for a fingerprint that is new. */
static uint32_t append(Interner *interner, Text bytes, Fingerprint print)
{
    uint32_t id = (uint32_t)interner->count++;
    Place place = place_of(id);
    if (place.index == 0)
        interner->shelves[place.shelf] = memory_bulk(place.shelf_length, sizeof(Text));
    interner->shelves[place.shelf][place.index] = bytes;
    fingerprint_map_put(&interner->ids, print, id);
    return id;
}

static InternerEntry entry_of(const void *bytes, size_t size)
{
    return (InternerEntry){{bytes, size}, fingerprint_of(bytes, size)};
}

uint32_t interner_find(const Interner *interner, const void *bytes, size_t size)
{
    InternerEntry entry = entry_of(bytes, size);
    return find(interner, &entry);
}

uint32_t interner_add(Interner *interner, const void *bytes, size_t size)
{
    InternerEntry entry = entry_of(bytes, size);
    uint32_t id = find(interner, &entry);
    if (id != NO_ID)
        return id;
    lock(interner);
    id = find(interner, &entry);
    if (id == NO_ID)
        id = append(interner, arena_copy(&interner->storage, entry.bytes), entry.print);
    pthread_mutex_unlock(&interner->lock);
    return id;
}

uint32_t interner_find_print(const Interner *interner, Fingerprint print)
{
    return fingerprint_map_get(&interner->ids, print);
}

uint32_t interner_add_known(Interner *interner, const void *bytes, size_t size, Fingerprint print)
{
    lock(interner);
    uint32_t id = interner_find_print(interner, print);
    if (id == NO_ID)
        id = append(interner, arena_copy(&interner->storage, (Text){bytes, size}), print);
    pthread_mutex_unlock(&interner->lock);
    return id;
}

void interner_add_many(Interner *interner, Arena *storage, InternerEntry *entries, size_t count)
{
    bool any_new = false;
    for (InternerEntry *entry = entries; entry < entries + count; entry++) {
        entry->id = interner_find_print(interner, entry->print);
        if (entry->id != NO_ID)
            continue;
        entry->bytes = arena_copy(storage, entry->bytes);
        any_new = true;
    }
    if (!any_new)
        return;
    lock(interner);
    for (InternerEntry *entry = entries; entry < entries + count; entry++) {
        if (entry->id == NO_ID)
            entry->id = interner_find_print(interner, entry->print);
        if (entry->id == NO_ID)
            entry->id = append(interner, entry->bytes, entry->print);
    }
    pthread_mutex_unlock(&interner->lock);
}

void interner_prefetch(const Interner *interner, Fingerprint print)
{
    fingerprint_map_prefetch(&interner->ids, print);
}

size_t interner_count(const Interner *interner)
{
    return interner->count;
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
