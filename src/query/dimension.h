/* A dimension gives each row a value: its thread's name, its class, one of its fields. Filters and
 * splits know rows only through these. */
#pragma once

#include "model/dataset.h"

typedef struct {
    Text name; /* borrowed; empty in that of --threads */
    Column column;
    uint32_t *value_of; /* by the id in that column */
    TextList values;    /* in order; NO_VALUE for rows that have none */
    Arena storage;
} Dimension;

/* A field that no row has gives each row NO_VALUE. Only `class` needs a finished dataset. */
Dimension dimension_named(const Dataset *dataset, Text name);

/* `class`, for stacks that are not yet a dataset's. */
typedef Function (*LeafFinder)(const void *context, size_t stack);
Dimension dimension_of_classes(size_t stack_count, LeafFinder leaf_of, const void *context);

/* Each thread apart, as "NAME tid=N". Where inputs are compared ids differ, so names count. */
Dimension dimension_of_threads(const Dataset *dataset);

void dimension_release(Dimension *dimension);

/* Rows without the dimension's column have the id 0. */
static inline uint32_t dimension_value(const Dimension *dimension, const Rows *rows, size_t row)
{
    const int64_t *ids = rows->column[dimension->column];
    return dimension->value_of[ids ? ids[row] : 0];
}

/* Appends "[NAME=VALUE]", or "[VALUE]" if it has no name. */
void dimension_append_frame(Buffer *out, const Dimension *dimension, uint32_t value);

/* The dimensions that rows are grouped by, the outermost first. */
typedef struct {
    Dimension *items;
    size_t count;
} Split;
