#include "base/arena.h"

#include "base/memory.h"

#include <stdint.h>

enum { FIRST_BLOCK_BYTES = 4096, GROWTH = 8, LARGEST_BLOCK_BYTES = 2 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    uint64_t payload[];
} ArenaBlock;

void *arena_take(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left || !arena->at) {
        size_t usual = GREATER(arena->next_block_size, FIRST_BLOCK_BYTES);
        size_t bytes = GREATER(usual, size + sizeof(ArenaBlock));
        ArenaBlock *block = memory_bulk(bytes, 1);
        block->older = arena->blocks;
        *arena = (Arena){block, (char *)block->payload, bytes - sizeof(ArenaBlock),
                         LESSER(GROWTH * usual, LARGEST_BLOCK_BYTES)};
    }
    arena->at += size;
    arena->left -= size;
    return arena->at - size;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size)
{
    return memset(arena_take(arena, count * size), 0, count * size);
}

Text arena_copy(Arena *arena, Text text)
{
    char *copy = arena_take(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = 0;
    return (Text){copy, text.size};
}

void arena_release(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (Arena){0};
}
