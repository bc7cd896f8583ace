#include "output/streams.h"

#include "base/unicode.h"

/* A longer list of recent callees would cost more to search than it saves. */
enum { RECENT_CALLEE_LIMIT = 255 };

static void append_stream(Buffer *out, Buffer *stream)
{
    buffer_varint(out, stream->size);
    buffer_append(out, stream->data, stream->size);
    stream->size = 0;
}

static void finish_streams(Buffer *out, Buffer *streams, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append_stream(out, &streams[i]);
        free(streams[i].data);
    }
}

static void append_line(Buffer *out, Text text)
{
    unicode_append_printable(out, text);
    buffer_byte(out, '\n');
}

void streams_symbols(Buffer *out, const Dataset *dataset)
{
    enum { TEXT, ROLES, FUNCTION_STEPS, LINES, BCIS, KINDS, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    Text owner = {"", 0};
    for (size_t i = 0; i < dataset->functions.count; i++) {
        const Function *function = &dataset->functions.items[i];
        bool is_new_owner = !text_equal(function->owner, owner);
        if (is_new_owner)
            append_line(&streams[TEXT], owner = function->owner);
        append_line(&streams[TEXT], function->name);
        buffer_varint(&streams[ROLES], 2 * function->role + is_new_owner);
    }
    Frame previous = {0};
    for (size_t i = 0; i < dataset->frames.count; i++) {
        Frame frame = dataset->frames.items[i];
        buffer_varint(&streams[FUNCTION_STEPS], frame.function - previous.function);
        buffer_varint(&streams[LINES],
                      frame.line - (frame.function == previous.function ? previous.line : 0));
        buffer_varint(&streams[BCIS], frame.bci);
        buffer_varint(&streams[KINDS], frame.kind);
        previous = frame;
    }
    finish_streams(out, streams, STREAM_COUNT);
}

typedef struct {
    FrameId *frames;
    uint32_t count;
} RecentCallees;

/* Moves `frame` to the front. Returns its old place from 1, or 0 when it was not there. */
static unsigned move_to_front(RecentCallees *recent, FrameId frame, Arena *storage)
{
    FrameId carried = frame;
    for (unsigned i = 0; i < recent->count; i++) {
        FrameId found = recent->frames[i];
        recent->frames[i] = carried;
        if (found == frame)
            return i + 1;
        carried = found;
    }
    if (recent->count == RECENT_CALLEE_LIMIT)
        return 0;
    bool is_full = recent->count != 1 && (recent->count & (recent->count - 1)) == 0;
    if (is_full) {
        FrameId *grown = arena_take(storage, GREATER(2 * (size_t)recent->count, 2) * sizeof *grown);
        recent->frames =
            recent->count ? memcpy(grown, recent->frames, recent->count * sizeof *grown) : grown;
    }
    recent->frames[recent->count++] = carried;
    return 0;
}

size_t streams_stacks(Buffer *out, const Dataset *dataset, const Profile *profile, size_t first,
                      size_t end)
{
    enum { POPS, PUSHES, RANKS, NEW_FRAMES, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    const FrameId root = (FrameId)dataset->frames.count;
    RecentCallees *callees = NEW_ARRAY(RecentCallees, root + 1);
    Arena storage = {0};
    Stack previous = {NULL, 0};
    for (size_t id = id_set_next(&profile->stacks, first); id < end;
         id = id_set_next(&profile->stacks, id + 1)) {
        Stack stack = dataset->stacks.items[id];
        for (size_t line = 0; line < 4 && id + 8 < dataset->stacks.count; line++)
            PREFETCH(dataset->stacks.items[id + 8].frames +
                     LESSER(16 * line, dataset->stacks.items[id + 8].depth));
        uint32_t shared = 0;
        while (shared < previous.depth && shared < stack.depth &&
               previous.frames[shared] == stack.frames[shared])
            shared++;
        buffer_varint(&streams[POPS], previous.depth - shared);
        buffer_varint(&streams[PUSHES], stack.depth - shared);
        uint8_t *ranks = buffer_room(&streams[RANKS], stack.depth - shared);
        streams[RANKS].size += stack.depth - shared;
        for (uint32_t i = shared; i < stack.depth; i++, ranks++) {
            *ranks = (uint8_t)move_to_front(&callees[i ? stack.frames[i - 1] : root],
                                            stack.frames[i], &storage);
            if (!*ranks)
                buffer_varint(&streams[NEW_FRAMES], stack.frames[i]);
        }
        previous = stack;
    }
    size_t node_count = streams[RANKS].size;
    finish_streams(out, streams, STREAM_COUNT);
    arena_release(&storage);
    free(callees);
    return node_count;
}

void row_scratch_release(RowScratch *scratch)
{
    rows_release(&scratch->rows);
    free(scratch->order);
    free(scratch->stream.data);
}

/* The least value, then each value less that; nothing more when all are equal. */
static void append_column(Buffer *out, RowScratch *scratch, Column column)
{
    const int64_t *values = scratch->rows.column[column];
    size_t count = scratch->rows.count;
    int64_t least, most;
    values_range(values, count, &least, &most);
    Buffer stream = scratch->stream;
    buffer_varint(&stream, (uint64_t)least);
    for (size_t i = 0; least < most && i < count; i++)
        buffer_varint(&stream, (uint64_t)(values[scratch->order[i].index] - least));
    append_stream(out, &stream);
    scratch->stream = stream;
}

/* Orders the rows by bucket and stack, and leaves each row's start as an offset in its bucket. */
static int64_t order_rows(const Dataset *dataset, const Profile *profile, RowScratch *scratch)
{
    size_t count = scratch->rows.count;
    if (scratch->order_capacity < count) {
        free(scratch->order);
        scratch->order_capacity = scratch->rows.capacity;
        scratch->order = memory_bulk(2 * scratch->order_capacity, sizeof(SortItem));
    }
    SortItem *order = scratch->order;
    int64_t *stack = scratch->rows.column[COLUMN_STACK],
            *start = scratch->rows.column[COLUMN_START];
    const int64_t *span = scratch->rows.column[COLUMN_SPAN];
    int64_t end_ms = 0, resolution = dataset->resolution_ms;
    for (size_t i = 0; i < count; i++) {
        stack[i] = profile->stacks.count ? id_set_rank(&profile->stacks, (size_t)stack[i]) : 0;
        end_ms = GREATER(end_ms, start[i] + span[i] + 1);
        /* Dividing 64-bit integers is several times slower, and times are exact as doubles. */
        order[i] = (SortItem){(int64_t)((double)start[i] / (double)resolution), i};
        start[i] = span[i] ? start[i] - order[i].key * resolution : 0;
    }
    sort_by_key(order, order + count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t bucket = order[first].key;
        for (; end < count && order[end].key == bucket; end++)
            order[end].key = stack[order[end].index];
        sort_by_key(order + first, order + count, end - first);
        for (size_t i = first; i < end; i++)
            order[i].key = bucket;
    }
    return end_ms;
}

TimeRange streams_rows(Buffer *out, const Dataset *dataset, const Profile *profile,
                       RowScratch *scratch)
{
    int64_t end_ms = order_rows(dataset, profile, scratch);
    const SortItem *order = scratch->order;
    const int64_t *stack = scratch->rows.column[COLUMN_STACK];
    enum { BUCKET_STEPS, BUCKET_SIZES, STACK_STEPS, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    for (size_t first = 0, end = 0, count = scratch->rows.count; first < count; first = end) {
        for (int64_t previous = 0; end < count && order[end].key == order[first].key; end++) {
            buffer_varint(&streams[STACK_STEPS], (uint64_t)(stack[order[end].index] - previous));
            previous = stack[order[end].index];
        }
        buffer_varint(&streams[BUCKET_STEPS],
                      first ? (uint64_t)(order[first].key - order[first - 1].key) : 0);
        buffer_varint(&streams[BUCKET_SIZES], end - first);
    }
    finish_streams(out, streams, STREAM_COUNT);
    for (Column column = COLUMN_START; column < COLUMN_LIMIT; column++)
        if (column != COLUMN_STACK)
            append_column(out, scratch, column);
    return (TimeRange){order[0].key * dataset->resolution_ms, end_ms};
}
