/* A pool of threads that runs loops in parallel. */
#pragma once

#include <stddef.h>

/* Each thread keeps some 20 MB of caches, while the steps that run on one thread set the pace. */
enum { WORKERS_LIMIT = 12 };

typedef struct Workers Workers;

/* `worker` is below workers_count() and names the calling thread, for use with scratch space. */
typedef void (*WorkerTask)(void *context, size_t index, unsigned worker);

/* `count` includes the calling thread. The others start when there is work for them. */
Workers *workers_new(unsigned count);
void workers_free(Workers *workers);
unsigned workers_count(const Workers *workers);

/* Runs `task` for each index below `count`, started in order, and returns when all are done.
 * A task may call this too, but its thread runs other tasks meanwhile, so it must not hold
 * scratch space or a lock across the call. */
void workers_run(Workers *workers, size_t count, WorkerTask task, void *context);
