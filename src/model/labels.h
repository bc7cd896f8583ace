/* The values that an event's fields had. A row names one set of them, so any number of fields takes
 * one column, and a filter or a split looks at each set once. */
#pragma once

#include "base/arena.h"
#include "base/text_list.h"

#include <stdint.h>

typedef struct {
    Text name;
    TextList values;
    const char *stand_in; /* the noun of its values, such as "peer", if they are stand-ins */
    bool is_asked_for;    /* it holds the application's data, because an option named it */
    bool holds_classes;
    bool is_folded; /* FOLDED_VALUE stands for several of its values */
} Field;

#define FOLDED_VALUE "(other values)"
#define NO_VALUE "(none)" /* how a row without the field shows */

/* Fields that the converter works out. A recorded one of such a name gets a prefix. */
#define REQUEST_FIELD "request"
#define ACTIVITY_FIELD "activity"
#define LATENCY_FIELD "(latency)" /* a request's class, in decimal; no output lists it */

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
    TextList left_out;  /* names of the fields that some row's event had, and the row has not */
} Labels;

/* Texts and the sets' items belong to whoever made the labels. */
void labels_release(Labels *labels);

/* NULL when there is none. */
const Field *labels_field_named(const Labels *labels, Text name);
const Label *label_set_find(LabelSet set, uint32_t field);

/* By field, then by value. For qsort. */
int label_compare(const void *left, const void *right);
LabelSet label_set_copy(Arena *storage, LabelSet set);

/* What outputs tell of the fields, by name alone. */
typedef enum { FATE_STAND_IN, FATE_PUT_IN, FATE_FOLDED, FATE_LEFT_OUT, FIELD_FATE_COUNT } FieldFate;

typedef struct {
    const char *key, *title;
} FateTraits;

extern const FateTraits FIELD_FATES[FIELD_FATE_COUNT];

/* Free `items`. */
TextList labels_names(const Labels *labels, FieldFate fate);

/* What rows can be told apart by, besides their fields. */
typedef enum {
    DIMENSION_THREAD,
    DIMENSION_POOL,
    DIMENSION_STATE,
    DIMENSION_SOURCE,
    DIMENSION_CLASS,
    DIMENSION_FIELD,
} DimensionKind;

extern const char *const DIMENSION_NAMES[DIMENSION_FIELD];

/* DIMENSION_FIELD for any name but those. */
DimensionKind dimension_kind_named(Text name);

/* Whether a recorded field cannot have this name. */
bool dimension_is_reserved(Text name);
