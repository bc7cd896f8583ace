#include "input/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static uintptr_t page_size;
static _Atomic uintptr_t last_lost_address;

static void replace_lost_page(int signal_number, siginfo_t *info, void *context)
{
    char *page = (char *)info->si_addr - (uintptr_t)info->si_addr % page_size;
    if (info->si_code != BUS_ADRERR ||
        mmap(page, page_size, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    last_lost_address = (uintptr_t)page;
}

static void prepare(void)
{
    page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    struct sigaction action = {.sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

const uint8_t *mapping_open(int fd, int64_t offset, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    size_t lead = (size_t)((uint64_t)offset % page_size);
    uint8_t *pages =
        mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd, (off_t)(offset - (int64_t)lead));
    return pages == MAP_FAILED ? NULL : pages + lead;
}

bool mapping_close(const uint8_t *data, size_t size)
{
    size_t lead = (uintptr_t)data % page_size;
    uintptr_t lost = last_lost_address;
    bool was_hit = lost - (uintptr_t)(data - lead) < lead + size;
    if (was_hit)
        atomic_compare_exchange_strong(&last_lost_address, &lost, 0);
    munmap((void *)(data - lead), lead + size);
    return was_hit;
}
