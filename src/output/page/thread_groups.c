#include "output/page/thread_groups.h"

#include "base/key_map.h"

ThreadGroups thread_groups_make(const Dataset *dataset)
{
    uint32_t count = (uint32_t)dataset->threads.count, side_leaders[SIDE_COUNT] = {NO_ID, NO_ID};
    ThreadGroups groups = {.pool_threads = NEW_ARRAY(uint32_t, count)};
    uint32_t *by_pool = groups.leaders[BY_POOL] = NEW_ARRAY(uint32_t, 2 * (size_t)count);
    uint32_t *by_side = groups.leaders[BY_SIDE] = NEW_ARRAY(uint32_t, 2 * (size_t)count);
    KeyMap pool_leaders = {0};
    for (uint32_t id = 0; id < count; id++) {
        Thread thread = dataset->threads.items[id];
        uint32_t *side_leader = &side_leaders[dataset->sources.items[thread.source].side];
        by_side[id] = *side_leader = LESSER(*side_leader, id);
        uint64_t key = (uint64_t)thread.source << 32 | thread.pool;
        uint32_t leader = by_pool[id] = LESSER(key_map_get(&pool_leaders, key), id);
        if (leader == id) {
            key_map_put(&pool_leaders, key, groups.pool_threads[id] = id);
            continue;
        }
        if (groups.pool_threads[leader] == leader) {
            uint32_t added = groups.pool_threads[leader] = count + (uint32_t)groups.pools.count;
            by_pool[added] = leader;
            by_side[added] = by_side[id];
            VEC_PUSH(&groups.pools, (Thread){dataset->pools.items[thread.pool], POOL_TID,
                                             thread.source, thread.pool});
        }
        groups.pool_threads[id] = groups.pool_threads[leader];
    }
    free(pool_leaders.slots);
    return groups;
}

void thread_groups_release(ThreadGroups *groups)
{
    free(groups->pools.items);
    free(groups->pool_threads);
    for (Grouping grouping = BY_THREAD; grouping < GROUPING_COUNT; grouping++)
        free(groups->leaders[grouping]);
}
