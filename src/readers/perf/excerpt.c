#include "readers/perf/excerpt.h"

#include "base/interner.h"
#include "base/unicode.h"
#include "formats/jfr/strings.h"
#include "formats/perf/frame.h"
#include "formats/perf/symbol.h"

enum { DEPTH_LIMIT = 1 << 16, INLINING_LIMIT = 256, NAME_LIMIT = 256 };
#define PERIOD_LIMIT (INT64_C(1) << 42)

/* The frames on one line of text: none, one, or a Java method and those inlined into it. */
typedef struct {
    uint32_t first, count; /* in the parser's `line_frames`, root first */
    Frame leaf;
    /* The leaf under the source line that last followed, which is nearly always the same. */
    uint32_t source_id;
    FrameId leaf_at_source;
} FrameLine;

typedef struct {
    bool is_valid;
    PerfSourceLine place;
} SourceLine;

typedef struct {
    Import *import;
    PerfExcerpt excerpt;
    /* Lines repeat, so each is parsed once. */
    Interner *frame_texts, *field_texts, *source_texts, *threads, *groups;
    VEC(FrameLine) frame_lines;
    VEC(FrameId) line_frames;
    VEC(uint32_t) line_of_fields;
    VEC(SourceLine) source_lines;
    uint32_t last_group;

    /* The sample being read. */
    bool has_head, has_tabs;
    PerfHead head;
    VEC(FrameId) stack; /* leaf first */
    uint32_t last_line; /* its latest in `frame_lines`, or NO_ID */
    size_t last_leaf;   /* where in `stack` that one starts */

    Buffer text, class_name;
} Parser;

static void append_name(Buffer *out, Text name, size_t limit)
{
    unicode_append_utf8(out, text_slice(name, 0, LESSER(name.size, limit)));
}

static Text keep(Parser *p, Text text)
{
    p->text.size = 0;
    append_name(&p->text, text, NAME_LIMIT);
    return arena_copy(&p->excerpt.storage, buffer_as_text(&p->text));
}

/* The function's owner and name are in `text`. */
static void add_frame(Parser *p, FrameLine *line, Role role, size_t name_at, FrameKind kind)
{
    Text both = buffer_as_text(&p->text);
    Function function = {role, text_slice(both, 0, name_at), text_slice(both, name_at, both.size)};
    line->leaf = (Frame){symbols_add_function(p->import->symbols, function), .kind = kind};
    VEC_PUSH(&p->line_frames, symbols_add_frame(p->import->symbols, line->leaf));
    line->count++;
}

static void add_java_frame(Parser *p, FrameLine *line, PerfMethod method, FrameKind kind)
{
    p->text.size = p->class_name.size = 0;
    perf_method_append_class(&p->class_name, method);
    append_name(&p->text, buffer_as_text(&p->class_name), JFR_STRING_LIMIT_BYTES);
    size_t name_at = p->text.size;
    append_name(&p->text, method.name, JFR_STRING_LIMIT_BYTES);
    add_frame(p, line, ROLE_JAVA, name_at, kind);
}

/* A frame without a symbol is named after its library, as the flame graph tools do. */
static void add_native_frame(Parser *p, FrameLine *line, PerfFrame frame, FrameKind kind)
{
    Buffer *text = &p->text;
    text->size = 0;
    append_name(text, frame.library, NAME_LIMIT);
    size_t name_at = text->size;
    if (frame.symbol.size) {
        append_name(text, perf_symbol_without_parameters(frame.symbol), JFR_STRING_LIMIT_BYTES);
    } else {
        buffer_byte(text, '[');
        append_name(text, frame.library.size ? frame.library : text_of("unknown"), NAME_LIMIT);
        buffer_byte(text, ']');
    }
    add_frame(p, line, ROLE_NATIVE, name_at, kind);
}

static FrameLine parse_frames(Parser *p, Text text)
{
    static const FrameKind kinds[] = {[PERF_USER] = KIND_NATIVE,
                                      [PERF_KERNEL] = KIND_KERNEL,
                                      [PERF_JIT] = KIND_JIT,
                                      [PERF_INLINED] = KIND_INLINED};
    FrameLine line = {.first = (uint32_t)p->line_frames.count, .source_id = NO_ID};
    PerfFrame frame;
    if (!perf_frame_parse(text, &frame))
        return line;
    FrameKind kind = frame.place == PERF_INLINED ? KIND_INLINED : KIND_JIT;
    /* Java's code is in no library. */
    for (PerfMethod method;
         !frame.library.size && line.count < INLINING_LIMIT &&
         perf_symbol_take_method(&frame.symbol, frame.place == PERF_JIT, &method);
         kind = KIND_INLINED)
        add_java_frame(p, &line, method, kind);
    if (!line.count || frame.symbol.size)
        add_native_frame(p, &line, frame, line.count ? KIND_INLINED : kinds[frame.place]);
    return line;
}

