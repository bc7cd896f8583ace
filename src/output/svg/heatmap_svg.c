#include "output/svg/pictures.h"

#include "base/sort.h"
#include "model/units.h"
#include "output/svg/svg.h"
#include "palette.h"
#include <assert.h>

enum {
    LEFT = 70,
    PLOT_WIDTH = SVG_WIDTH - LEFT - SVG_MARGIN,
    IDLE = 0xf4f5f7,
    MARK = 0x1659d4,
    TICK_PIXELS = 110
};

typedef struct {
    int64_t most_columns, most_rows, columns_per_row;
    double height;
} Size;

static const Size FULL = {200, 60, 6, 300}, INLINE = {72, 4, 18, 80};

/* Time runs down each column, then across. Only columns with recorded time are there, and one
 * empty one for each gap. */
typedef struct {
    Picture picture;
    Size size;
    TimeRanges recorded;
    int64_t period_ms, cell_ms, rows;
    VEC(int64_t) columns; /* their starts */
    double *values;
    bool *is_recorded;
} Heatmap;

static bool list_columns(Heatmap *h)
{
    h->columns.count = 0;
    for (size_t i = 0; i < h->recorded.count && h->columns.count <= (size_t)h->size.most_columns;
         i++) {
        int64_t from = h->recorded.items[i].from, to = h->recorded.items[i].to;
        int64_t first = from / h->period_ms * h->period_ms,
                next = h->columns.count ? h->columns.items[h->columns.count - 1] + h->period_ms
                                        : first;
        if (next < first)
            VEC_PUSH(&h->columns, next);
        for (next = GREATER(next, first);
             next < to && h->columns.count <= (size_t)h->size.most_columns; next += h->period_ms)
            VEC_PUSH(&h->columns, next);
    }
    return h->columns.count <=
           (size_t)LESSER(h->size.most_columns, h->size.columns_per_row * h->rows);
}

static void choose_columns(Heatmap *h)
{
    static const int64_t round_ms[] = {100,   200,   500,    1000,   2000,   5000,    10000,
                                       30000, 60000, 120000, 300000, 600000, 1800000, 3600000};
    const Dataset *dataset = h->picture.dataset;
    for (size_t s = 0; s < dataset->sources.count; s++) {
        const TimeRanges *own = &h->picture.profile->recorded_ms.items[s];
        for (size_t i = 0; i < own->count; i++)
            VEC_PUSH(&h->recorded, own->items[i]);
    }
    if (!h->recorded.count)
        VEC_PUSH(&h->recorded, dataset->axis_ms);
    ranges_unite(&h->recorded, 0);
    for (size_t i = 0; !i || !list_columns(h); i++) {
        int64_t wanted = i < LENGTH(round_ms) ? round_ms[i] : 2 * h->period_ms;
        int64_t buckets = ceiling_divide(wanted, dataset->resolution_ms);
        for (h->rows = LESSER(buckets, h->size.most_rows);
             buckets % h->rows && h->rows > h->size.most_rows / 2;)
            h->rows--;
        h->cell_ms = ceiling_divide(buckets, h->rows) * dataset->resolution_ms;
        h->period_ms = h->cell_ms * h->rows;
    }
}

static size_t cell_at(const Heatmap *h, int64_t time)
{
    size_t at;
    BISECT(at, h->columns.count - 1, h->columns.items[at + 1] <= time);
    return at * (size_t)h->rows +
           (size_t)CLAMP((time - h->columns.items[at]) / h->cell_ms, 0, h->rows - 1);
}

static TimeRange range_of(const Heatmap *h, size_t cell)
{
    int64_t from =
        h->columns.items[cell / (size_t)h->rows] + (int64_t)(cell % (size_t)h->rows) * h->cell_ms;
    return (TimeRange){from, from + h->cell_ms};
}

