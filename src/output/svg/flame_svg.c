#include "output/svg/pictures.h"

#include "base/unicode.h"
#include "model/names.h"
#include "model/units.h"
#include "output/svg/svg.h"
#include "palette.h"
#include "query/stack_totals.h"

enum {
    FETCH_AHEAD = 16,
    ROW_HEIGHT = 16,
    NEUTRAL = 0xdde0e5,
    GRAPH_WIDTH = SVG_WIDTH - 2 * SVG_MARGIN
};
#define NARROWEST_PIXELS 0.7
#define CHARACTER_WIDTH 7.1

/* A node of the graph, and the stacks that pass through it. */
typedef struct {
    size_t first, end; /* in `order` */
    uint32_t depth;
    int64_t
        key; /* the first frame that reads alike; from the number of frames on, a root's value */
    double x, value;
    FrameKind kind;
} Node;

typedef struct {
    Picture picture;
    FlameOptions options;
    StackTotals totals;
    SortItem *order, *spare; /* indexes are into `totals.lines` */
    uint32_t *frame_keys;
    VEC(Node) nodes;
    double total;
    bool has_undecided; /* frames on which --highlight failed */
    Buffer text, scratch;
} Graph;

static double weight_of(const Graph *g, size_t line)
{
    return (double)g->totals.values.items[g->totals.lines.items[line].index].of[SIDE_BASELINE];
}

/* Where a line has its frame at `depth`; NULL for a root, and where the stack has ended. */
static const FrameId *place_of(const Graph *g, size_t line, uint32_t depth)
{
    CollapsedOptions options = g->options.stacks;
    Stack stack = g->picture.dataset->stacks.items[(uint32_t)g->totals.lines.items[line].key];
    if (depth < options.roots.count || options.skip + depth - options.roots.count >= stack.depth)
        return NULL;
    depth -= (uint32_t)options.roots.count;
    return &stack.frames[options.reverse ? stack.depth - 1 - depth : options.skip + depth];
}

/* A frame, a root's value as in Node, or -1 where the stack has ended. */
static int64_t frame_at(const Graph *g, size_t line, uint32_t depth)
{
    if (depth < g->options.stacks.roots.count)
        return (int64_t)g->picture.dataset->frames.count +
               group_value(&g->totals, line_group(g->totals.lines.items[line]), depth);
    const FrameId *place = place_of(g, line, depth);
    return place ? (int64_t)*place : -1;
}

static void add_children(Graph *g, Node parent)
{
    const Dataset *dataset = g->picture.dataset;
    SortItem *order = g->order;
    for (size_t i = parent.first; i < parent.end; i++) {
        if (i + FETCH_AHEAD < parent.end)
            PREFETCH(place_of(g, order[i + FETCH_AHEAD].index, parent.depth));
        int64_t frame = frame_at(g, order[i].index, parent.depth);
        bool is_frame = (uint64_t)frame < dataset->frames.count;
        /* The kind rides along in the low bits. */
        order[i].key = (is_frame ? g->frame_keys[frame] : frame) * FRAME_KIND_COUNT +
                       (is_frame ? dataset->frames.items[frame].kind : 0);
    }
    sort_by_key(order + parent.first, g->spare, parent.end - parent.first);
    double least = g->total * GREATER(g->options.min_share, NARROWEST_PIXELS / GRAPH_WIDTH);
    for (Node child = {.end = parent.first, .x = parent.x}; child.end < parent.end;
         child.x += child.key < 0 ? 0 : child.value) {
        double kinds[FRAME_KIND_COUNT] = {0};
        child = (Node){child.end, child.end, parent.depth + 1,
                       order[child.end].key / FRAME_KIND_COUNT, child.x};
        for (; child.end < parent.end && order[child.end].key / FRAME_KIND_COUNT == child.key;
             child.end++)
            kinds[order[child.end].key % FRAME_KIND_COUNT] += weight_of(g, order[child.end].index);
        for (FrameKind kind = KIND_OTHER; kind < FRAME_KIND_COUNT; kind++) {
            child.value += kinds[kind];
            child.kind = kinds[kind] > kinds[child.kind] ? kind : child.kind;
        }
        if (child.key >= 0 && child.value >= least && child.value > 0)
            VEC_PUSH(&g->nodes, child);
    }
}

static void lay_out(Graph *g)
{
    const Dataset *dataset = g->picture.dataset;
    const Frame *frames = dataset->frames.items;
    g->frame_keys = NEW_ARRAY(uint32_t, dataset->frames.count);
    for (uint32_t i = 1; i < dataset->frames.count; i++) {
        bool is_alike = frames[i].function == frames[i - 1].function &&
                        frames[i].line == frames[i - 1].line && frames[i].bci == frames[i - 1].bci;
        g->frame_keys[i] = is_alike ? g->frame_keys[i - 1] : i;
    }
    size_t count = g->totals.lines.count;
    g->order = NEW_ARRAY(SortItem, 2 * count);
    g->spare = g->order + count;
    for (size_t i = 0; i < count; i++) {
        g->order[i].index = i;
        g->total += weight_of(g, i);
    }
    VEC_PUSH(&g->nodes, (Node){0, count, 0, -1, 0, g->total});
    for (size_t i = 0; i < g->nodes.count; i++)
        add_children(g, g->nodes.items[i]);
}