static inline uint32_t frame_line_of(Parser *p, Text text)
{
    uint32_t id = interner_add(p->frame_texts, text.data, text.size);
    if (id >= p->frame_lines.count)
        VEC_PUSH(&p->frame_lines, parse_frames(p, text));
    return id;
}

static inline void push_frames(Parser *p, uint32_t id)
{
    const FrameLine *line = &p->frame_lines.items[id];
    p->last_line = line->count && p->stack.count < DEPTH_LIMIT ? id : NO_ID;
    p->last_leaf = p->stack.count;
    for (uint32_t i = line->count; i-- && p->stack.count <= DEPTH_LIMIT;)
        VEC_PUSH(&p->stack, p->stack.count < DEPTH_LIMIT ? p->line_frames.items[line->first + i]
                                                         : p->import->truncated);
}

/* Without a call chain, the head has the only frame. */
static void push_frame_of_head(Parser *p)
{
    Text fields = p->head.rest;
    if (p->stack.count || !fields.size)
        return;
    uint32_t id = interner_add(p->field_texts, fields.data, fields.size);
    if (id >= p->line_of_fields.count)
        VEC_PUSH(&p->line_of_fields, frame_line_of(p, perf_frame_among(fields)));
    push_frames(p, p->line_of_fields.items[id]);
}

/* Returns whether the text is a source line, which belongs to the frame before it. */
static bool apply_source_line(Parser *p, Text text)
{
    if (!text_starts_with(text, "  ") || text_starts_with(text, "   "))
        return false;
    uint32_t id = interner_add(p->source_texts, text.data, text.size);
    if (id >= p->source_lines.count) {
        SourceLine parsed = {0};
        parsed.is_valid = perf_source_line_parse(text, &parsed.place);
        VEC_PUSH(&p->source_lines, parsed);
    }
    const SourceLine *source = &p->source_lines.items[id];
    if (!source->is_valid)
        return false;
    push_frame_of_head(p);
    if (p->last_line == NO_ID)
        return true;
    FrameLine *line = &p->frame_lines.items[p->last_line];
    if (line->source_id != id) {
        Frame leaf = line->leaf;
        leaf.line = p->import->options->keep_lines ? source->place.line : 0;
        leaf.kind = source->place.is_inlined ? KIND_INLINED : leaf.kind;
        line->source_id = id;
        line->leaf_at_source = symbols_add_frame(p->import->symbols, leaf);
    }
    p->stack.items[p->last_leaf] = line->leaf_at_source;
    p->last_line = NO_ID;
    return true;
}

static uint32_t identify(Parser *p, Interner *known, int64_t tid, Text name)
{
    const int64_t ids[] = {p->head.pid, tid};
    p->text.size = 0;
    buffer_append(&p->text, ids, sizeof ids);
    buffer_text(&p->text, name);
    return interner_add(known, p->text.data, p->text.size);
}

static uint32_t thread_of_head(Parser *p)
{
    const PerfHead *head = &p->head;
    uint32_t id = identify(p, p->threads, head->tid, head->command);
    if (id >= p->excerpt.threads.count)
        VEC_PUSH(&p->excerpt.threads, (PerfThread){head->pid, head->tid, keep(p, head->command)});
    return id;
}

/* Mostly that of the sample before. */
static uint32_t group_of_head(Parser *p)
{
    const PerfHead *head = &p->head;
    const PerfGroup *last =
        p->excerpt.groups.count ? &p->excerpt.groups.items[p->last_group] : NULL;
    if (last && last->pid == head->pid && text_equal(last->event, head->event))
        return p->last_group;
    p->last_group = identify(p, p->groups, 0, head->event);
    if (p->last_group >= p->excerpt.groups.count)
        VEC_PUSH(&p->excerpt.groups, (PerfGroup){head->pid, keep(p, head->event)});
    return p->last_group;
}

