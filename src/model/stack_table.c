#include "model/stack_table.h"

#include "base/key_map.h"
#include "base/memory.h"
#include "base/workers.h"

struct StackTable {
    Interner *stacks;
    /* A worker copies frames, and waits for fresh memory, without holding a lock. */
    struct {
        Arena frames;
        char own_cache_lines[128];
    } by_worker[WORKERS_LIMIT];
};

StackTable *stack_table_new(void)
{
    StackTable *table = NEW(StackTable);
    table->stacks = interner_new();
    return table;
}

void stack_table_free(StackTable *table)
{
    if (!table)
        return;
    interner_free(table->stacks);
    for (size_t i = 0; i < WORKERS_LIMIT; i++)
        arena_release(&table->by_worker[i].frames);
    free(table);
}

InternerEntry stack_table_announce(const StackTable *table, const FrameId *frames, size_t depth)
{
    Text bytes = {(const char *)frames, depth * sizeof *frames};
    InternerEntry stack = {bytes, fingerprint_of(bytes.data, bytes.size)};
    interner_prefetch(table->stacks, stack.print);
    return stack;
}

void stack_table_add_announced(StackTable *table, unsigned worker, InternerEntry *stacks,
                               size_t count)
{
    interner_add_many(table->stacks, &table->by_worker[worker].frames, stacks, count);
}

StackId stack_table_add(StackTable *table, const FrameId *frames, size_t depth)
{
    return interner_add(table->stacks, frames, depth * sizeof *frames);
}

/* Of how it was made, which spares reading the frames. Each step can be undone, so two recipes
 * never get the same one. */
static Fingerprint extension_print(FrameId root, StackId stack, FrameId leaf)
{
    uint64_t mixed = ((uint64_t)stack << 32 | leaf) * UINT64_C(0x9e3779b97f4a7c15);
    mixed ^= mixed >> 32;
    return (Fingerprint){mixed, bits_hash(mixed) + root * UINT32_C(0x9e3779b1)};
}

void stack_table_announce_leaf(const StackTable *table, StackId stack, FrameId leaf)
{
    interner_prefetch(table->stacks, extension_print(NO_ID, stack, leaf));
}

StackId stack_table_extend(StackTable *table, FrameId root, StackId stack, FrameId leaf)
{
    if (root == NO_ID && leaf == NO_ID)
        return stack;
    Fingerprint print = extension_print(root, stack, leaf);
    StackId id = interner_find_print(table->stacks, print);
    if (id != NO_ID)
        return id;
    Text old = interner_get(table->stacks, stack);
    size_t depth = old.size / sizeof(FrameId);
    FrameId *frames = memory_bulk(depth + 2, sizeof *frames);
    frames[0] = root;
    memcpy(frames + 1, old.data, old.size);
    frames[depth + 1] = leaf;
    id = interner_add_known(table->stacks, frames + (root == NO_ID),
                            (depth + (root != NO_ID) + (leaf != NO_ID)) * sizeof *frames, print);
    free(frames);
    return id;
}

size_t stack_table_id_limit(const StackTable *table)
{
    return interner_count(table->stacks);
}

Stack stack_table_get(const StackTable *table, StackId id)
{
    Text bytes = interner_get(table->stacks, id);
    return (Stack){(FrameId *)(void *)bytes.data, (uint32_t)(bytes.size / sizeof(FrameId))};
}
