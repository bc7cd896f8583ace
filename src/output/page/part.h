/* One piece of a page's data, which the viewer can unpack without the others. */
#pragma once

#include "base/buffer.h"
#include "model/measure.h"

typedef struct {
    Buffer base64;     /* of gzip */
    size_t number;     /* its place in the page */
    size_t item_count; /* rows, or nodes of a prefix tree */
    TimeRange time_ms; /* of rows */
    bool is_folded;
} Part;

typedef VEC(Part) Parts;

/* Packs `plain`, and empties it. */
Part part_pack(Buffer *plain);
/* What it adds to the page. */
int64_t part_size(const Part *part);
void parts_release(Parts *parts);
