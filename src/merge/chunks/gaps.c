#include "merge/chunks/gaps.h"

static void learn(KeyMap *map, const KnownKeys *known)
{
    for (size_t i = 0; i < known->count; i++)
        if (key_map_get(map, known->items[i].key) == NO_ID)
            key_map_put(map, known->items[i].key, known->items[i].id);
}

static void borrow_from_run(DecodedChunk *chunk)
{
    KeyMap stacks = {0}, classes = {0}, unknown_threads = {0};
    for (size_t i = 0; i < chunk->threads.count; i++)
        if (!chunk->threads.items[i].is_known)
            key_map_put(&unknown_threads, chunk->threads.items[i].key, (uint32_t)i);
    for (const DecodedChunk *earlier = chunk->merged->predecessor; earlier;
         earlier = earlier->merged->predecessor) {
        learn(&stacks, &earlier->known_stacks);
        learn(&classes, &earlier->known_classes);
        for (size_t i = 0; i < earlier->known_threads.count; i++) {
            uint32_t index = key_map_get(&unknown_threads, earlier->known_threads.items[i].key);
            if (index != NO_ID && !chunk->threads.items[index].is_known)
                chunk->threads.items[index] = earlier->known_threads.items[i];
        }
    }
    for (size_t i = 0; i < chunk->gaps.count; i++) {
        Gap *gap = &chunk->gaps.items[i];
        if (gap->stack == NO_ID)
            gap->stack = key_map_get(&stacks, gap->stack_key);
        if (gap->leaf == NO_ID && gap->class_key)
            gap->leaf = key_map_get(&classes, gap->class_key);
    }
    free(stacks.slots);
    free(classes.slots);
    free(unknown_threads.slots);
}

void gaps_close(Import *import)
{
    for (size_t c = 0; c < import->chunks.count; c++) {
        DecodedChunk *chunk = import->chunks.items[c];
        if (chunk->producer == PRODUCER_ASPROF && chunk->outline.lacks_constants)
            borrow_from_run(chunk);
        for (size_t i = 0; i < chunk->gaps.count; i++) {
            Gap *gap = &chunk->gaps.items[i];
            StackId stack = gap->stack == NO_ID ? import->no_stack : gap->stack;
            gap->stack = stack_table_extend(import->dataset->stack_table, NO_ID, stack, gap->leaf);
        }
    }
}
