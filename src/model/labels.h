/* The values that an event's fields had. A row names one set of them, so any number of fields takes
 * one column, and a filter or a split looks at each set once. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

#include <stdint.h>

typedef struct {
    Text name;
    VEC(Text) values;
} Field;

typedef struct {
    uint32_t field, value; /* indexes */
} Label;

/* In order of field, with at most one value for each. */
typedef struct {
    const Label *items;
    size_t count;
} LabelSet;

/* Numbered by content, like all else in a dataset. */
typedef struct {
    VEC(Field) fields;
    VEC(LabelSet) sets; /* by the value in COLUMN_LABELS; the first, if there is any, is empty */
} Labels;
