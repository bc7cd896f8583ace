#include "profile/stack_table.h"

#include "base/key_map.h"
#include "base/memory.h"
#include <pthread.h>

/* The fingerprint picks a shard, so that threads seldom wait for one another. */
enum { SHARD_BITS = 2, SHARD_COUNT = 1 << SHARD_BITS };

struct StackTable {
    Interner *shards[SHARD_COUNT];
    pthread_mutex_t sharers_lock;
    VEC(StackPair) sharers;
};

StackTable *stack_table_new(void)
{
    StackTable *table = NEW(StackTable);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        table->shards[i] = interner_new();
    pthread_mutex_init(&table->sharers_lock, NULL);
    return table;
}

void stack_table_free(StackTable *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < SHARD_COUNT; i++)
        interner_free(table->shards[i]);
    pthread_mutex_destroy(&table->sharers_lock);
    free(table->sharers.items);
    free(table);
}

Fingerprint stack_table_announce(const StackTable *table, const FrameId *frames, size_t depth)
{
    Fingerprint print = fingerprint_of(frames, depth * sizeof *frames);
    interner_prefetch(table->shards[print.high % SHARD_COUNT], print);
    return print;
}

static StackId id_in_shard(Fingerprint print, uint32_t index)
{
    if (index >= NO_ID >> (SHARD_BITS + 1))
        memory_exhausted();
    return index << SHARD_BITS | (uint32_t)(print.high % SHARD_COUNT);
}

StackId stack_table_add_announced(StackTable *table, const FrameId *frames, size_t depth,
                                  Fingerprint print)
{
    return id_in_shard(print, interner_add_known(table->shards[print.high % SHARD_COUNT], frames,
                                                 depth * sizeof *frames, print));
}

StackId stack_table_add(StackTable *table, const FrameId *frames, size_t depth)
{
    return stack_table_add_announced(table, frames, depth,
                                     stack_table_announce(table, frames, depth));
}

/* Of how it was made, which spares reading the frames. Each step can be undone, so two recipes
 * never get the same one. */
static Fingerprint extension_print(FrameId root, StackId stack, FrameId leaf)
{
    uint64_t mixed = ((uint64_t)stack << 32 | leaf) * UINT64_C(0x9e3779b97f4a7c15);
    mixed ^= mixed >> 32;
    return (Fingerprint){mixed, bits_hash(mixed) + root * UINT32_C(0x9e3779b1)};
}

void stack_table_announce_leaf(const StackTable *table, StackId stack, FrameId leaf)
{
    Fingerprint print = extension_print(NO_ID, stack, leaf);
    interner_prefetch(table->shards[print.high % SHARD_COUNT], print);
}

static StackId find(const StackTable *table, Fingerprint print)
{
    uint32_t index = interner_find(table->shards[print.high % SHARD_COUNT], print);
    return index == NO_ID ? NO_ID : id_in_shard(print, index);
}

/* Most allocation sites have one class, which fits in the interner's room after the frames. */
static StackId extend_in_place(StackTable *table, StackId stack, Text frames, FrameId leaf,
                               Fingerprint print)
{
    FrameId *room = (FrameId *)(void *)(frames.data + frames.size);
    pthread_mutex_lock(&table->sharers_lock);
    /* Another thread may just have made it. */
    StackId id = find(table, print);
    if (id == NO_ID && leaf && !*room) {
        *room = leaf;
        id = id_in_shard(
            print, interner_add_borrowed(table->shards[print.high % SHARD_COUNT],
                                         (Text){frames.data, frames.size + sizeof leaf}, print));
        VEC_PUSH(&table->sharers, (StackPair){stack, id});
    }
    pthread_mutex_unlock(&table->sharers_lock);
    return id;
}

StackId stack_table_extend(StackTable *table, FrameId root, StackId stack, FrameId leaf)
{
    if (root == NO_ID && leaf == NO_ID)
        return stack;
    Fingerprint print = extension_print(root, stack, leaf);
    StackId id = find(table, print);
    if (id != NO_ID)
        return id;
    Text old = interner_get_locked(table->shards[stack % SHARD_COUNT], stack >> SHARD_BITS);
    size_t depth = old.size / sizeof(FrameId);
    id = root == NO_ID ? extend_in_place(table, stack, old, leaf, print) : NO_ID;
    if (id != NO_ID)
        return id;
    FrameId *frames = memory_bulk(depth + 2, sizeof *frames);
    frames[0] = root;
    memcpy(frames + 1, old.data, old.size);
    frames[depth + 1] = leaf;
    id = stack_table_add_announced(table, frames + (root == NO_ID),
                                   depth + (root != NO_ID) + (leaf != NO_ID), print);
    free(frames);
    return id;
}

size_t stack_table_id_limit(const StackTable *table)
{
    size_t fullest = 0;
    for (size_t i = 0; i < SHARD_COUNT; i++)
        fullest = GREATER(fullest, interner_count(table->shards[i]));
    return fullest << SHARD_BITS;
}

Stack stack_table_get(const StackTable *table, StackId id)
{
    const Interner *shard = table->shards[id % SHARD_COUNT];
    if (id >> SHARD_BITS >= interner_count(shard))
        return (Stack){NULL, 0};
    Text bytes = interner_get(shard, id >> SHARD_BITS);
    return (Stack){(FrameId *)(void *)bytes.data, (uint32_t)(bytes.size / sizeof(FrameId))};
}

const StackPair *stack_table_sharers(const StackTable *table, size_t *count)
{
    *count = table->sharers.count;
    return table->sharers.items;
}
