#include "base/interner.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A slot holds the hash's low half above the id plus one; 0 is free. */

uint64_t interner_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

static void grow(Interner *interner)
{
    size_t count = interner->slot_count ? 2 * interner->slot_count : 64;
    if (count > UINT32_MAX)
        memory_exhausted();
    uint64_t *slots = NEW_ARRAY(uint64_t, count);
    for (size_t i = 0; i < interner->slot_count; i++) {
        if (!interner->slots[i])
            continue;
        size_t at = interner->slots[i] >> 32 & (count - 1);
        while (slots[at])
            at = (at + 1) & (count - 1);
        slots[at] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
}

uint32_t interner_add_hashed(Interner *interner, const void *bytes, size_t size, uint64_t hash)
{
    if (2 * interner->entries.count >= interner->slot_count)
        grow(interner);
    Text wanted = {bytes, size};
    size_t mask = interner->slot_count - 1, at = hash & mask;
    for (uint64_t slot; (slot = interner->slots[at]); at = (at + 1) & mask) {
        uint32_t id = (uint32_t)slot - 1;
        if (slot >> 32 == (uint32_t)hash && text_equal(interner->entries.items[id], wanted))
            return id;
    }
    VEC_PUSH(&interner->entries, arena_copy(&interner->storage, wanted));
    interner->slots[at] = hash << 32 | interner->entries.count;
    return (uint32_t)interner->entries.count - 1;
}

uint32_t interner_add(Interner *interner, const void *bytes, size_t size)
{
    return interner_add_hashed(interner, bytes, size, interner_hash(bytes, size));
}

void interner_release(Interner *interner)
{
    free(interner->entries.items);
    free(interner->slots);
    arena_release(&interner->storage);
    *interner = (Interner){0};
}
