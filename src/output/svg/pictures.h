/* A flame graph or a heatmap as SVG, for tickets and slides. The caller checks `out` for errors. */
#pragma once

#include "base/pattern.h"
#include "output/text/collapsed.h"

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

void flame_svg_write(FILE *out, Picture picture, FlameOptions options);
void heatmap_svg_write(FILE *out, Picture picture);
