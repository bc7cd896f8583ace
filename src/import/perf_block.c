#include "import/perf_block.h"

#include "base/interner.h"
#include "base/unicode.h"
#include "jfr/strings.h"
#include "perf/script.h"

enum { DEPTH_LIMIT = 1 << 16, NAME_LIMIT = 256 };
#define PERIOD_LIMIT (INT64_C(1) << 42)

typedef struct {
    Import *import;
    PerfBlock block;
    /* Lines repeat, so each is parsed once. */
    Interner *frame_lines, *threads, *runs;
    VEC(FrameId) frame_of_line;
    bool has_head;
    PerfHead head;
    VEC(FrameId) stack; /* leaf first */
    Buffer text;
} Parser;

static Text keep(Parser *p, Text text)
{
    p->text.size = 0;
    unicode_append_utf8(&p->text, text_slice(text, 0, LESSER(text.size, NAME_LIMIT)));
    return arena_copy(&p->block.storage, buffer_as_text(&p->text));
}

/* A frame without a symbol is named after its library, as the flame graph tools do. */
static FrameId add_frame(Parser *p, PerfFrame frame)
{
    static const FrameKind kinds[] = {[PERF_USER] = KIND_NATIVE,
                                      [PERF_KERNEL] = KIND_KERNEL,
                                      [PERF_JIT] = KIND_JIT,
                                      [PERF_INLINED] = KIND_INLINED};
    Buffer *text = &p->text;
    Text library = text_slice(frame.library, 0, LESSER(frame.library.size, NAME_LIMIT));
    text->size = 0;
    unicode_append_utf8(text, library);
    size_t name_at = text->size;
    buffer_string(text, frame.symbol.size ? "" : "[");
    unicode_append_utf8(
        text, frame.symbol.size
                  ? text_slice(frame.symbol, 0, LESSER(frame.symbol.size, JFR_STRING_LIMIT_BYTES))
              : library.size ? library
                             : text_of("unknown"));
    buffer_string(text, frame.symbol.size ? "" : "]");
    Text both = buffer_as_text(text);
    Function function = {ROLE_NATIVE, text_slice(both, 0, name_at),
                         text_slice(both, name_at, both.size)};
    Symbols *symbols = p->import->symbols;
    return symbols_add_frame(
        symbols, (Frame){symbols_add_function(symbols, function), .kind = kinds[frame.place]});
}

static bool push_frame(Parser *p, Text line)
{
    uint32_t id = interner_add(p->frame_lines, line.data, line.size);
    if (id >= p->frame_of_line.count) {
        PerfFrame frame;
        VEC_PUSH(&p->frame_of_line, perf_frame_parse(line, &frame) ? add_frame(p, frame) : NO_ID);
    }
    FrameId frame = p->frame_of_line.items[id];
    if (frame != NO_ID && p->stack.count <= DEPTH_LIMIT)
        VEC_PUSH(&p->stack, p->stack.count < DEPTH_LIMIT ? frame : p->import->truncated);
    return frame != NO_ID;
}

static uint32_t identify(Parser *p, Interner *known, int64_t tid, Text name)
{
    const int64_t ids[] = {p->head.pid, tid};
    p->text.size = 0;
    buffer_append(&p->text, ids, sizeof ids);
    buffer_text(&p->text, name);
    return interner_add(known, p->text.data, p->text.size);
}

static StackId take_stack(Parser *p)
{
    if (!p->stack.count && p->head.rest.size && !push_frame(p, p->head.rest))
        return p->import->no_stack;
    FrameId *frames = p->stack.items;
    size_t depth = p->stack.count;
    for (size_t i = 0; i < depth / 2; i++) {
        FrameId root = frames[depth - 1 - i];
        frames[depth - 1 - i] = frames[i];
        frames[i] = root;
    }
    return depth ? stack_table_add(p->import->dataset->stack_table, frames, depth)
                 : p->import->no_stack;
}

static void finish_sample(Parser *p)
{
    const PerfHead *head = &p->head;
    PerfBlock *block = &p->block;
    /* --show-task-events and the like print records that are no samples. */
    if (p->has_head &&
        !text_starts_with(head->event.size ? head->event : head->rest, "PERF_RECORD_")) {
        uint32_t thread = identify(p, p->threads, head->tid, head->command),
                 run = identify(p, p->runs, 0, head->event);
        if (thread >= block->threads.count)
            VEC_PUSH(&block->threads, (PerfThread){head->pid, head->tid, keep(p, head->command)});
        if (run >= block->runs.count)
            VEC_PUSH(&block->runs, (PerfRun){head->pid, keep(p, head->event)});
        const int64_t row[COLUMN_LIMIT] = {[COLUMN_START] = head->time_ns,
                                           [COLUMN_STACK] = take_stack(p),
                                           [COLUMN_THREAD] = thread,
                                           [COLUMN_COUNT] = 1,
                                           [COLUMN_EXTRA] = LESSER(head->period, PERIOD_LIMIT)};
        Rows *rows = &block->runs.items[run].rows;
        rows_reserve(rows, 1);
        for (size_t c = 0; c < COLUMN_LIMIT; c++)
            rows->column[c][rows->count] = row[c];
        rows->count++;
        block->time_ns = range_hull(block->time_ns, (TimeRange){head->time_ns, head->time_ns + 1});
    }
    p->has_head = false;
    p->stack.count = 0;
}

static void parse_line(Parser *p, Text line)
{
    PerfHead head;
    bool is_indented = line.size && (*line.data == '\t' || *line.data == ' ');
    if (!line.size || text_is(line, "\r")) {
        finish_sample(p);
    } else if (*line.data == '#' && !p->has_head && !perf_head_parse(line, &head)) {
        perf_reference_parse(line, &p->block.epoch_offset_ns);
    } else if (*line.data != '\t' && perf_head_parse(line, &head)) {
        finish_sample(p);
        p->has_head = true;
        p->head = head;
    } else if (is_indented && p->has_head) {
        /* What is no frame is a source line or a register dump, which -F can add. */
        push_frame(p, line);
    } else {
        finish_sample(p);
        p->block.strange_lines += !is_indented;
    }
}

PerfBlock perf_block_read(Import *import, const RawChunk *raw)
{
    Parser p = {import,
                {raw->name, raw->file_number, raw->position, {INT64_MAX, 0}},
                interner_new(),
                interner_new(),
                interner_new()};
    Text text = {(const char *)raw->data, (size_t)raw->extent.size};
    if (text_starts_with(text, "\xEF\xBB\xBF"))
        text = text_slice(text, 3, text.size);
    while (text.size)
        parse_line(&p, perf_take_line(&text));
    finish_sample(&p);
    for (PerfRun *run = p.block.runs.items; run && run < p.block.runs.items + p.block.runs.count;
         run++) {
        run->packed = segment_pack(&run->rows);
        rows_release(&run->rows);
    }
    interner_free(p.frame_lines);
    interner_free(p.threads);
    interner_free(p.runs);
    free(p.frame_of_line.items);
    free(p.stack.items);
    free(p.text.data);
    return p.block;
}

void perf_block_release(PerfBlock *block)
{
    for (size_t i = 0; i < block->runs.count; i++)
        free(block->runs.items[i].packed);
    free(block->runs.items);
    free(block->threads.items);
    arena_release(&block->storage);
}
