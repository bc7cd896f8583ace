/* Allocation that never returns NULL, and growable arrays. Release everything with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

/* `handler` runs when memory is exhausted and must not return. The default aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);

/* Uninitialised memory for a block that will be filled. Large ones ask for huge pages. */
void *memory_bulk(size_t count, size_t size);
/* The same for a hash table, which is touched all over. */
void *memory_bulk_zeroed(size_t count, size_t size);

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_zeroed(count, sizeof(type)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) LESSER(GREATER(value, low), high)

/* A growable array; all zeros is empty. Free `items`. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

static inline void *vec_with_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 8;
    return memory_resize(items, *capacity, size);
}

#define VEC_PUSH(vec, ...)                                                                         \
    ((vec)->items =                                                                                \
         vec_with_room((vec)->items, (vec)->count, &(vec)->capacity, sizeof *(vec)->items),        \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
