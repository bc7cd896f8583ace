/* A flame graph or a heatmap as SVG, for tickets and slides. The caller checks `out` for errors. */
#pragma once

#include "base/pattern.h"
#include "output/text/collapsed.h"
#include "query/series.h"

typedef struct {
    const Dataset *dataset;
    const Table *profile;
    const Measure *measure;
    Text title;
} Picture;

typedef struct {
    CollapsedOptions stacks;
    bool is_flipped;
    double min_share; /* of the width */
    const PatternList *highlight;
} FlameOptions;

typedef struct {
    bool is_inline; /* for a page: with few cells, and as wide as there is room */
    const Stretch *marks;
    size_t mark_count;
} HeatmapOptions;

void flame_svg_write(FILE *out, Picture picture, FlameOptions options);
void heatmap_svg_write(FILE *out, Picture picture, HeatmapOptions options);
