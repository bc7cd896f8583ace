/* Memory for the bytes of chunks. Blocks are used again, since fresh pages cost more than reading
 * into them. Safe from any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t capacity;
} Block;

typedef struct BlockPool BlockPool;

BlockPool *block_pool_new(void);
void block_pool_free(BlockPool *pool);

Block block_take(BlockPool *pool, size_t size);
void block_give_back(BlockPool *pool, Block block);
