#include "output/collapsed.h"

#include "base/key_map.h"
#include "base/sort.h"
#include "profile/names.h"
#include "profile/stack_sort.h"

enum { FLUSH_BYTES = 1 << 18 };

typedef struct {
    FILE *out;
    const Dataset *dataset;
    CollapsedOptions options;
    Workers *workers;
    VEC(SortItem) lines; /* the key is thread and stack; the index is into `values` */
    VEC(int64_t) values;
    Text *frame_texts; /* each ends in ';' */
    Arena storage;
    Buffer pending;
} Writer;

static void add_up(Writer *w, const Profile *profile, const Measure *measure, bool by_thread)
{
    KeyMap line_of = {0};
    Rows rows = {0};
    for (size_t s = 0; s < profile->segments.count; s++) {
        rows.count = 0;
        dataset_unpack(w->dataset, profile->segments.items[s], &rows);
        for (size_t i = 0; i < rows.count; i++) {
            int64_t key = (by_thread ? rows.column[COLUMN_THREAD][i] << 32 : 0) |
                          rows.column[COLUMN_STACK][i];
            uint32_t line = key_map_get(&line_of, (uint64_t)key);
            if (line == NO_ID) {
                key_map_put(&line_of, (uint64_t)key, line = (uint32_t)w->values.count);
                VEC_PUSH(&w->lines, (SortItem){key, line});
                VEC_PUSH(&w->values, 0);
            }
            w->values.items[line] =
                add_saturating(w->values.items[line], dataset_value(w->dataset, measure, &rows, i));
        }
    }
    rows_release(&rows);
    free(line_of.slots);
    sort_by_key(w->lines.items, NULL, w->lines.count);
}

/* Keeps `name`, made safe for the format and followed by the separator. */
static Text keep_name(Writer *w, Buffer *name)
{
    for (size_t i = 0; i < name->size; i++)
        name->data[i] = name->data[i] == ';'                           ? ':'
                        : name->data[i] < ' ' || name->data[i] == 0x7f ? ' '
                                                                       : name->data[i];
    buffer_byte(name, ';');
    Text kept = arena_copy(&w->storage, buffer_as_text(name));
    name->size = 0;
    return kept;
}

static void spell_frames(Writer *w)
{
    static const char *const suffixes[FRAME_KIND_COUNT] = {"",     "_[0]", "_[1]", "_[j]",
                                                           "_[i]", "_[k]", "",     ""};
    const Dataset *dataset = w->dataset;
    w->frame_texts = NEW_ARRAY(Text, dataset->frames.count);
    Buffer name = {0};
    for (size_t i = 0; i < dataset->frames.count; i++) {
        Frame frame = dataset->frames.items[i];
        function_append_name(&name, dataset->functions.items[frame.function]);
        if (frame.line || frame.bci) {
            buffer_byte(&name, frame.line ? ':' : '@');
            buffer_decimal(&name, frame.line ? frame.line : frame.bci);
        }
        buffer_string(&name, suffixes[frame.kind]);
        w->frame_texts[i] = keep_name(w, &name);
    }
    free(name.data);
}

static void flush(Writer *w)
{
    if (w->pending.size)
        fwrite(w->pending.data, 1, w->pending.size, w->out);
    w->pending.size = 0;
}

static void write_line(Writer *w, Text root, const SortedStack *stack, int64_t value)
{
    Buffer *pending = &w->pending;
    buffer_text(pending, root);
    for (uint32_t i = 0; i < stack->depth; i++)
        buffer_text(pending, w->frame_texts[stack->frames[i]]);
    if (!root.size && !stack->depth)
        buffer_string(pending, "[no stack];");
    pending->data[pending->size - 1] = ' ';
    buffer_decimal(pending, value);
    buffer_byte(pending, '\n');
    if (pending->size >= FLUSH_BYTES)
        flush(w);
}

static SortedStack shown_stack(const Writer *w, SortItem line, Arena *storage)
{
    Stack stack = w->dataset->stacks.items[(uint32_t)line.key];
    uint32_t skipped = (uint32_t)LESSER(w->options.skip, stack.depth);
    SortedStack shown = {stack.frames + skipped, stack.depth - skipped, (uint32_t)line.index, 0, 0};
    if (w->options.reverse) {
        shown.frames = arena_take(storage, shown.depth * sizeof(FrameId));
        for (uint32_t i = 0; i < shown.depth; i++)
            shown.frames[i] = stack.frames[stack.depth - 1 - i];
    }
    return shown;
}

/* The lines under one root. Skipping frames can make stacks equal, so they are sorted again. */
static void write_lines(Writer *w, Text root, const SortItem *lines, size_t count)
{
    Arena storage = {0};
    SortedStack *stacks = memory_bulk(count, sizeof *stacks);
    for (size_t i = 0; i < count; i++)
        stacks[i] = shown_stack(w, lines[i], &storage);
    bool is_resorted = w->options.skip > 0;
    if (is_resorted)
        stack_sort(stacks, count, w->workers);
    int64_t value = 0;
    for (size_t i = 0; i < count && !ferror(w->out); i++) {
        value = add_saturating(value, w->values.items[stacks[i].id]);
        if (!value || (is_resorted && i + 1 < count && stack_repeats(stacks, i + 1)))
            continue;
        write_line(w, root, &stacks[i], value);
        value = 0;
    }
    free(stacks);
    arena_release(&storage);
}

void collapsed_write(FILE *out, const Dataset *dataset, const Profile *profile,
                     const Measure *measure, CollapsedOptions options, Workers *workers)
{
    bool by_thread = options.threads && !options.skip;
    options.skip -= options.threads && options.skip;
    Writer w = {.out = out, .dataset = dataset, .options = options, .workers = workers};
    add_up(&w, profile, measure, by_thread);
    spell_frames(&w);
    Buffer label = {0};
    for (size_t first = 0, end = 0; first < w.lines.count; first = end) {
        int64_t thread = w.lines.items[first].key >> 32;
        while (end < w.lines.count && w.lines.items[end].key >> 32 == thread)
            end++;
        if (by_thread)
            thread_append_label(&label, &dataset->threads.items[thread]);
        write_lines(&w, by_thread ? keep_name(&w, &label) : text_of(""), w.lines.items + first,
                    end - first);
    }
    flush(&w);
    free(label.data);
    free(w.lines.items);
    free(w.values.items);
    free(w.frame_texts);
    free(w.pending.data);
    arena_release(&w.storage);
}
