#include "import/timeline.h"

#include "base/sort.h"

/* In a shorter chunk, the pause around a rotation could pass for a wrong rate. */
#define SHORTEST_MEASURABLE_NS SECOND_NS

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
            jfr_header_same_chunk(&chunks[kept - 1]->extent.header, &chunks[i]->extent.header))
            decoded_chunk_free(chunks[i]);
        else
            chunks[kept++] = chunks[i];
    }
    import->chunks.count = kept;
}

static bool continues(const DecodedChunk *previous, const DecodedChunk *next)
{
    bool is_other_process =
        previous->has_identity && next->has_identity &&
        (previous->pid != next->pid || previous->jvm_start_ms != next->jvm_start_ms);
    return previous->side == next->side && previous->producer == next->producer &&
           !is_other_process && !previous->successor &&
           jfr_header_follows(&previous->extent.header, &next->extent.header);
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
        for (size_t e = first; e < count && ends[e].key == start && !chunk->predecessor; e++) {
            if (continues(chunks[ends[e].index], chunk)) {
                chunk->predecessor = chunks[ends[e].index];
                chunk->predecessor->successor = chunk;
            }
        }
    }
    free(ends);
}

/* How many ticks passed during the chunk, as far as headers and checkpoints tell; else 0. */
static int64_t measured_ticks(const DecodedChunk *chunk)
{
    const JfrHeader *header = &chunk->extent.header;
    if (!jfr_header_is_finished(header) || header->duration_ns < SHORTEST_MEASURABLE_NS)
        return 0;
    if (chunk->successor)
        return jfr_ticks_since_start(header, chunk->successor->extent.header.start_ticks);
    return chunk->overrun_ticks;
}

/* A header may give the CPU's nominal frequency, which its tick counter does not keep to. */
static void set_clock(DecodedChunk *chunk)
{
    const JfrHeader *header = &chunk->extent.header;
    const DecodedChunk *previous = chunk->predecessor;
    double declared = 1e9 / (double)header->ticks_per_second, measured = declared;
    if (measured_ticks(chunk) > 0)
        measured = (double)header->duration_ns / (double)measured_ticks(chunk);
    else if (previous && jfr_header_is_finished(header) &&
             previous->extent.header.ticks_per_second == header->ticks_per_second)
        measured = previous->ns_per_tick;
    double error = GREATER(measured / declared, declared / measured);
    chunk->ns_per_tick = error >= 1.01 && error <= 2 ? measured : declared;
}

void timeline_build(Import *import)
{
    keep_best_copies(import);
    link_runs(import);
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        set_clock(chunk);
        /* async-profiler writes its settings in its first chunk only. */
        bool inherits = !chunk->settings.count && chunk->predecessor;
        chunk->settings_chunk = inherits ? chunk->predecessor->settings_chunk : chunk;
    }
}