/* Replaces `text`. Returns whether the node is code. */
static bool spell(Graph *g, const Node *node, bool is_short)
{
    const Dataset *dataset = g->picture.dataset;
    g->text.size = 0;
    if (node->key < 0) {
        buffer_string(&g->text, "all");
    } else if ((size_t)node->key >= dataset->frames.count) {
        dimension_append_frame(&g->text, &g->options.stacks.roots.items[node->depth - 1],
                               (uint32_t)((size_t)node->key - dataset->frames.count));
    } else {
        Frame frame = dataset->frames.items[node->key];
        Function function = function_styled(dataset->functions.items[frame.function],
                                            (NameStyle){.simple = is_short}, &g->scratch);
        frame_append_name(&g->text, function, frame);
        return function.role != ROLE_MARKER;
    }
    return false;
}

/* Returns whether it has its kind's colour. */
static bool draw_node(Graph *g, Svg *svg, const Node *node, double y)
{
    double scale = g->total > 0 ? GRAPH_WIDTH / g->total : 0, width = node->value * scale,
           x = SVG_MARGIN + node->x * scale;
    bool is_code = spell(g, node, false);
    Error failure;
    PatternResult match = patterns_match(g->options.highlight, buffer_as_text(&g->text), &failure);
    size_t room = width > 20 ? (size_t)((width - 5) / CHARACTER_WIDTH) : 0,
           full_size = g->text.size;
    buffer_string(&g->text, ": ");
    profile_append_amount(&g->text, g->picture.profile, g->picture.measure, node->value);
    buffer_printf(&g->text, ", %.2f%%", 100 * width / GRAPH_WIDTH);
    if (match == PATTERN_UNDECIDED) {
        g->has_undecided = true;
        buffer_printf(&g->text, "; %s", failure.message);
    }
    svg_rectangle(svg, (SvgBox){x, y, width > 3 ? width - 0.6 : width, ROW_HEIGHT - 1},
                  match == PATTERN_MATCHES     ? PALETTE_MATCH[2]
                  : match == PATTERN_UNDECIDED ? PALETTE_MATCH[0]
                  : is_code                    ? PALETTE_KINDS[node->kind]
                                               : NEUTRAL,
                  buffer_as_text(&g->text));
    if (room) {
        spell(g, node, full_size > room);
        if (g->text.size > room)
            unicode_shorten(&g->text, room - 1);
        svg_text(svg, x + 3, y + ROW_HEIGHT - 4.5, NULL, NULL, buffer_as_text(&g->text));
    }
    return is_code;
}

/* Returns where the next one goes. */
static int draw_legend_entry(Svg *svg, int x, double top, uint32_t colour, const char *label)
{
    svg_rectangle(svg, (SvgBox){x, top + 10, 10, 10}, colour, text_of(""));
    svg_text(svg, x + 15, top + 19, NULL, SVG_MUTED, text_of(label));
    return x + 100;
}

void flame_svg_write(FILE *out, Picture picture, FlameOptions options)
{
    options.stacks = collapsed_options_settled(options.stacks);
    Graph g = {
        picture, options,
        stack_totals(picture.dataset, picture.profile, picture.measure, options.stacks.roots)};
    stack_totals_coarsen(&g.totals, options.stacks.grain);
    lay_out(&g);
    uint32_t deepest = g.nodes.items[g.nodes.count - 1].depth;
    double bottom = SVG_HEAD + (deepest + 1) * ROW_HEIGHT;
    buffer_printf(&g.text, "%.*s: ", TEXT_ARGS(picture.profile->title));
    profile_append_amount(&g.text, picture.profile, picture.measure, g.total);
    if (options.stacks.grain)
        buffer_printf(&g.text, ", in units of %g", options.stacks.grain);
    Svg *svg = svg_start(out, bottom + SVG_FOOT, false, picture.title, buffer_as_text(&g.text));
    bool is_icicle = options.stacks.reverse != options.is_flipped, has_kind[FRAME_KIND_COUNT] = {0};
    for (const Node *node = g.nodes.items; node < g.nodes.items + g.nodes.count; node++)
        has_kind[node->kind] |=
            draw_node(&g, svg, node,
                      SVG_HEAD + (is_icicle ? node->depth : deepest - node->depth) * ROW_HEIGHT);
    int x = SVG_MARGIN;
    for (int kind = 0; kind < FRAME_KIND_COUNT; kind++)
        if (has_kind[kind])
            x = draw_legend_entry(svg, x, bottom, PALETTE_KINDS[kind], PALETTE_KIND_NAMES[kind]);
    if (g.has_undecided)
        draw_legend_entry(svg, x, bottom, PALETTE_MATCH[0], "--highlight failed on these frames");
    svg_finish(svg);
    stack_totals_release(&g.totals);
    void *const blocks[] = {g.order, g.frame_keys, g.nodes.items, g.text.data, g.scratch.data};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}
