#include "input/blocks.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>

enum { KEPT_FROM_BYTES = 1 << 20, KEPT_LIMIT = 2 };

struct BlockPool {
    pthread_mutex_t lock;
    Block idle[KEPT_LIMIT];
    size_t idle_count;
};

BlockPool *block_pool_new(void)
{
    BlockPool *pool = NEW(BlockPool);
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

void block_pool_free(BlockPool *pool)
{
    if (!pool)
        return;
    while (pool->idle_count)
        free(pool->idle[--pool->idle_count].data);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

Block block_take(BlockPool *pool, size_t size)
{
    Block block = {0};
    pthread_mutex_lock(&pool->lock);
    if (pool->idle_count && size >= KEPT_FROM_BYTES)
        block = pool->idle[--pool->idle_count];
    pthread_mutex_unlock(&pool->lock);
    if (block.data && block.capacity >= size)
        return block;
    free(block.data);
    /* Room for the next chunk to be a little larger; pages that stay untouched cost nothing. */
    size_t capacity = size + size / 4;
    return (Block){memory_bulk(capacity, 1), capacity};
}

void block_give_back(BlockPool *pool, Block block)
{
    pthread_mutex_lock(&pool->lock);
    bool kept = block.capacity >= KEPT_FROM_BYTES && pool->idle_count < KEPT_LIMIT;
    if (kept)
        pool->idle[pool->idle_count++] = block;
    pthread_mutex_unlock(&pool->lock);
    if (!kept)
        free(block.data);
}