static void add_up(Heatmap *h)
{
    const Picture *p = &h->picture;
    h->values = NEW_ARRAY(double, h->columns.count *(size_t)h->rows);
    h->is_recorded = NEW_ARRAY(bool, h->columns.count *(size_t)h->rows);
    for (size_t i = 0; i < h->recorded.count; i++)
        for (size_t cell = cell_at(h, h->recorded.items[i].from),
                    last = cell_at(h, h->recorded.items[i].to - 1);
             cell <= last; cell++)
            h->is_recorded[cell] = true;
    Rows rows = {0}, scratch = {0};
    for (size_t s = 0; s < p->profile->segments.count; s++, rows.count = 0) {
        segment_unpack_columns(p->profile->segments.items[s], &rows, measure_columns(p->measure));
        const int64_t *values =
            dataset_values(p->dataset, p->measure, p->profile->segments.items[s], &scratch);
        for (size_t i = 0; i < rows.count; i++) {
            int64_t start = rows.column[COLUMN_START][i],
                    span = p->measure->spread ? rows.column[COLUMN_SPAN][i] : 0;
            size_t first = cell_at(h, start), last = span ? cell_at(h, start + span) : first;
            for (size_t cell = first; cell <= last; cell++) {
                TimeRange range = range_overlap(range_of(h, cell), p->dataset->range_ms);
                h->values[cell] +=
                    (double)(first == last         ? values[i]
                             : range_length(range) ? measure_value(p->measure, &rows, i, range)
                                                   : 0);
            }
        }
    }
    rows_release(&rows);
    rows_release(&scratch);
}

/* The 99th percentile, so that an outlier washes nothing out. */
static double colour_ceiling(const double *values, size_t count, double *total)
{
    VEC(SortItem) sorted = {0};
    for (size_t i = 0; i < count; *total += values[i++])
        if (values[i] > 0)
            VEC_PUSH(&sorted, (SortItem){(int64_t)LESSER(values[i], 9e18), i});
    sort_by_key(sorted.items, NULL, sorted.count);
    int64_t ceiling = sorted.count ? sorted.items[(sorted.count - 1) * 99 / 100].key : 1;
    free(sorted.items);
    return (double)ceiling;
}

static uint32_t heat_colour(double share)
{
    const size_t last = LENGTH(PALETTE_HEAT) - 1;
    double place = (0.08 + 0.92 * LESSER(share, 1)) * (double)last;
    size_t stop = LESSER((size_t)place, last - 1);
    uint32_t colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double low = PALETTE_HEAT[stop] >> shift & 0xff,
               high = PALETTE_HEAT[stop + 1] >> shift & 0xff;
        colour |= (uint32_t)(low + (high - low) * (place - (double)stop)) << shift;
    }
    return colour;
}

static void draw_axes(const Heatmap *h, Svg *svg, Buffer *text)
{
    const double bottom = SVG_HEAD + h->size.height,
                 width = (double)PLOT_WIDTH / (double)h->columns.count;
    size_t every = ((size_t)(TICK_PIXELS / width) / 10 + 1) * 10;
    for (size_t column = 0; column < h->columns.count; column++, text->size = 0) {
        int64_t time = h->columns.items[column];
        if (time / h->period_ms % (int64_t)every || (double)column * width > PLOT_WIDTH - 30)
            continue;
        units_append_time(text, time, h->period_ms >= 600000 ? "%m-%d %H:%M" : "%H:%M:%S");
        svg_rectangle(svg, (SvgBox){LEFT + (double)column * width, bottom, 1, 4}, 0x626975,
                      text_of(""));
        svg_text(svg, LEFT + (double)column * width, bottom + 16, "middle", SVG_MUTED,
                 buffer_as_text(text));
    }
    int parts = (int)LESSER(h->size.most_rows, 5);
    for (int part = 0; part < parts; part++, text->size = 0) {
        buffer_byte(text, '+');
        units_append(text, (double)h->period_ms * part / parts * MS_NS,
                     part ? UNIT_NS : UNIT_COUNT);
        svg_text(svg, LEFT - 6, SVG_HEAD + part * h->size.height / parts + 4, "end", SVG_MUTED,
                 buffer_as_text(text));
    }
}

