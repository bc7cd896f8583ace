/* The distinct stacks of all inputs. Adding and extending are safe from any thread. */
#pragma once

#include "base/bits.h"
#include "base/interner.h"
#include "model/symbols.h"

typedef uint32_t StackId;

typedef struct {
    FrameId *frames; /* root first */
    uint32_t depth;
    uint32_t shared; /* in a sorted list: how many frames it shares with the stack before */
} Stack;

/* Announces the reading of the frames that are not shared. */
static inline void stack_prefetch(Stack stack)
{
    PREFETCH(stack.frames + stack.shared);
    PREFETCH(stack.frames + (stack.shared + stack.depth) / 2);
    PREFETCH(stack.frames + stack.depth);
}

typedef struct StackTable StackTable;

StackTable *stack_table_new(void);
void stack_table_free(StackTable *table);

/* Copies `frames`. Equal stacks get equal ids, which count from 0. */
StackId stack_table_add(StackTable *table, const FrameId *frames, size_t depth);

/* The same for many, which is several times faster. Announce each as soon as its frames are known,
 * so that adding need not wait for memory; then give `bytes` its final place, and add them. */
InternerEntry stack_table_announce(const StackTable *table, const FrameId *frames, size_t depth);
void stack_table_add_announced(StackTable *table, unsigned worker, InternerEntry *stacks,
                               size_t count);

/* The stack with one more frame at its root, its leaf or both. Pass NO_ID for neither.
 * The result may be equal to a stack with another id. */
StackId stack_table_extend(StackTable *table, FrameId root, StackId stack, FrameId leaf);
/* Some time before that, so that it need not wait for memory. */
void stack_table_announce_leaf(const StackTable *table, StackId stack, FrameId leaf);

/* These must not overlap with adding. The frames live as long as the table. */
size_t stack_table_id_limit(const StackTable *table);
Stack stack_table_get(const StackTable *table, StackId id);
