#include "merge/chunks/merged.h"

/* About 30 years: wild ticks stay far from overflow. */
#define FARTHEST_NS 1e18

TimeRange decoded_range_ns(const DecodedChunk *chunk)
{
    int64_t start = chunk->outline.start_ns + chunk->merged->shift_ns;
    return (TimeRange){start, start + chunk->outline.duration_ns};
}

Text decoded_setting(const DecodedChunk *chunk, const char *event, const char *name)
{
    const DecodedChunk *holder = chunk->merged->settings_chunk;
    for (size_t i = holder->settings.count; i--;) {
        const Setting *setting = &holder->settings.items[i];
        if (text_is(setting->name, name) && text_is(setting->event, event))
            return setting->value;
    }
    return text_of("");
}

int64_t decoded_number_setting(const DecodedChunk *chunk, const char *event, const char *name)
{
    /* Settings end in a NUL. */
    int64_t number = strtoll(decoded_setting(chunk, event, name).data, NULL, 10);
    return CLAMP(number, 0, AMOUNT_LIMIT);
}

int64_t decoded_time_setting(const DecodedChunk *chunk, const char *event, const char *name)
{
    int64_t ns;
    Error ignored;
    Text text = decoded_setting(chunk, event, name);
    return text.size && duration_parse(&ns, text.data, &ignored) ? LESSER(ns, AMOUNT_LIMIT) : 0;
}

static int64_t ticks_to_ns(int64_t ticks, double ns_per_tick)
{
    double ns = (double)ticks * ns_per_tick;
    return (int64_t)CLAMP(ns, -FARTHEST_NS, FARTHEST_NS);
}

int64_t decoded_time_ns(const DecodedChunk *chunk, int64_t ticks)
{
    return decoded_range_ns(chunk).from + ticks_to_ns(ticks, chunk->merged->ns_per_tick);
}

TimeRange decoded_recorded_ns(const DecodedChunk *chunk)
{
    TimeRange range = decoded_range_ns(chunk);
    int64_t resumed_ns = decoded_time_ns(chunk, chunk->resumed_ticks);
    return (TimeRange){LESSER(resumed_ns, range.to - 1), range.to};
}

void decoded_append_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    size_t first = rows->count;
    segment_unpack(piece->segment, rows);
    size_t count = piece->is_joined ? first : rows->count;
    int64_t *start = rows->column[COLUMN_START], *span = rows->column[COLUMN_SPAN];
    int64_t *stack = rows->column[COLUMN_STACK], *thread = rows->column[COLUMN_THREAD];
    int64_t origin = decoded_range_ns(chunk).from;
    for (size_t i = first; i < count; i++) {
        start[i] = origin + ticks_to_ns(start[i], chunk->merged->ns_per_tick);
        thread[i] = chunk->threads.items[thread[i]].final_id;
        if (stack[i] < 0)
            stack[i] = chunk->gaps.items[-1 - stack[i]].stack;
    }
    for (size_t i = first; piece->has_span && i < count; i++)
        span[i] = ticks_to_ns(span[i], chunk->merged->ns_per_tick);
}

void decoded_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows)
{
    rows->count = 0;
    decoded_append_rows(chunk, piece, rows);
}

void decoded_update(Piece *piece, Rows *rows)
{
    FOR_EACH_COLUMN (c, BASIC_COLUMNS & ~COLUMN_BIT(COLUMN_COUNT))
        segment_unpack_column(piece->segment, (Column)c, rows->column[c]);
    free(piece->segment);
    piece->segment = segment_pack(rows);
}

void decoded_replace(Piece *piece, const Rows *rows)
{
    free(piece->segment);
    piece->segment = segment_pack(rows);
    piece->is_joined = true;
}
