#include "model/labels.h"

#include "base/bits.h"

const FateTraits FIELD_FATES[FIELD_FATE_COUNT] = {
    [FATE_STAND_IN] = {"stand_ins", "Shown as stand-ins"},
    [FATE_PUT_IN] = {"put_in", "Put in on request"},
    [FATE_FOLDED] = {"folded", "With some values folded"},
    [FATE_LEFT_OUT] = {"left_out", "Left out, unless --field names them"}};

const char *const DIMENSION_NAMES[DIMENSION_FIELD] = {[DIMENSION_THREAD] = "thread",
                                                      [DIMENSION_POOL] = "pool",
                                                      [DIMENSION_STATE] = "state",
                                                      [DIMENSION_SOURCE] = "source",
                                                      [DIMENSION_CLASS] = "class"};

DimensionKind dimension_kind_named(Text name)
{
    DimensionKind kind = DIMENSION_THREAD;
    while (kind < DIMENSION_FIELD && !text_is(name, DIMENSION_NAMES[kind]))
        kind++;
    return kind;
}

bool dimension_is_reserved(Text name)
{
    return dimension_kind_named(name) != DIMENSION_FIELD || text_is(name, REQUEST_FIELD) ||
           text_is(name, ACTIVITY_FIELD) || text_is(name, LATENCY_FIELD);
}

void labels_release(Labels *labels)
{
    for (size_t i = 0; i < labels->fields.count; i++)
        free(labels->fields.items[i].values.items);
    free(labels->fields.items);
    free(labels->sets.items);
    free(labels->left_out.items);
    *labels = (Labels){0};
}

const Field *labels_field_named(const Labels *labels, Text name)
{
    for (size_t i = 0; i < labels->fields.count; i++)
        if (text_equal(labels->fields.items[i].name, name))
            return &labels->fields.items[i];
    return NULL;
}

const Label *label_set_find(LabelSet set, uint32_t field)
{
    for (size_t i = 0; i < set.count; i++)
        if (set.items[i].field == field)
            return &set.items[i];
    return NULL;
}

int label_compare(const void *left, const void *right)
{
    const Label *a = left, *b = right;
    return a->field != b->field ? ORDER(a->field, b->field) : ORDER(a->value, b->value);
}

LabelSet label_set_copy(Arena *storage, LabelSet set)
{
    Text bytes = {(const char *)set.items, set.count * sizeof(Label)};
    return (LabelSet){(const void *)arena_copy(storage, bytes).data, set.count};
}

TextList labels_names(const Labels *labels, FieldFate fate)
{
    TextList names = {0};
    for (size_t i = 0; fate == FATE_LEFT_OUT && i < labels->left_out.count; i++)
        VEC_PUSH(&names, labels->left_out.items[i]);
    for (size_t i = 0; i < labels->fields.count; i++) {
        const Field *field = &labels->fields.items[i];
        const bool has_fate[FIELD_FATE_COUNT] = {[FATE_STAND_IN] = field->stand_in,
                                                 [FATE_PUT_IN] = field->is_asked_for,
                                                 [FATE_FOLDED] = field->is_folded};
        if (has_fate[fate])
            VEC_PUSH(&names, field->name);
    }
    return names;
}
