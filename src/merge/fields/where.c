#include "merge/fields/where.h"

#include "base/sort.h"
#include "base/unicode.h"
#include "query/dimension.h"
#include "readers/field_rules.h"

#include <ctype.h>

enum { LISTED_VALUE_LIMIT = 8, LISTED_VALUE_BYTES = 120 };

typedef struct {
    Dimension dimension;
    bool *keeps; /* by value */
} Criterion;

struct Where {
    VEC(Criterion) criteria;
};

static Function stored_leaf(const void *context, size_t id)
{
    const Import *import = context;
    Stack stack = stack_table_get(import->dataset->stack_table, (StackId)id);
    FrameId leaf = stack.depth ? stack.frames[stack.depth - 1] : import->no_frames;
    return symbols_function(import->symbols, symbols_frame(import->symbols, leaf).function);
}

static Criterion *criterion_for(Where *where, const Import *import, Text name)
{
    for (size_t i = 0; i < where->criteria.count; i++)
        if (text_equal(where->criteria.items[i].dimension.name, name))
            return &where->criteria.items[i];
    Dimension dimension =
        dimension_kind_named(name) == DIMENSION_CLASS
            ? dimension_of_classes(stack_table_id_limit(import->dataset->stack_table), stored_leaf,
                                   import)
            : dimension_named(import->dataset, name);
    VEC_PUSH(&where->criteria, (Criterion){dimension, NEW_ARRAY(bool, dimension.values.count)});
    return &where->criteria.items[where->criteria.count - 1];
}

/* Returns whether the dimension has the clause's value. */
static bool admit(Criterion *criterion, WhereClause clause, const Labels *labels)
{
    const Dimension *dimension = &criterion->dimension;
    const Field *field = labels_field_named(labels, clause.name);
    bool is_class = field ? field->holds_classes : dimension->column == COLUMN_STACK;
    bool has_any = false;
    for (size_t v = 0; v < dimension->values.count; v++)
        if (where_clause_matches(clause, clause.name, dimension->values.items[v], is_class))
            has_any = criterion->keeps[v] = true;
    return has_any;
}

static bool keeps_any(const Criterion *criterion)
{
    return memchr(criterion->keeps, true, criterion->dimension.values.count);
}

/* The key is minus the count, and the index a value. */
static SortItem *values_by_count(const Import *import, const Dimension *dimension)
{
    SortItem *counts = NEW_ARRAY(SortItem, dimension->values.count);
    Rows rows = {0};
    for (size_t c = 0; c < import->chunks.count; c++) {
        FOR_EACH_PIECE (piece, import->chunks.items[c]) {
            if (!piece->table || !kind_is_profile(piece->table->kind) ||
                !piece_has_dimension(piece, dimension->name))
                continue;
            decoded_rows(import->chunks.items[c], piece, &rows);
            for (size_t i = 0; i < rows.count; i++) {
                uint32_t value = dimension_value(dimension, &rows, i);
                counts[value] = (SortItem){counts[value].key - rows.column[COLUMN_COUNT][i], value};
            }
        }
    }
    rows_release(&rows);
    sort_by_key(counts, NULL, dimension->values.count);
    return counts;
}

static void append_commonest(Buffer *out, const Import *import, const Dimension *dimension)
{
    SortItem *counts = values_by_count(import, dimension);
    for (size_t i = 0; i < LESSER(dimension->values.count, LISTED_VALUE_LIMIT) && counts[i].key;
         i++) {
        buffer_string(out, i ? ", '" : "; the commonest are '");
        size_t start = out->size;
        buffer_text(out, dimension->values.items[counts[i].index]);
        unicode_shorten(out, start + LISTED_VALUE_BYTES);
        buffer_byte(out, '\'');
    }
    free(counts);
}

static bool looks_like_stand_in(Text value)
{
    size_t space = text_find(value, " ");
    return space + 1 < value.size && isdigit((unsigned char)value.data[space + 1]) &&
           stand_in_named(text_slice(value, 0, space));
}

/* Without `lists_values` the text may go into the output, which must hold no value that the filter
 * dropped. */
static void explain_miss(Error *err, const Import *import, const Dimension *dimension,
                         WhereClause clause, bool lists_values)
{
    const Field *field = labels_field_named(&import->dataset->labels, clause.name);
    Buffer text = {0};
    buffer_printf(&text, "--where: nothing has the %.*s '%.*s'", TEXT_ARGS(clause.name),
                  TEXT_ARGS(clause.value));
    if (field && looks_like_stand_in(clause.value))
        buffer_string(&text, " (a stand-in's number changes with the filters, so give the real "
                             "value)");
    if (lists_values && !(field && field->is_folded))
        append_commonest(&text, import, dimension);
    error_set(err, "%s", buffer_as_string(&text));
    free(text.data);
}

Where *where_new(Import *import, Error *err)
{
    const FieldOptions *options = &import->options->fields;
    const WhereClause *clauses = options->where.items;
    Where *where = NEW(Where);
    bool *is_met = NEW_ARRAY(bool, options->where.count);
    for (size_t i = 0; i < options->where.count; i++)
        is_met[i] = admit(criterion_for(where, import, clauses[i].name), clauses[i],
                          &import->dataset->labels);
    for (size_t i = 0; where && i < options->where.count; i++) {
        const Criterion *criterion = criterion_for(where, import, clauses[i].name);
        if (!keeps_any(criterion)) {
            explain_miss(err, import, &criterion->dimension, clauses[i], true);
            where_free(where);
            where = NULL;
        } else if (!is_met[i]) {
            Error what;
            explain_miss(&what, import, &criterion->dimension, clauses[i], false);
            notes_add(&import->dataset->notes, NOTE_REMARK, "", (int64_t)i, "%s", what.message);
        }
    }
    free(is_met);
    return where;
}

void where_free(Where *where)
{
    if (!where)
        return;
    for (size_t i = 0; i < where->criteria.count; i++) {
        dimension_release(&where->criteria.items[i].dimension);
        free(where->criteria.items[i].keeps);
    }
    free(where->criteria.items);
    free(where);
}

void where_apply(const Where *where, Rows *rows)
{
    for (size_t c = 0; c < where->criteria.count; c++) {
        const Criterion *criterion = &where->criteria.items[c];
        for (size_t i = 0; i < rows->count; i++)
            rows->column[COLUMN_COUNT][i] *=
                criterion->keeps[dimension_value(&criterion->dimension, rows, i)];
    }
}
