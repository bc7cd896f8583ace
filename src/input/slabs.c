#include "input/slabs.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdbool.h>

enum { KEPT_FROM_BYTES = 1 << 20, KEPT_LIMIT = 2 };

struct SlabPool {
    pthread_mutex_t lock;
    Slab idle[KEPT_LIMIT];
    size_t idle_count;
};

SlabPool *slab_pool_new(void)
{
    SlabPool *pool = NEW(SlabPool);
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

void slab_pool_free(SlabPool *pool)
{
    if (!pool)
        return;
    while (pool->idle_count)
        free(pool->idle[--pool->idle_count].data);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

Slab slab_take(SlabPool *pool, size_t size)
{
    Slab slab = {0};
    pthread_mutex_lock(&pool->lock);
    if (pool->idle_count && size >= KEPT_FROM_BYTES)
        slab = pool->idle[--pool->idle_count];
    pthread_mutex_unlock(&pool->lock);
    if (slab.data && slab.capacity >= size)
        return slab;
    free(slab.data);
    /* Room for the next chunk to be a little larger; pages that stay untouched cost nothing. */
    size_t capacity = size + size / 4;
    return (Slab){memory_bulk(capacity, 1), capacity};
}

void slab_give_back(SlabPool *pool, Slab slab)
{
    pthread_mutex_lock(&pool->lock);
    bool kept = slab.capacity >= KEPT_FROM_BYTES && pool->idle_count < KEPT_LIMIT;
    if (kept)
        pool->idle[pool->idle_count++] = slab;
    pthread_mutex_unlock(&pool->lock);
    if (!kept)
        free(slab.data);
}
