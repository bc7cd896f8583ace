#include "readers/jfr/stack_memo.h"

#include "base/key_map.h"

#include <pthread.h>

enum { CHUNKS_WITHOUT = 4, FETCH_AHEAD = 8 };

struct StackMemo {
    FingerprintMap stacks;
    pthread_mutex_t lock;
    size_t chunks;
    uint64_t dialect;
    KeyMap methods, kinds; /* what keys mean in that dialect */
};

StackMemo *stack_memo_new(void)
{
    StackMemo *memo = NEW(StackMemo);
    fingerprint_map_init(&memo->stacks);
    memo->dialect = 1;
    pthread_mutex_init(&memo->lock, NULL);
    return memo;
}

static void forget_keys(StackMemo *memo)
{
    free(memo->methods.slots);
    free(memo->kinds.slots);
    memo->methods = memo->kinds = (KeyMap){0};
}

void stack_memo_free(StackMemo *memo)
{
    forget_keys(memo);
    fingerprint_map_release(&memo->stacks);
    pthread_mutex_destroy(&memo->lock);
    free(memo);
}

static bool learn(KeyMap *known, const KeyMeanings *keys)
{
    for (size_t i = 0; i < keys->count; i++) {
        uint32_t meaning = key_map_get(known, keys->items[i].key);
        if (meaning == NO_ID)
            key_map_put(known, keys->items[i].key, keys->items[i].meaning);
        else if (meaning != keys->items[i].meaning)
            return false;
    }
    return true;
}

uint64_t stack_memo_enter(StackMemo *memo, const KeyMeanings *methods, const KeyMeanings *kinds)
{
    uint64_t dialect = 0;
    pthread_mutex_lock(&memo->lock);
    for (int tries = 0; tries < 2 && !dialect && memo->chunks >= CHUNKS_WITHOUT; tries++) {
        if (learn(&memo->methods, methods) && learn(&memo->kinds, kinds)) {
            dialect = memo->dialect;
        } else {
            forget_keys(memo);
            memo->dialect++;
        }
    }
    memo->chunks++;
    pthread_mutex_unlock(&memo->lock);
    return dialect;
}

Fingerprint stack_memo_key(const StackMemo *memo, uint64_t dialect, Text bytes)
{
    Fingerprint key = fingerprint_of(bytes.data, bytes.size);
    key.high ^= dialect;
    fingerprint_map_prefetch(&memo->stacks, key);
    return key;
}

StackId stack_memo_find(const StackMemo *memo, Fingerprint key)
{
    return fingerprint_map_get(&memo->stacks, key);
}

void stack_memo_put(StackMemo *memo, const Fingerprint *keys, const StackId *stacks, size_t count)
{
    pthread_mutex_lock(&memo->lock);
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            fingerprint_map_prefetch(&memo->stacks, keys[i + FETCH_AHEAD]);
        fingerprint_map_put(&memo->stacks, keys[i], stacks[i]);
    }
    pthread_mutex_unlock(&memo->lock);
}
