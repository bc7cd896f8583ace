/* The chunks of one async-profiler run repeat most stacks byte for byte. This recognises a stack by
 * those bytes, but only among chunks whose keys have been checked to mean the same. Safe from any
 * thread. */
#pragma once

#include "base/fingerprint_map.h"
#include "base/memory.h"
#include "model/stack_table.h"

typedef struct StackMemo StackMemo;

StackMemo *stack_memo_new(void);
void stack_memo_free(StackMemo *memo);

typedef struct {
    uint64_t key;
    uint32_t meaning;
} KeyMeaning;

typedef VEC(KeyMeaning) KeyMeanings;

/* Takes all of a chunk's method and frame-type keys. Returns a number that is the same only for
 * chunks that agree on every key they share, or 0 while there are too few chunks to gain. */
uint64_t stack_memo_enter(StackMemo *memo, const KeyMeanings *methods, const KeyMeanings *kinds);

/* Also announces the lookup, so that it need not wait for memory. */
Fingerprint stack_memo_key(const StackMemo *memo, uint64_t dialect, Text bytes);
/* NO_ID when the bytes are new. */
StackId stack_memo_find(const StackMemo *memo, Fingerprint key);
void stack_memo_put(StackMemo *memo, const Fingerprint *keys, const StackId *stacks, size_t count);
