#include "profile/stack_table.h"

#include "base/interner.h"
#include "base/key_map.h"

#include <pthread.h>

/* The hash picks a shard, so that threads seldom wait for one another. */
enum { SHARD_BITS = 3, SHARD_COUNT = 1 << SHARD_BITS };

typedef struct {
    pthread_mutex_t lock;
    Interner stacks;
    char own_cache_lines[128];
} Shard;

struct StackTable {
    Shard shards[SHARD_COUNT];
};

StackTable *stack_table_new(void)
{
    StackTable *table = NEW(StackTable);
    for (size_t i = 0; i < SHARD_COUNT; i++)
        pthread_mutex_init(&table->shards[i].lock, NULL);
    return table;
}

void stack_table_free(StackTable *table)
{
    for (size_t i = 0; table && i < SHARD_COUNT; i++) {
        pthread_mutex_destroy(&table->shards[i].lock);
        interner_release(&table->shards[i].stacks);
    }
    free(table);
}

StackId stack_table_add(StackTable *table, const FrameId *frames, size_t depth)
{
    uint64_t hash = interner_hash(frames, depth * sizeof *frames);
    uint32_t index = (uint32_t)(hash >> (64 - SHARD_BITS));
    Shard *shard = &table->shards[index];
    pthread_mutex_lock(&shard->lock);
    uint32_t id = interner_add_hashed(&shard->stacks, frames, depth * sizeof *frames, hash);
    pthread_mutex_unlock(&shard->lock);
    if (id >= NO_ID >> SHARD_BITS)
        memory_exhausted();
    return id << SHARD_BITS | index;
}

StackId stack_table_extend(StackTable *table, FrameId root, StackId stack, FrameId leaf)
{
    if (root == NO_ID && leaf == NO_ID)
        return stack;
    Shard *shard = &table->shards[stack % SHARD_COUNT];
    pthread_mutex_lock(&shard->lock);
    Text old = shard->stacks.entries.items[stack >> SHARD_BITS];
    pthread_mutex_unlock(&shard->lock);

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
        fullest = GREATER(fullest, table->shards[i].stacks.entries.count);
    return fullest << SHARD_BITS;
}

Stack stack_table_get(const StackTable *table, StackId id)
{
    const Interner *stacks = &table->shards[id % SHARD_COUNT].stacks;
    if (id >> SHARD_BITS >= stacks->entries.count)
        return (Stack){NULL, 0};
    Text bytes = stacks->entries.items[id >> SHARD_BITS];
    return (Stack){(FrameId *)(void *)bytes.data, (uint32_t)(bytes.size / sizeof(FrameId))};
}
