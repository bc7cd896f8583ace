/* Sorts stacks by their frame ids, root first; a stack comes before those that extend it. */
#pragma once

#include "base/workers.h"
#include "model/stack_table.h"

typedef struct {
    FrameId *frames;
    uint32_t depth;
    uint32_t id;     /* the caller's; only carried along */
    uint32_t shared; /* after sorting: how many frames it shares with the stack before it */
} SortedStack;

void stack_sort(SortedStack *stacks, size_t count, Workers *workers);

/* After sorting: whether a stack equals the one before it. */
static inline bool stack_repeats(const SortedStack *stacks, size_t i)
{
    return i > 0 && stacks[i].shared == stacks[i].depth;
}
