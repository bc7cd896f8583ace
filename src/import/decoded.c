#include "import/decoded.h"

/* About 30 years: wild ticks stay far from overflow. */
#define FARTHEST_NS 1e18

void decoded_chunk_free(DecodedChunk *chunk)
{
    FOR_EACH_PIECE (piece, chunk)
        free(piece->segment);
    free(chunk->pieces.items);
    free(chunk->settings.items);
    free(chunk->threads.items);
    free(chunk->gaps.items);
    free(chunk->known_stacks.items);
    free(chunk->known_classes.items);
    arena_release(&chunk->storage);
    free(chunk);
}

TimeRange decoded_range_ns(const DecodedChunk *chunk)
{
    int64_t start = chunk->extent.header.start_ns + chunk->shift_ns;
    return (TimeRange){start, start + chunk->extent.header.duration_ns};
}

Text decoded_setting(const DecodedChunk *chunk, const char *event, const char *name)
{
    const DecodedChunk *holder = chunk->settings_chunk ? chunk->settings_chunk : chunk;
    for (size_t i = holder->settings.count; i--;) {
        const Setting *setting = &holder->settings.items[i];
        if (text_is(setting->name, name) && text_is(setting->event, event))
            return setting->value;
    }
    return text_of("");
}

static int64_t ticks_to_ns(int64_t ticks, double ns_per_tick)
{
    double ns = (double)ticks * ns_per_tick;
    return (int64_t)CLAMP(ns, -FARTHEST_NS, FARTHEST_NS);
}

void decoded_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    rows->count = 0;
    segment_unpack(piece->segment, rows);
    size_t count = rows->count;
    int64_t *start = rows->column[COLUMN_START], *span = rows->column[COLUMN_SPAN];
    int64_t *stack = rows->column[COLUMN_STACK], *thread = rows->column[COLUMN_THREAD];
    int64_t origin = decoded_range_ns(chunk).from;
    for (size_t i = 0; i < count; i++) {
        start[i] = origin + ticks_to_ns(start[i], chunk->ns_per_tick);
        thread[i] = chunk->threads.items[thread[i]].final_id;
        if (stack[i] < 0)
            stack[i] = chunk->gaps.items[-1 - stack[i]].stack;
    }
    for (size_t i = 0; piece->has_span && i < count; i++)
        span[i] = ticks_to_ns(span[i], chunk->ns_per_tick);
}

void decoded_update(Piece *piece, Rows *rows)
{
    size_t count = rows->count;
    segment_unpack(piece->segment, rows);
    for (size_t c = COLUMN_START; c <= COLUMN_THREAD; c++)
        memcpy(rows->column[c], rows->column[c] + count, count * sizeof(int64_t));
    rows->count = count;
    free(piece->segment);
    piece->segment = segment_pack(rows);
}
