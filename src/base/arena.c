#include "base/arena.h"

#include "base/memory.h"

#include <stdint.h>

enum { FIRST_REGION_BYTES = 4096, GROWTH = 8, LARGEST_REGION_BYTES = 2 << 20 };

typedef struct ArenaRegion {
    struct ArenaRegion *older;
    uint64_t payload[];
} ArenaRegion;

void *arena_take(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left || !arena->at) {
        size_t usual = GREATER(arena->next_region_size, FIRST_REGION_BYTES);
        size_t bytes = GREATER(usual, size + sizeof(ArenaRegion));
        ArenaRegion *region = memory_bulk(bytes, 1);
        region->older = arena->regions;
        *arena = (Arena){region, (char *)region->payload, bytes - sizeof(ArenaRegion),
                         LESSER(GROWTH * usual, LARGEST_REGION_BYTES)};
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
    for (ArenaRegion *region = arena->regions, *older; region; region = older) {
        older = region->older;
        free(region);
    }
    *arena = (Arena){0};
}
