/* What --field, --where and --by ask for. The texts borrow from the command line. */
#pragma once

#include "base/text_list.h"

typedef struct {
    Text name, value;
} WhereClause;

typedef struct {
    bool keeps_all;
    TextList kept, by;
    VEC(WhereClause) where;
} FieldOptions;

/* The names of --by, then those of --where. */
static inline size_t field_options_needed_count(const FieldOptions *options)
{
    return options->by.count + options->where.count;
}

static inline Text field_options_needed(const FieldOptions *options, size_t index)
{
    return index < options->by.count ? options->by.items[index]
                                     : options->where.items[index - options->by.count].name;
}

/* Whether --by or --where has this name; whether those or --field have. */
bool field_options_need(const FieldOptions *options, Text name);
bool field_options_name(const FieldOptions *options, Text name);

/* Values of classes have dots, where a clause may have slashes. */
bool where_clause_matches(WhereClause clause, Text name, Text value, bool is_class);
/* Whether any clause does. */
bool field_options_want(const FieldOptions *options, Text name, Text value, bool is_class);

void field_options_release(FieldOptions *options);
