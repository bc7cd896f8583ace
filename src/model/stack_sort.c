/* Stacks share most of their frames, so comparing them in pairs would read the same prefixes again
 * and again, missing the cache each time. Here each stack of a group is compared with one pivot,
 * and gets a key from where and how it branches off. Stacks with equal keys are the next groups. */
#include "model/stack_sort.h"

#include "base/memory.h"
#include "base/sort.h"

enum { STACKS_PER_TASK = 4096, PARALLEL_LEVELS = 6, FETCH_AHEAD = 8, FRAME_BITS = 32 };

typedef struct {
    SortedStack *stacks, *spare;
    SortItem *keys; /* two for each stack */
    size_t count;
    uint32_t depth; /* all of them have this many frames in common */
} Group;

typedef VEC(Group) Groups;

/* The frame as a number that puts the stack's end first. */
static int64_t frame_at(const SortedStack *stack, uint32_t depth)
{
    return depth < stack->depth ? (int64_t)stack->frames[depth] + 1 : 0;
}

static uint32_t common_depth(const SortedStack *a, const SortedStack *b, uint32_t depth)
{
    uint32_t limit = LESSER(a->depth, b->depth);
    while (depth + 4 <= limit &&
           memcmp(a->frames + depth, b->frames + depth, 4 * sizeof(FrameId)) == 0)
        depth += 4;
    while (depth < limit && a->frames[depth] == b->frames[depth])
        depth++;
    return depth;
}

typedef struct {
    Group group;
    SortedStack pivot;
} Keying;

/* Before the pivot come the stacks that branch off sooner, and after it those that do so later.
 * Copies the stacks to `spare`, with the depth of each one's branch in `shared`. */
static void give_keys(void *context, size_t task, unsigned worker)
{
    const Group group = ((const Keying *)context)->group;
    const SortedStack pivot = ((const Keying *)context)->pivot;
    size_t end = LESSER((task + 1) * STACKS_PER_TASK, group.count);
    for (size_t i = task * STACKS_PER_TASK; i < end; i++) {
        if (i + FETCH_AHEAD < end) {
            const SortedStack *coming = &group.stacks[i + FETCH_AHEAD];
            stack_prefetch(
                (Stack){coming->frames, LESSER(coming->depth, group.depth + 32), group.depth});
        }
        SortedStack stack = group.stacks[i];
        stack.shared = common_depth(&stack, &pivot, group.depth);
        int64_t frame = frame_at(&stack, stack.shared), distance = pivot.depth - stack.shared;
        int64_t place =
            frame > frame_at(&pivot, stack.shared) ? pivot.depth + distance : stack.shared;
        group.keys[i] = (SortItem){place << FRAME_BITS | frame, i};
        group.spare[i] = stack;
    }
}

/* Closes the gap between a key's halves, which would cost the sort a pass or two. */
static void narrow_keys(Group group)
{
    uint32_t frame_bits = 0;
    for (size_t i = 0; i < group.count; i++)
        frame_bits |= (uint32_t)group.keys[i].key;
    unsigned width = bits_width(frame_bits);
    for (size_t i = 0; i < group.count; i++)
        group.keys[i].key = group.keys[i].key >> FRAME_BITS << width | (uint32_t)group.keys[i].key;
}

/* Orders the group by its keys, and adds the runs that they leave undecided to `runs`. */
static void split(Group group, Workers *workers, Groups *runs)
{
    uint32_t shared_before = group.stacks->shared, last_branch = 0;
    Keying keying = {group, group.stacks[bits_hash(group.count + group.depth) % group.count]};
    workers_run(workers, (group.count + STACKS_PER_TASK - 1) / STACKS_PER_TASK, give_keys, &keying);
    narrow_keys(group);
    sort_by_key(group.keys, group.keys + group.count, group.count);
    for (size_t first = 0, end = 0; first < group.count; first = end) {
        for (int64_t key = group.keys[first].key; end < group.count && group.keys[end].key == key;
             end++)
            group.stacks[end] = group.spare[group.keys[end].index];
        uint32_t branch = group.stacks[first].shared;
        group.stacks[first].shared = first ? LESSER(branch, last_branch) : shared_before;
        last_branch = branch;
        if (end - first > 1 && branch < group.stacks[first].depth)
            VEC_PUSH(runs, (Group){group.stacks + first, group.spare + first,
                                   group.keys + 2 * first, end - first, branch + 1});
    }
}

typedef struct {
    Group *groups;
    Workers *workers;
    unsigned level;
} Round;

static void sort_group(void *context, size_t index, unsigned worker)
{
    const Round *round = context;
    Group group = round->groups[index];
    Groups runs = {0};
    split(group, round->workers, &runs);
    if (group.count > STACKS_PER_TASK && round->level < PARALLEL_LEVELS)
        workers_run(round->workers, runs.count, sort_group,
                    &(Round){runs.items, round->workers, round->level + 1});
    else
        while (runs.count)
            split(runs.items[--runs.count], round->workers, &runs);
    free(runs.items);
}

void stack_sort(SortedStack *stacks, size_t count, Workers *workers)
{
    if (!count)
        return;
    Group all = {stacks, memory_bulk(count, sizeof *stacks),
                 memory_bulk(2 * count, sizeof(SortItem)), count};
    stacks->shared = 0;
    sort_group(&(Round){&all, workers}, 0, 0);
    free(all.spare);
    free(all.keys);
}
