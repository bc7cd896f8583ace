#include "query/dimension.h"

#include "base/interner.h"
#include "model/names.h"

/* Appends the value of the rows that have this id, or returns false. */
typedef bool (*Speller)(Buffer *out, const void *context, size_t id);

static Dimension make(Text name, Column column, size_t id_count, Speller spell, const void *context)
{
    Dimension dimension = {name, column, NEW_ARRAY(uint32_t, id_count)};
    Interner *texts = interner_new();
    Buffer text = {0};
    for (size_t id = 0; id < id_count; id++, text.size = 0) {
        if (!spell(&text, context, id))
            buffer_string(&text, NO_VALUE);
        dimension.value_of[id] = interner_add(texts, text.data, text.size);
    }
    uint32_t *ranks = interner_ranks(texts);
    dimension.values = interner_sorted(texts, ranks, &dimension.storage);
    for (size_t id = 0; id < id_count; id++)
        dimension.value_of[id] = ranks[dimension.value_of[id]];
    free(ranks);
    free(text.data);
    interner_free(texts);
    return dimension;
}

static bool spell_thread(Buffer *out, const void *context, size_t id)
{
    const Dataset *dataset = context;
    buffer_text(out, dataset->threads.items[id].name);
    return out->size;
}

static bool spell_pool(Buffer *out, const void *context, size_t id)
{
    const Dataset *dataset = context;
    buffer_text(out, dataset->pools.items[dataset->threads.items[id].pool]);
    return true;
}

static bool spell_source(Buffer *out, const void *context, size_t id)
{
    const Dataset *dataset = context;
    buffer_text(out, dataset->sources.items[dataset->threads.items[id].source].name);
    return true;
}

static bool spell_state(Buffer *out, const void *context, size_t id)
{
    buffer_string(out, id == STATE_NONE ? "" : THREAD_STATE_NAMES[id]);
    return id != STATE_NONE;
}

typedef struct {
    const Labels *labels;
    const Field *field; /* may be NULL */
} FieldContext;

static bool spell_field(Buffer *out, const void *context, size_t id)
{
    const FieldContext *own = context;
    const Label *label = own->field
                             ? label_set_find(own->labels->sets.items[id],
                                              (uint32_t)(own->field - own->labels->fields.items))
                             : NULL;
    if (label)
        buffer_text(out, own->field->values.items[label->value]);
    return label;
}

typedef struct {
    LeafFinder leaf_of;
    const void *context;
} ClassContext;

static bool spell_class(Buffer *out, const void *context, size_t id)
{
    const ClassContext *own = context;
    Function leaf = own->leaf_of(own->context, id);
    if (leaf.role == ROLE_CLASS)
        class_append_name(out, leaf);
    return leaf.role == ROLE_CLASS;
}

Dimension dimension_of_classes(size_t stack_count, LeafFinder leaf_of, const void *context)
{
    return make(text_of(DIMENSION_NAMES[DIMENSION_CLASS]), COLUMN_STACK, stack_count, spell_class,
                &(ClassContext){leaf_of, context});
}

static Function final_leaf(const void *context, size_t id)
{
    const Dataset *dataset = context;
    Stack stack = dataset->stacks.items[id];
    return dataset->functions.items[dataset->frames.items[stack.frames[stack.depth - 1]].function];
}

Dimension dimension_named(const Dataset *dataset, Text name)
{
    const Labels *labels = &dataset->labels;
    switch (dimension_kind_named(name)) {
    case DIMENSION_THREAD:
        return make(name, COLUMN_THREAD, dataset->threads.count, spell_thread, dataset);
    case DIMENSION_POOL:
        return make(name, COLUMN_THREAD, dataset->threads.count, spell_pool, dataset);
    case DIMENSION_SOURCE:
        return make(name, COLUMN_THREAD, dataset->threads.count, spell_source, dataset);
    case DIMENSION_STATE:
        return make(name, COLUMN_STATE, STATE_COUNT, spell_state, NULL);
    case DIMENSION_CLASS:
        return dimension_of_classes(dataset->stacks.count, final_leaf, dataset);
    default:
        return make(name, COLUMN_LABELS, GREATER(labels->sets.count, 1), spell_field,
                    &(FieldContext){labels, labels_field_named(labels, name)});
    }
}

static bool spell_bare_name(Buffer *out, const void *context, size_t id)
{
    spell_thread(out, context, id);
    return true;
}

Dimension dimension_of_threads(const Dataset *dataset)
{
    size_t count = dataset->threads.count;
    if (dataset->compares)
        return make(text_of(""), COLUMN_THREAD, count, spell_bare_name, dataset);
    Dimension dimension = {text_of(""), COLUMN_THREAD, NEW_ARRAY(uint32_t, count)};
    Buffer label = {0};
    for (uint32_t id = 0; id < count; id++, label.size = 0) {
        thread_append_label(&label, &dataset->threads.items[id]);
        Text inside_brackets = text_slice(buffer_as_text(&label), 1, label.size - 1);
        VEC_PUSH(&dimension.values, arena_copy(&dimension.storage, inside_brackets));
        dimension.value_of[id] = id;
    }
    free(label.data);
    return dimension;
}

void dimension_release(Dimension *dimension)
{
    free(dimension->value_of);
    free(dimension->values.items);
    arena_release(&dimension->storage);
}

void dimension_append_frame(Buffer *out, const Dimension *dimension, uint32_t value)
{
    buffer_byte(out, '[');
    buffer_text(out, dimension->name);
    buffer_string(out, dimension->name.size ? "=" : "");
    buffer_text(out, dimension->values.items[value]);
    buffer_byte(out, ']');
}
