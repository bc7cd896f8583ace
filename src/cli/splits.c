#include "cli/splits.h"

static bool is_listed(const Field *field, const Options *options)
{
    const FieldOptions *fields = &options->import.fields;
    if (!format_is(options->format, FOR_PROTOBUF | FOR_REPORTS) ||
        text_list_has(&fields->by, field->name) || text_is(field->name, LATENCY_FIELD))
        return false;
    return format_is(options->format, FOR_PROTOBUF) || fields->keeps_all ||
           text_list_has(&fields->kept, field->name) ||
           (field->stand_in && options->format == FORMAT_JSON);
}

Split split_make(const Dataset *dataset, const Options *options)
{
    if (format_is(options->format, FOR_HEATMAPS))
        return (Split){0};
    VEC(Dimension) list = {0};
    const TextList *by = &options->import.fields.by;
    bool is_otlp = options->format == FORMAT_OTLP;
    for (size_t i = 0; i < by->count; i++)
        if (!is_otlp || dimension_kind_named(by->items[i]) == DIMENSION_FIELD ||
            dimension_kind_named(by->items[i]) == DIMENSION_CLASS)
            VEC_PUSH(&list, dimension_named(dataset, by->items[i]));
    if ((options->threads && !is_otlp) || format_is(options->format, FOR_PPROF))
        VEC_PUSH(&list, dimension_of_threads(dataset));
    if (format_is(options->format, FOR_PROTOBUF) &&
        dataset->profiles.items->columns & COLUMN_BIT(COLUMN_STATE))
        VEC_PUSH(&list, dimension_named(dataset, text_of("state")));
    for (size_t i = 0; i < dataset->labels.fields.count; i++)
        if (is_listed(&dataset->labels.fields.items[i], options))
            VEC_PUSH(&list, dimension_named(dataset, dataset->labels.fields.items[i].name));
    return (Split){list.items, list.count};
}

void split_release(Split split)
{
    for (size_t i = 0; i < split.count; i++)
        dimension_release(&split.items[i]);
    free(split.items);
}
