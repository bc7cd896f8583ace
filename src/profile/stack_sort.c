/* A merge sort that remembers common prefixes. Stacks share most of their frames, so a plain
 * comparison would read the same prefixes again and again, missing the cache each time. */
#include "profile/stack_sort.h"

#include "base/bits.h"
#include "base/memory.h"

enum { PARALLEL_FROM = 4096, LOOK_AHEAD = 4 };

/* The frame after the shared ones, as a number that puts the stack's end first. */
static uint32_t frame_at(const SortedStack *stack, uint32_t depth)
{
    return depth < stack->depth ? stack->frames[depth] + 1 : 0;
}

/* `a` and `b` each know what they share with the last stack written. Says whether `a` comes
 * first, and makes the other one know what it shares with the winner. */
static bool comes_first(SortedStack *a, SortedStack *b)
{
    if (a->shared != b->shared)
        return a->shared > b->shared;
    if (a->next != b->next)
        return a->next < b->next;
    uint32_t shared = a->shared, limit = LESSER(a->depth, b->depth);
    while (shared < limit && a->frames[shared] == b->frames[shared])
        shared++;
    uint32_t next_a = frame_at(a, shared), next_b = frame_at(b, shared);
    SortedStack *loser = next_a <= next_b ? b : a;
    loser->shared = shared;
    loser->next = GREATER(next_a, next_b);
    return loser == b;
}

static void merge(SortedStack *from, size_t middle, size_t count, SortedStack *to)
{
    SortedStack *a = from, *a_end = from + middle, *b = a_end, *b_end = from + count;
    while (a < a_end && b < b_end) {
        SortedStack *first = comes_first(a, b) ? a++ : b++;
        if (b_end - first > LOOK_AHEAD)
            PREFETCH(first[LOOK_AHEAD].frames + first[LOOK_AHEAD].shared);
        *to++ = *first;
    }
    memcpy(to, a < a_end ? a : b, (size_t)((a_end - a) + (b_end - b)) * sizeof *to);
}

/* Both arrays start with the same content; the result is in `target`. */
typedef struct {
    SortedStack *target, *spare;
    size_t count;
    Workers *workers;
} Range;

static void sort_range(Range range);

static void sort_half(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const Range *whole = context;
    size_t middle = whole->count / 2, start = index ? middle : 0;
    sort_range((Range){whole->spare + start, whole->target + start,
                       index ? whole->count - middle : middle, whole->workers});
}

static void sort_range(Range range)
{
    if (range.count < 2)
        return;
    if (range.count >= PARALLEL_FROM) {
        workers_run(range.workers, 2, sort_half, &range);
    } else {
        sort_half(&range, 0, 0);
        sort_half(&range, 1, 0);
    }
    merge(range.spare, range.count / 2, range.count, range.target);
}

void stack_sort(SortedStack *stacks, size_t count, Workers *workers)
{
    SortedStack *spare = memory_bulk(count, sizeof *spare);
    for (size_t i = 0; i < count; i++) {
        stacks[i].shared = 0;
        stacks[i].next = frame_at(&stacks[i], 0);
        spare[i] = stacks[i];
    }
    sort_range((Range){stacks, spare, count, workers});
    free(spare);
}
