#include "output/text/context_json.h"

#include "output/descriptions.h"
#include "query/column_totals.h"

static json_t *json_of_column(Column column, ColumnTotal total)
{
    const ColumnTraits *traits = &COLUMN_TRAITS[column];
    if (traits->type == VALUE_LOAD)
        return json_pack(
            "{s:s,s:f,s:f,s:f}", "unit", "share", "least", (double)total.least / FULL_CPU_LOAD,
            "mean", column_mean(total) / FULL_CPU_LOAD, "most", (double)total.most / FULL_CPU_LOAD);
    const char *unit = UNIT_NAMES[traits->type == VALUE_NS      ? UNIT_NS
                                  : traits->type == VALUE_BYTES ? UNIT_BYTES
                                                                : UNIT_COUNT];
    if (traits->is_amount)
        return json_pack("{s:s,s:I,s:I}", "unit", unit, "total", (json_int_t)total.total, "most",
                         (json_int_t)total.most);
    return json_pack("{s:s,s:I,s:I}", "unit", unit, "least", (json_int_t)total.least, "most",
                     (json_int_t)total.most);
}

static json_t *json_of_totals(const Table *table, const ColumnTotals *totals)
{
    json_t *columns = json_object();
    FOR_EACH_COLUMN (c, table_figure_columns(table) & ~COLUMN_BIT(COLUMN_COUNT))
        if (totals->of[c].rows || COLUMN_TRAITS[c].is_amount)
            json_object_set_new(columns, COLUMN_TRAITS[c].name,
                                json_of_column((Column)c, totals->of[c]));
    return json_pack("{s:I,s:o}", "rows", (json_int_t)totals->of[COLUMN_COUNT].total, "columns",
                     columns);
}

/* Leaves out a dimension that no row has a value of. */
static void describe_by(json_t *by, const Dataset *dataset, const Table *table, Text name)
{
    Dimension dimension = dimension_named(dataset, name);
    ColumnTotals *totals = column_totals_by(dataset, table, EVERY_SOURCE, &dimension);
    json_t *values = json_array();
    bool has_any = false;
    for (size_t v = 0; v < dimension.values.count; v++) {
        if (!totals[v].of[COLUMN_COUNT].rows && !totals[v].of[COLUMN_DURATION].rows)
            continue;
        has_any |= !text_is(dimension.values.items[v], NO_VALUE);
        json_t *value = json_of_totals(table, &totals[v]);
        json_object_set_new(value, "value", json_of_text(dimension.values.items[v]));
        json_array_append_new(values, value);
    }
    json_t *key = json_of_text(name);
    if (has_any)
        json_object_set(by, json_string_value(key), values);
    json_decref(key);
    json_decref(values);
    free(totals);
    dimension_release(&dimension);
}

static json_t *json_of_dimensions(const Dataset *dataset, const Table *table)
{
    json_t *by = json_object();
    if (kind_has_stacks(table->kind) || table->columns & COLUMN_BIT(COLUMN_THREAD_LOAD))
        describe_by(by, dataset, table, text_of(DIMENSION_NAMES[DIMENSION_POOL]));
    if (table->columns & COLUMN_BIT(COLUMN_STATE))
        describe_by(by, dataset, table, text_of(DIMENSION_NAMES[DIMENSION_STATE]));
    for (size_t f = 0;
         table->columns & COLUMN_BIT(COLUMN_LABELS) && f < dataset->labels.fields.count; f++)
        describe_by(by, dataset, table, dataset->labels.fields.items[f].name);
    return by;
}

static json_t *json_of_table(const Dataset *dataset, const Table *table)
{
    ColumnTotals totals = column_totals(dataset, table, EVERY_SOURCE);
    json_t *object = json_of_totals(table, &totals);
    json_object_set_new(object, "remark", json_of_text(table->remark));
    json_object_set_new(object, "by", json_of_dimensions(dataset, table));
    describe_lower_bound(object, table);
    return object;
}

json_t *json_of_context(const Dataset *dataset)
{
    json_t *context = json_object();
    for (size_t i = 0; i < dataset_table_count(dataset); i++) {
        const Table *table = dataset_table(dataset, i);
        if ((kind_is_context(table->kind) || kind_is_supplement(table->kind)) &&
            !kind_is_derived(table->kind))
            json_object_set_new(context, TABLE_TRAITS[table->kind].flag,
                                json_of_table(dataset, table));
    }
    return context;
}
