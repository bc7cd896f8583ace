#include "merge/chunks/runs.h"

#include "base/sort.h"
#include "merge/chunks/clock.h"
#include "merge/chunks/copies.h"

static int compare_chunks(const void *left, const void *right)
{
    const DecodedChunk *a = *(DecodedChunk *const *)left, *b = *(DecodedChunk *const *)right;
    int order =
        a->side != b->side ? ORDER(a->side, b->side) : outline_compare(&a->outline, &b->outline);
    return order ? order : ORDER(a->position, b->position);
}

static void keep_best_copies(Import *import)
{
    VEC_SORT(&import->chunks, compare_chunks);
    DecodedChunk **chunks = import->chunks.items;
    size_t kept = 0;
    for (size_t i = 0; i < import->chunks.count; i++) {
        if (kept && chunks[kept - 1]->side == chunks[i]->side &&
            outline_same_chunk(&chunks[kept - 1]->outline, &chunks[i]->outline)) {
            copies_merge(chunks[kept - 1], chunks[i]);
            decoded_chunk_free(chunks[i]);
        } else {
            chunks[kept++] = chunks[i];
        }
    }
    import->chunks.count = kept;
}

static void link_runs(Import *import)
{
    DecodedChunk **chunks = import->chunks.items;
    OutlineIndex index = {0};
    for (size_t i = 0; i < import->chunks.count; i++)
        outline_index_add(&index, &chunks[i]->outline);
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = chunks[i];
        for (uint32_t next = NO_ID;
             (next = outline_index_successor(&index, &chunk->outline, next)) != NO_ID;) {
            if (!chunks[next]->merged->predecessor && decoded_follows(chunk, chunks[next])) {
                chunk->merged->successor = chunks[next];
                chunks[next]->merged->predecessor = chunk;
                break;
            }
        }
    }
    outline_index_release(&index);
}

void runs_build(Import *import)
{
    keep_best_copies(import);
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        chunk->merged = arena_zeroed(&chunk->storage, 1, sizeof(MergedChunk));
    }
    link_runs(import);
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        /* async-profiler writes its settings in its first chunk only. */
        bool inherits = !chunk->settings.count && chunk->merged->predecessor;
        chunk->merged->settings_chunk =
            inherits ? chunk->merged->predecessor->merged->settings_chunk : chunk;
    }
    for (size_t i = 0; i < import->chunks.count; i++)
        if (!import->chunks.items[i]->merged->predecessor)
            clock_set(import->chunks.items[i], &import->dataset->notes);
}
