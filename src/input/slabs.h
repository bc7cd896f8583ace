/* Memory for the bytes of chunks. Slabs are used again, since fresh pages cost more than reading
 * into them. Safe from any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t capacity;
} Slab;

typedef struct SlabPool SlabPool;

SlabPool *slab_pool_new(void);
void slab_pool_free(SlabPool *pool);

Slab slab_take(SlabPool *pool, size_t size);
void slab_give_back(SlabPool *pool, Slab slab);
