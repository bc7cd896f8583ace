/* Bump allocation for things that die together. All zeros is an empty arena. */
#pragma once

#include "base/text.h"

typedef struct {
    struct ArenaRegion *regions;
    char *at;
    size_t left, next_region_size;
} Arena;

/* Uninitialised, and aligned to eight bytes. */
void *arena_take(Arena *arena, size_t size);
void *arena_zeroed(Arena *arena, size_t count, size_t size);
/* The copy has a NUL after its last byte. */
Text arena_copy(Arena *arena, Text text);
void arena_release(Arena *arena);
