/* The ways in which a page's totals put threads together. */
#pragma once

#include "model/dataset.h"

/* Each takes in the one before. A pool here is that of one source. */
typedef enum { BY_THREAD, BY_POOL, BY_SIDE, GROUPING_COUNT } Grouping;

typedef struct {
    /* Where threads are folded into pools, these stand for them. They follow the dataset's. */
    VEC(Thread) pools;
    uint32_t *pool_threads; /* by thread: one of those, or itself if it is alone in its pool */
    /* By thread, of either kind: the first of its group. NULL for BY_THREAD. */
    uint32_t *leaders[GROUPING_COUNT];
} ThreadGroups;

/* The tid of a thread that stands for a pool. */
enum { POOL_TID = -1 };

ThreadGroups thread_groups_make(const Dataset *dataset);
void thread_groups_release(ThreadGroups *groups);
