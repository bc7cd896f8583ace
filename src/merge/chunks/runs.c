#include "merge/chunks/runs.h"

#include "base/sort.h"
#include "merge/chunks/clock.h"
#include "merge/chunks/copies.h"

static int compare_chunks(const void *left, const void *right)
{
    const DecodedChunk *a = *(DecodedChunk *const *)left, *b = *(DecodedChunk *const *)right;
    int order =
        a->side != b->side ? ORDER(a->side, b->side) : extent_compare(&a->extent, &b->extent);
    return order ? order : ORDER(a->position, b->position);
}

static void keep_best_copies(Import *import)
{
    VEC_SORT(&import->chunks, compare_chunks);
    DecodedChunk **chunks = import->chunks.items;
    size_t kept = 0;
    for (size_t i = 0; i < import->chunks.count; i++) {
        if (kept && chunks[kept - 1]->side == chunks[i]->side &&
            jfr_header_same_chunk(&chunks[kept - 1]->extent.header, &chunks[i]->extent.header)) {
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
    size_t count = import->chunks.count;
    DecodedChunk **chunks = import->chunks.items;
    SortItem *ends = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < count; i++)
        ends[i] = (SortItem){decoded_range_ns(chunks[i]).to, i};
    sort_by_key(ends, NULL, count);
    for (size_t i = 0, first = 0; i < count; i++) {
        DecodedChunk *chunk = chunks[i];
        int64_t start = chunk->extent.header.start_ns;
        if (i && chunk->side != chunks[i - 1]->side)
            first = 0;
        while (first < count && ends[first].key < start)
            first++;
        for (size_t e = first; e < count && ends[e].key == start && !chunk->merged->predecessor;
             e++) {
            if (!chunks[ends[e].index]->merged->successor &&
                decoded_follows(chunks[ends[e].index], chunk)) {
                chunk->merged->predecessor = chunks[ends[e].index];
                chunk->merged->predecessor->merged->successor = chunk;
            }
        }
    }
    free(ends);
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
