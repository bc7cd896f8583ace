#include "model/label_store.h"

#include "base/interner.h"

#include <pthread.h>
#include <stdatomic.h>

enum { FOLDED_ID = 0 };

struct StoredField {
    Field traits;
    uint32_t id;
    Interner *values;
    atomic_bool is_full;
};

struct LabelStore {
    pthread_mutex_t lock; /* for `names` and `fields`, which have the same ids */
    Interner *names;
    VEC(StoredField *) fields;
    Interner *sets, *kept;
};

LabelStore *label_store_new(void)
{
    LabelStore *store = NEW(LabelStore);
    *store = (LabelStore){.names = interner_new(), .sets = interner_new(), .kept = interner_new()};
    pthread_mutex_init(&store->lock, NULL);
    interner_add(store->sets, "", 0);
    return store;
}

void label_store_free(LabelStore *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < store->fields.count; i++) {
        interner_free(store->fields.items[i]->values);
        free(store->fields.items[i]);
    }
    free((void *)store->fields.items);
    interner_free(store->names);
    interner_free(store->sets);
    interner_free(store->kept);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

StoredField *label_store_field(LabelStore *store, Field description)
{
    pthread_mutex_lock(&store->lock);
    uint32_t id = interner_add(store->names, description.name.data, description.name.size);
    if (id == store->fields.count) {
        StoredField *added = NEW(StoredField);
        *added = (StoredField){{.name = interner_get(store->names, id)}, id, interner_new()};
        interner_add(added->values, FOLDED_VALUE, strlen(FOLDED_VALUE));
        VEC_PUSH(&store->fields, added);
    }
    StoredField *field = store->fields.items[id];
    field->traits.stand_in = description.stand_in ? description.stand_in : field->traits.stand_in;
    field->traits.is_asked_for |= description.is_asked_for;
    field->traits.holds_classes |= description.holds_classes;
    pthread_mutex_unlock(&store->lock);
    return field;
}

Label label_store_value(StoredField *field, Text value, bool essential)
{
    if (field->is_full && !essential)
        return (Label){field->id, FOLDED_ID};
    uint32_t id = interner_add(field->values, value.data, value.size);
    if (id > STORED_VALUE_LIMIT)
        field->is_full = true;
    return (Label){field->id, id};
}

uint32_t label_store_set(LabelStore *store, Label *labels, size_t count)
{
    if (!count)
        return 0;
    qsort(labels, count, sizeof *labels, label_compare);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (labels[i].field != labels[kept - 1].field)
            labels[kept++] = labels[i];
    return interner_add(store->sets, labels, kept * sizeof *labels);
}

static LabelSet set_at(const LabelStore *store, uint32_t id)
{
    Text bytes = interner_get(store->sets, id);
    return (LabelSet){(const void *)bytes.data, bytes.size / sizeof(Label)};
}

uint32_t label_store_union(LabelStore *store, uint32_t own, uint32_t other)
{
    LabelSet first = set_at(store, own), second = set_at(store, other);
    VEC(Label) both = {0};
    for (size_t i = 0; i < first.count; i++)
        VEC_PUSH(&both, first.items[i]);
    for (size_t i = 0; i < second.count; i++)
        if (!label_set_find(first, second.items[i].field))
            VEC_PUSH(&both, second.items[i]);
    uint32_t id = label_store_set(store, both.items, both.count);
    free(both.items);
    return id;
}

Text label_store_text(const LabelStore *store, uint32_t set, const StoredField *field)
{
    const Label *label = label_set_find(set_at(store, set), field->id);
    return label ? interner_get(field->values, label->value) : text_of("");
}

Text label_store_keep(LabelStore *store, Text text)
{
    return interner_get(store->kept, interner_add(store->kept, text.data, text.size));
}

Labels label_store_contents(const LabelStore *store)
{
    Labels labels = {0};
    for (size_t i = 0; i < store->fields.count; i++) {
        const StoredField *stored = store->fields.items[i];
        Field field = stored->traits;
        field.is_folded = stored->is_full;
        for (uint32_t id = 0; id < interner_count(stored->values); id++)
            VEC_PUSH(&field.values, interner_get(stored->values, id));
        VEC_PUSH(&labels.fields, field);
    }
    for (uint32_t id = 0; id < interner_count(store->sets); id++)
        VEC_PUSH(&labels.sets, set_at(store, id));
    return labels;
}
