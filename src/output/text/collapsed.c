#include "output/text/collapsed.h"

#include "base/key_map.h"
#include "base/sort.h"
#include "model/names.h"
#include "model/stack_sort.h"
#include "query/stack_totals.h"

enum { FLUSH_BYTES = 1 << 18 };

typedef struct {
    FILE *out;
    const Dataset *dataset;
    CollapsedOptions options;
    Workers *workers;
    StackTotals totals;
    Text *frame_texts; /* each ends in ';' */
    Arena storage;
    Buffer pending;
} Writer;

/* Makes `name` safe for the format, adds the separator, and empties it for the next one. */
static Text finish_name(Buffer *name)
{
    for (size_t i = 0; i < name->size; i++)
        name->data[i] = name->data[i] == ';'                           ? ':'
                        : name->data[i] < ' ' || name->data[i] == 0x7f ? ' '
                                                                       : name->data[i];
    buffer_byte(name, ';');
    Text finished = buffer_as_text(name);
    name->size = 0;
    return finished;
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
        frame_append_name(&name, dataset->functions.items[frame.function], frame);
        buffer_string(&name, suffixes[frame.kind]);
        w->frame_texts[i] = arena_copy(&w->storage, finish_name(&name));
    }
    free(name.data);
}

static void flush(Writer *w)
{
    if (w->pending.size)
        fwrite(w->pending.data, 1, w->pending.size, w->out);
    w->pending.size = 0;
}

static void write_line(Writer *w, Text root, const SortedStack *stack, SideValues values)
{
    Buffer *pending = &w->pending;
    buffer_text(pending, root);
    for (uint32_t i = 0; i < stack->depth; i++)
        buffer_text(pending, w->frame_texts[stack->frames[i]]);
    if (!root.size && !stack->depth)
        buffer_string(pending, "[no stack];");
    pending->size--;
    buffer_byte(pending, ' ');
    buffer_decimal(pending, values.of[SIDE_BASELINE]);
    if (w->dataset->compares) {
        buffer_byte(pending, ' ');
        buffer_decimal(pending, values.of[SIDE_TARGET]);
    }
    buffer_byte(pending, '\n');
    if (pending->size >= FLUSH_BYTES)
        flush(w);
}

static SortedStack shown_stack(const Writer *w, SortItem line, Arena *storage)
{
    Stack stack = w->dataset->stacks.items[(uint32_t)line.key];
    uint32_t skipped = (uint32_t)LESSER(w->options.skip, stack.depth);
    SortedStack shown = {stack.frames + skipped, stack.depth - skipped, (uint32_t)line.index};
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
    SideValues sum = {{0}};
    for (size_t i = 0; i < count && !ferror(w->out); i++) {
        for (Side side = SIDE_BASELINE; side < SIDE_COUNT; side++)
            sum.of[side] =
                add_saturating(sum.of[side], w->totals.values.items[stacks[i].id].of[side]);
        if (!(sum.of[SIDE_BASELINE] | sum.of[SIDE_TARGET]) ||
            (is_resorted && i + 1 < count && stack_repeats(stacks, i + 1)))
            continue;
        write_line(w, root, &stacks[i], sum);
        sum = (SideValues){{0}};
    }
    free(stacks);
    arena_release(&storage);
}

void collapsed_write(FILE *out, const Dataset *dataset, const Table *profile,
                     const Measure *measure, CollapsedOptions options, Workers *workers)
{
    options = collapsed_options_settled(options);
    Writer w = {.out = out, .dataset = dataset, .options = options, .workers = workers};
    w.totals = stack_totals(dataset, profile, measure, options.roots);
    stack_totals_coarsen(&w.totals, options.grain);
    spell_frames(&w);
    Buffer name = {0}, root = {0};
    const SortItem *lines = w.totals.lines.items;
    for (size_t first = 0, end = 0; first < w.totals.lines.count; first = end, root.size = 0) {
        size_t group = line_group(lines[first]);
        while (end < w.totals.lines.count && line_group(lines[end]) == group)
            end++;
        for (size_t depth = 0; depth < options.roots.count; depth++) {
            dimension_append_frame(&name, &options.roots.items[depth],
                                   group_value(&w.totals, group, depth));
            buffer_text(&root, finish_name(&name));
        }
        write_lines(&w, buffer_as_text(&root), lines + first, end - first);
    }
    flush(&w);
    free(name.data);
    free(root.data);
    stack_totals_release(&w.totals);
    free(w.frame_texts);
    free(w.pending.data);
    arena_release(&w.storage);
}
