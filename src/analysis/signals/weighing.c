#include "analysis/signals/weighing.h"

#include "base/sort.h"

Weight *weighing_put(Weighing *weighing, uint64_t id, double weight)
{
    uint32_t at = key_map_get(&weighing->index, id);
    if (at >= weighing->all.count) {
        key_map_put(&weighing->index, id, at = (uint32_t)weighing->all.count);
        VEC_PUSH(&weighing->all, (Weight){id});
    }
    Weight *own = &weighing->all.items[at];
    own->weight += weight;
    own->squares += weight * weight;
    weighing->total += weight;
    return own;
}

Weight weighing_of(const Weighing *weighing, uint64_t id)
{
    uint32_t at = key_map_get(&weighing->index, id);
    return at < weighing->all.count ? weighing->all.items[at] : (Weight){id};
}

static int compare_weights(const void *left, const void *right)
{
    const Weight *a = left, *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->id, b->id);
}

Weight weighing_heaviest(const Weighing *weighing)
{
    Weight heaviest = {NO_ID};
    for (size_t i = 0; i < weighing->all.count; i++)
        if (!i || compare_weights(&weighing->all.items[i], &heaviest) < 0)
            heaviest = weighing->all.items[i];
    return heaviest;
}

void weighing_sort(Weighing *weighing)
{
    VEC_SORT(&weighing->all, compare_weights);
    for (uint32_t i = 0; i < weighing->all.count; i++)
        key_map_put(&weighing->index, weighing->all.items[i].id, i);
}

void weighing_release(Weighing *weighing)
{
    free(weighing->all.items);
    free(weighing->index.slots);
}
