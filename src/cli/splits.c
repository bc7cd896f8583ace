#include "cli/splits.h"

Split split_make(const Dataset *dataset, const FieldOptions *options, bool has_threads,
                 bool has_fields)
{
    VEC(Dimension) list = {0};
    for (size_t i = 0; i < options->by.count; i++)
        VEC_PUSH(&list, dimension_named(dataset, options->by.items[i]));
    if (has_threads)
        VEC_PUSH(&list, dimension_of_threads(dataset));
    for (size_t i = 0; has_fields && i < dataset->labels.fields.count; i++) {
        const Field *field = &dataset->labels.fields.items[i];
        bool is_kept = text_list_has(&options->kept, field->name) || options->keeps_all;
        if (is_kept && !text_list_has(&options->by, field->name))
            VEC_PUSH(&list, dimension_named(dataset, field->name));
    }
    return (Split){list.items, list.count};
}

void split_release(Split split)
{
    for (size_t i = 0; i < split.count; i++)
        dimension_release(&split.items[i]);
    free(split.items);
}
