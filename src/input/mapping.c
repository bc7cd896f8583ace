#include "input/mapping.h"

#include "base/memory.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct Mapping {
    uint8_t *pages;
    size_t size;
    bool has_lost_pages;
    struct Mapping *next;
} Mapping;

static uintptr_t page_size;
static Mapping *open_mappings;
/* A spin lock, which the handler may take: no thread reads mapped bytes while it holds it. */
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static void lock(void)
{
    while (atomic_flag_test_and_set(&is_locked))
        continue;
}

static void unlock(void)
{
    atomic_flag_clear(&is_locked);
}

/* The link that points to the mapping around `address`, or to NULL. */
static Mapping **find_mapping(const void *address)
{
    Mapping **link = &open_mappings;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->pages >= (*link)->size)
        link = &(*link)->next;
    return link;
}

static bool replace_lost_page(char *address)
{
    char *page = address - (uintptr_t)address % page_size;
    lock();
    Mapping *mapping = *find_mapping(page);
    if (mapping)
        mapping->has_lost_pages = true;
    unlock();
    return mapping && mmap(page, page_size, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1,
                           0) != MAP_FAILED;
}

static void handle_bus_error(int signal_number, siginfo_t *info, void *context)
{
    if (info->si_code == BUS_ADRERR && replace_lost_page(info->si_addr))
        return;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void prepare(void)
{
    page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    struct sigaction action = {.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

const uint8_t *mapping_open(int fd, int64_t offset, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    size_t lead = (size_t)((uint64_t)offset % page_size);
    uint8_t *pages =
        mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd, (off_t)(offset - (int64_t)lead));
    if (pages == MAP_FAILED)
        return NULL;
    Mapping *mapping = NEW(Mapping);
    lock();
    *mapping = (Mapping){.pages = pages, .size = lead + size, .next = open_mappings};
    open_mappings = mapping;
    unlock();
    return pages + lead;
}

bool mapping_close(const uint8_t *data)
{
    lock();
    Mapping **link = find_mapping(data), *mapping = *link;
    assert(mapping);
    *link = mapping->next;
    unlock();
    bool has_lost_pages = mapping->has_lost_pages;
    munmap(mapping->pages, mapping->size);
    free(mapping);
    return has_lost_pages;
}
