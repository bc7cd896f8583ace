#include "readers/field_options.h"

bool field_options_need(const FieldOptions *options, Text name)
{
    for (size_t i = 0; i < field_options_needed_count(options); i++)
        if (text_equal(field_options_needed(options, i), name))
            return true;
    return false;
}

bool field_options_name(const FieldOptions *options, Text name)
{
    return text_list_has(&options->kept, name) || field_options_need(options, name);
}

bool where_clause_matches(WhereClause clause, Text name, Text value, bool is_class)
{
    if (clause.value.size != value.size || !text_equal(clause.name, name))
        return false;
    for (size_t i = 0; i < value.size; i++)
        if (value.data[i] != (is_class && clause.value.data[i] == '/' ? '.' : clause.value.data[i]))
            return false;
    return true;
}

bool field_options_want(const FieldOptions *options, Text name, Text value, bool is_class)
{
    for (size_t i = 0; i < options->where.count; i++)
        if (where_clause_matches(options->where.items[i], name, value, is_class))
            return true;
    return false;
}

void field_options_release(FieldOptions *options)
{
    free(options->kept.items);
    free(options->by.items);
    free(options->where.items);
}
