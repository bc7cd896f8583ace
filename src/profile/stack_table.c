#include "profile/stack_table.h"

#include "base/key_map.h"
#include "base/memory.h"

/* The fingerprint picks a shard, so that threads seldom wait for one another. */
enum { SHARD_BITS = 2, SHARD_COUNT = 1 << SHARD_BITS };

struct StackTable {
    Interner *shards[SHARD_COUNT];
};

StackTable *stack_table_new(void)
{
    StackTable *table = NEW(StackTable);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        table->shards[i] = interner_new();
    return table;
}

void stack_table_free(StackTable *table)
{
    for (size_t i = 0; table && i < SHARD_COUNT; i++)
        interner_free(table->shards[i]);
    free(table);
}

Fingerprint stack_table_announce(const StackTable *table, const FrameId *frames, size_t depth)
{
    Fingerprint print = fingerprint_of(frames, depth * sizeof *frames);
    interner_prefetch(table->shards[print.high % SHARD_COUNT], print);
    return print;
}

StackId stack_table_add_announced(StackTable *table, const FrameId *frames, size_t depth,
                                  Fingerprint print)
{
    uint32_t shard = print.high % SHARD_COUNT;
    uint32_t id = interner_add_known(table->shards[shard], frames, depth * sizeof *frames, print);
    if (id >= NO_ID >> (SHARD_BITS + 1))
        memory_exhausted();
    return id << SHARD_BITS | shard;
}

StackId stack_table_add(StackTable *table, const FrameId *frames, size_t depth)
{
    return stack_table_add_announced(table, frames, depth,
                                     stack_table_announce(table, frames, depth));
}

StackId stack_table_extend(StackTable *table, FrameId root, StackId stack, FrameId leaf)
{
    if (root == NO_ID && leaf == NO_ID)
        return stack;
    Text old = interner_get_locked(table->shards[stack % SHARD_COUNT], stack >> SHARD_BITS);
    size_t depth = old.size / sizeof(FrameId);
    FrameId *frames = memory_bulk(depth + 2, sizeof *frames);
    frames[0] = root;
    memcpy(frames + 1, old.data, old.size);
    frames[depth + 1] = leaf;
    StackId id =
        stack_table_add(table, frames + (root == NO_ID), depth + (root != NO_ID) + (leaf != NO_ID));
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
