#include "base/id_set.h"

#include "base/memory.h"

IdSet id_set_make(size_t limit)
{
    return (IdSet){.words = memory_zeroed(limit / 64 + 1, sizeof(uint64_t)), .limit = limit};
}

void id_set_release(IdSet *set)
{
    free((void *)set->words);
    free(set->members_before);
    *set = (IdSet){0};
}

void id_set_seal(IdSet *set)
{
    set->members_before = NEW_ARRAY(uint32_t, set->limit / 64 + 1);
    for (size_t id = 0; id < set->limit; id += 64) {
        set->members_before[id / 64] = (uint32_t)set->count;
        set->count += bits_count(id_set_word(set, id));
    }
}