static void draw_legend(const Heatmap *h, Svg *svg, double ceiling, Buffer *text)
{
    enum { STEPS = 20, STEP_WIDTH = 5 };
    const double top = SVG_HEAD + h->size.height + 30;
    for (int step = 0; step < STEPS; step++)
        svg_rectangle(svg, (SvgBox){LEFT + step * STEP_WIDTH, top, STEP_WIDTH, 10},
                      heat_colour(step / (STEPS - 1.0)), text_of(""));
    buffer_string(text, "0 to ");
    units_append_amount(text, ceiling, h->picture.measure);
    buffer_string(text, " or more in a cell of ");
    units_append(text, (double)h->cell_ms * MS_NS, UNIT_NS);
    buffer_string(text, "; white was not recorded");
    svg_text(svg, LEFT + STEPS * STEP_WIDTH + 8, top + 9, NULL, SVG_MUTED, buffer_as_text(text));
}

static void draw_marks(const Heatmap *h, Svg *svg, HeatmapOptions options)
{
    enum { THICKNESS = 5 };
    double width = (double)PLOT_WIDTH / (double)h->columns.count;
    bool *is_marked = NEW_ARRAY(bool, h->columns.count);
    for (size_t i = 0; i < options.mark_count; i++)
        for (size_t cell = cell_at(h, options.marks[i].ms.from);
             cell <= cell_at(h, options.marks[i].ms.to - 1); cell++)
            is_marked[cell / (size_t)h->rows] = true;
    for (size_t first = 0, end = 0; first < h->columns.count; first = ++end) {
        while (end < h->columns.count && is_marked[end])
            end++;
        if (end > first)
            svg_rectangle(svg,
                          (SvgBox){LEFT + (double)first * width, SVG_HEAD - THICKNESS - 1,
                                   (double)(end - first) * width, THICKNESS},
                          MARK, text_of("The first finding"));
    }
    free(is_marked);
}

void heatmap_svg_write(FILE *out, Picture picture, HeatmapOptions options)
{
    Heatmap h = {picture, options.is_inline ? INLINE : FULL};
    choose_columns(&h);
    assert(h.columns.items);
    add_up(&h);
    size_t rows = (size_t)h.rows, count = h.columns.count * rows;
    double total = 0, ceiling = colour_ceiling(h.values, count, &total);
    Buffer text = {0};
    buffer_printf(&text, "%.*s: ", TEXT_ARGS(picture.profile->title));
    profile_append_amount(&text, picture.profile, picture.measure, total);
    units_append_time(&text, picture.dataset->axis_ms.from, ", from %Y-%m-%d %H:%M:%S %Z");
    Svg *svg = svg_start(out, SVG_HEAD + h.size.height + 20 + SVG_FOOT, options.is_inline,
                         picture.title, buffer_as_text(&text));
    double width = (double)PLOT_WIDTH / (double)h.columns.count,
           height = h.size.height / (double)rows;
    for (size_t cell = 0; cell < count; cell++) {
        size_t column = cell / rows;
        /* Cells overlap a little, or seams would show between them. */
        SvgBox box = {LEFT + (double)column * width, SVG_HEAD + (double)(cell % rows) * height,
                      width + 0.5, height + 0.5};
        if (h.values[cell] > 0 || h.is_recorded[cell])
            svg_rectangle(svg, box,
                          h.values[cell] > 0 ? heat_colour(h.values[cell] / ceiling) : IDLE,
                          text_of(""));
    }
    text.size = 0;
    draw_marks(&h, svg, options);
    draw_axes(&h, svg, &text);
    draw_legend(&h, svg, ceiling, &text);
    svg_finish(svg);
    void *const blocks[] = {h.recorded.items, h.columns.items, h.values, h.is_recorded, text.data};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}
