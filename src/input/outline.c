#include "input/outline.h"

#define LARGEST_STEP_NS 86400e9

bool outline_is_better(const Outline *copy, const Outline *other)
{
    return outline_is_whole(copy) != outline_is_whole(other) ? outline_is_whole(copy)
                                                             : copy->size > other->size;
}

int outline_compare(const Outline *a, const Outline *b)
{
    int order = ORDER(a->start_ns, b->start_ns);
    order = order ? order : ORDER(a->identity, b->identity);
    return order ? order : outline_is_better(b, a) - outline_is_better(a, b);
}

bool outline_follows(const Outline *previous, const Outline *next)
{
    if (previous->version != next->version || previous->duration_ns == 0 ||
        previous->start_ns + previous->duration_ns != next->start_ns)
        return false;
    /* Two processes can touch by chance, but then their tick counters are unrelated. One process's
     * ticks differ from its wall clock by a wrong rate, or by a step of that clock. */
    double elapsed_ns =
        (double)outline_ticks_between(previous, next) * 1e9 / (double)previous->ticks_per_second;
    return elapsed_ns >= 0 && elapsed_ns < (double)previous->duration_ns * 2 + LARGEST_STEP_NS;
}

void outline_index_add(OutlineIndex *index, const Outline *outline)
{
    uint32_t added = (uint32_t)index->chunks.count;
    VEC_PUSH(&index->chunks, (IndexedOutline){*outline, .next = NO_ID, .last = added});
    uint32_t first = key_map_get(&index->first_by_start, (uint64_t)outline->start_ns);
    if (first == NO_ID) {
        key_map_put(&index->first_by_start, (uint64_t)outline->start_ns, added);
        return;
    }
    IndexedOutline *chunks = index->chunks.items;
    chunks[chunks[first].last].next = added;
    chunks[first].last = added;
}

void outline_index_release(OutlineIndex *index)
{
    free(index->chunks.items);
    free(index->first_by_start.slots);
}

uint32_t outline_index_successor(const OutlineIndex *index, const Outline *previous, uint32_t after)
{
    const IndexedOutline *chunks = index->chunks.items;
    uint64_t end_ns = (uint64_t)(previous->start_ns + previous->duration_ns);
    uint32_t at = after == NO_ID ? key_map_get(&index->first_by_start, end_ns) : chunks[after].next;
    while (at != NO_ID && !outline_follows(previous, &chunks[at].outline))
        at = chunks[at].next;
    return at;
}
