#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void (*on_exhaustion)(void) = abort;

void memory_on_exhaustion(void (*handler)(void))
{
    on_exhaustion = handler;
}

void memory_exhausted(void)
{
    on_exhaustion();
    abort();
}

static void *checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

static size_t total_bytes(size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        memory_exhausted();
    return GREATER(count * size, 1);
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(total_bytes(count, size), 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(realloc(block, total_bytes(count, size)));
}

void *memory_bulk(size_t count, size_t size)
{
    size_t bytes = total_bytes(count, size);
    if (bytes < HUGE_PAGE_BYTES)
        return checked(malloc(bytes));
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE_BYTES, bytes) != 0)
        memory_exhausted();
#ifdef MADV_HUGEPAGE
    /* Faulting in small pages costs several times more than filling them. */
    (void)madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

void *memory_bulk_zeroed(size_t count, size_t size)
{
    return memset(memory_bulk(count, size), 0, count * size);
}