static StackId take_stack(Parser *p)
{
    push_frame_of_head(p);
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
    PerfExcerpt *excerpt = &p->excerpt;
    if (p->has_head && !head->is_other_record) {
        uint32_t thread = thread_of_head(p), group = group_of_head(p);
        const int64_t row[COLUMN_LIMIT] = {[COLUMN_START] = head->time_ns,
                                           [COLUMN_STACK] = take_stack(p),
                                           [COLUMN_THREAD] = thread,
                                           [COLUMN_COUNT] = 1,
                                           [COLUMN_PERIODS] = LESSER(head->period, PERIOD_LIMIT)};
        Rows *rows = &excerpt->groups.items[group].rows;
        if (!rows->count)
            rows_start(rows, BASIC_COLUMNS | COLUMN_BIT(COLUMN_PERIODS));
        rows_append(rows, row);
        excerpt->time_ns =
            range_hull(excerpt->time_ns, (TimeRange){head->time_ns, head->time_ns + 1});
        if (!excerpt->tod_ns) {
            excerpt->tod_ns = head->tod_ns;
            excerpt->time_at_tod_ns = head->time_ns;
        }
    }
    p->has_head = p->has_tabs = false;
    p->last_line = NO_ID;
    p->stack.count = 0;
}

static bool is_unindented_frame(Text line)
{
    PerfFrame frame;
    return perf_frame_parse(line, &frame) && perf_frame_is_marked(&frame);
}

static void parse_line(Parser *p, Text line)
{
    PerfHead head;
    if (!line.size || text_is(line, "\r") || perf_is_source_code(line)) {
        finish_sample(p);
    } else if (*line.data == '\t') {
        p->has_tabs = p->has_head;
        if (p->has_head)
            push_frames(p, frame_line_of(p, line));
    } else if (perf_head_parse(line, &head) && !text_starts_with(line, "# ")) {
        finish_sample(p);
        p->has_head = true;
        p->head = head;
    } else if (*line.data == '#') {
        finish_sample(p);
        perf_header_parse(line, &p->excerpt.header);
    } else if (p->has_head && (*line.data == ' ' || is_unindented_frame(line))) {
        /* perf puts a tab before each frame, and none before the fields that follow the last. But
         * an editor may have replaced the tabs. */
        if (!apply_source_line(p, line) && !p->has_tabs)
            push_frames(p, frame_line_of(p, line));
    } else {
        finish_sample(p);
        p->excerpt.strange_lines += *line.data != ' ' && !text_starts_with(line, "PERF_RECORD_");
    }
}

static void parser_release(Parser *p)
{
    Interner *const interners[] = {p->frame_texts, p->field_texts, p->source_texts, p->threads,
                                   p->groups};
    for (size_t i = 0; i < LENGTH(interners); i++)
        interner_free(interners[i]);
    void *const excerpts[] = {p->frame_lines.items,  p->line_frames.items, p->line_of_fields.items,
                              p->source_lines.items, p->stack.items,       p->text.data,
                              p->class_name.data};
    for (size_t i = 0; i < LENGTH(excerpts); i++)
        free(excerpts[i]);
}

PerfExcerpt perf_excerpt_read(Import *import, const RawChunk *raw)
{
    Parser p = {.import = import,
                .excerpt = {raw->name, raw->file_number, raw->position, {INT64_MAX, 0}},
                .frame_texts = interner_new(),
                .field_texts = interner_new(),
                .source_texts = interner_new(),
                .threads = interner_new(),
                .groups = interner_new(),
                .last_line = NO_ID};
    Text text =
        perf_without_byte_order_mark((Text){(const char *)raw->data, (size_t)raw->extent.size});
    while (text.size)
        parse_line(&p, perf_take_line(&text));
    finish_sample(&p);
    for (PerfGroup *group = p.excerpt.groups.items;
         group && group < p.excerpt.groups.items + p.excerpt.groups.count; group++) {
        group->packed = segment_pack(&group->rows);
        rows_release(&group->rows);
    }
    p.excerpt.header.host = keep(&p, p.excerpt.header.host);
    parser_release(&p);
    return p.excerpt;
}

void perf_excerpt_release(PerfExcerpt *excerpt)
{
    for (size_t i = 0; i < excerpt->groups.count; i++)
        free(excerpt->groups.items[i].packed);
    free(excerpt->groups.items);
    free(excerpt->threads.items);
    arena_release(&excerpt->storage);
}
