#include "output/page/streams.h"

#include "base/unicode.h"

/* A longer list of recent callees would cost more to search than it saves. */
enum { RECENT_CALLEE_LIMIT = 255, FETCH_AHEAD = 8 };

static void finish_streams(Buffer *out, Buffer *streams, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_counted(out, buffer_as_text(&streams[i]));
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

size_t streams_stacks(Buffer *out, const Dataset *dataset, const Table *profile, size_t first,
                      size_t end)
{
    enum { POPS, PUSHES, RANKS, NEW_FRAMES, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    const FrameId root = (FrameId)dataset->frames.count;
    RecentCallees *callees = NEW_ARRAY(RecentCallees, root + 1);
    Arena storage = {0};
    uint32_t previous_depth = 0, shared = 0;
    for (size_t id = first; id < end; id++) {
        Stack stack = dataset->stacks.items[id];
        shared = LESSER(shared, stack.shared);
        if (!id_set_has(&profile->stacks, id))
            continue;
        if (id + FETCH_AHEAD < end)
            stack_prefetch(dataset->stacks.items[id + FETCH_AHEAD]);
        buffer_varint(&streams[POPS], previous_depth - shared);
        buffer_varint(&streams[PUSHES], stack.depth - shared);
        uint8_t *ranks = buffer_room(&streams[RANKS], stack.depth - shared);
        streams[RANKS].size += stack.depth - shared;
        for (uint32_t i = shared; i < stack.depth; i++, ranks++) {
            *ranks = (uint8_t)move_to_front(&callees[i ? stack.frames[i - 1] : root],
                                            stack.frames[i], &storage);
            if (!*ranks)
                buffer_varint(&streams[NEW_FRAMES], stack.frames[i]);
        }
        shared = previous_depth = stack.depth;
    }
    size_t node_count = streams[RANKS].size;
    finish_streams(out, streams, STREAM_COUNT);
    arena_release(&storage);
    free(callees);
    return node_count;
}
