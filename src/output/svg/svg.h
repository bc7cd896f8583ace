/* What the two pictures share: a document with a title, and rectangles and text in it. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

enum { SVG_WIDTH = 1200, SVG_MARGIN = 10, SVG_HEAD = 52, SVG_FOOT = 30 };
#define SVG_MUTED "#626975"

typedef struct Svg Svg;

/* The caller checks `out` for errors after svg_finish(). */
Svg *svg_start(FILE *out, double height, bool is_inline, Text title, Text subtitle);
void svg_finish(Svg *svg);

typedef struct {
    double x, y, width, height;
} SvgBox;

/* `fill` is 0xRRGGBB. An empty tooltip is left out. */
void svg_rectangle(Svg *svg, SvgBox box, uint32_t fill, Text tooltip);
/* `anchor` and `fill` may be NULL. */
void svg_text(Svg *svg, double x, double y, const char *anchor, const char *fill, Text text);
