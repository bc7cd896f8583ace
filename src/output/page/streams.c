#include "output/page/streams.h"

#include "base/unicode.h"
#include "query/code.h"

/* A longer list of recent callees would cost more to search than it saves. */
enum { RECENT_CALLEE_LIMIT = 255 };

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
    Code *code = code_new(dataset);
    /* In a program that is all libraries, such as a broker, those are the application. */
    CodeRank least = CODE_LIBRARY;
    for (FunctionId i = 0; i < dataset->functions.count && least == CODE_LIBRARY; i++)
        least = code_rank(code, i) >= CODE_HELPER ? CODE_HELPER : least;
    const Function rare = {ROLE_MARKER, text_of(""), text_of(RARE_STACKS)};
    for (size_t i = 0; i <= dataset->functions.count; i++) {
        const Function *function =
            i < dataset->functions.count ? &dataset->functions.items[i] : &rare;
        bool is_new_owner = !text_equal(function->owner, owner);
        if (is_new_owner)
            append_line(&streams[TEXT], owner = function->owner);
        append_line(&streams[TEXT], function->name);
        bool is_applications =
            function->role == ROLE_JAVA && code_rank(code, (FunctionId)i) >= least;
        buffer_varint(&streams[ROLES], 4 * function->role + 2 * is_applications + is_new_owner);
    }
    code_free(code);
    Frame previous = {0};
    for (size_t i = 0; i <= dataset->frames.count; i++) {
        Frame frame = i < dataset->frames.count ? dataset->frames.items[i]
                                                : (Frame){(FunctionId)dataset->functions.count};
        buffer_varint(&streams[FUNCTION_STEPS], frame.function - previous.function);
        buffer_varint(&streams[LINES],
                      frame.line - (frame.function == previous.function ? previous.line : 0));
        buffer_varint(&streams[BCIS], frame.bci);
        buffer_varint(&streams[KINDS], frame.kind);
        previous = frame;
    }
    finish_streams(out, streams, STREAM_COUNT);
}

void streams_labels(Buffer *out, const Labels *labels)
{
    enum { SIZES, FIELDS, VALUES, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    for (size_t s = 0; s < labels->sets.count; s++) {
        LabelSet set = labels->sets.items[s];
        buffer_varint(&streams[SIZES], set.count);
        for (size_t i = 0; i < set.count; i++) {
            buffer_varint(&streams[FIELDS], set.items[i].field);
            buffer_varint(&streams[VALUES], set.items[i].value);
        }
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

size_t streams_stacks(Buffer *out, const PageStacks *stacks, size_t first, size_t end)
{
    enum { POPS, PUSHES, RANKS, NEW_FRAMES, STATES, LABELS, STREAM_COUNT };
    Buffer streams[STREAM_COUNT] = {{0}};
    const FrameId rare = (FrameId)stacks->dataset->frames.count, root = rare + 1;
    RecentCallees *callees = NEW_ARRAY(RecentCallees, root + 1);
    Arena storage = {0};
    uint32_t previous_depth = 0;
    for (size_t id = first; id < end; id++) {
        const PagePath *own = page_stack_path(stacks, id);
        Stack path = own->path;
        uint32_t depth = path.depth + own->is_cut;
        uint32_t shared = id == first                              ? 0
                          : own == page_stack_path(stacks, id - 1) ? depth
                                                                   : path.shared;
        buffer_varint(&streams[POPS], previous_depth - shared);
        buffer_varint(&streams[PUSHES], depth - shared);
        uint8_t *ranks = buffer_room(&streams[RANKS], depth - shared);
        streams[RANKS].size += depth - shared;
        for (uint32_t i = shared; i < depth; i++, ranks++) {
            FrameId frame = i < path.depth ? path.frames[i] : rare;
            *ranks =
                (uint8_t)move_to_front(&callees[i ? path.frames[i - 1] : root], frame, &storage);
            if (!*ranks)
                buffer_varint(&streams[NEW_FRAMES], frame);
        }
        buffer_varint(&streams[STATES], page_stack_variant(stacks, id) % STATE_COUNT);
        buffer_varint(&streams[LABELS], page_stack_variant(stacks, id) / STATE_COUNT);
        previous_depth = depth;
    }
    size_t node_count = streams[RANKS].size;
    finish_streams(out, streams, STREAM_COUNT);
    arena_release(&storage);
    free(callees);
    return node_count;
}
