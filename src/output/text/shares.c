#include "output/text/shares.h"

#include "base/unicode.h"
#include "output/descriptions.h"
#include "query/stack_totals.h"

enum { SUMMARY_VALUES = 10 };

/* One table, by one dimension. */
typedef struct {
    Dimension *dimension;
    const Table *table;
    const Measure *measure;
    int64_t total;
    SortItem *values; /* the largest first; the key is minus the total */
    size_t count;
} Shares;

typedef VEC(Shares) ShareList;

/* Readings of a gauge do not add up, so they are counted. */
static const Measure *measure_of(const Table *table, const Measure *first)
{
    static const Measure readings = {"count", "count", UNIT_COUNT, COLUMN_COUNT, COLUMN_NONE};
    const Measure *measure = table_measure_or_default(table, first);
    return kind_is_profile(table->kind) || measure->spread == SPREAD_EVEN ? measure : &readings;
}

static void add_shares(ShareList *list, const Dataset *dataset, Shares shares)
{
    Dimension *dimension = shares.dimension;
    if (!(shares.table->columns & COLUMN_BIT(dimension->column)) ||
        shares.table->kind == CONTEXT_HOLDUPS)
        return;
    StackTotals totals = stack_totals(dataset, shares.table, shares.measure, (Split){dimension, 1});
    shares.values = NEW_ARRAY(SortItem, dimension->values.count);
    bool has_any_value = false;
    for (size_t i = 0; i < totals.lines.count; i++) {
        SortItem line = totals.lines.items[i];
        uint32_t value = group_value(&totals, line_group(line), 0);
        if (!shares.count || shares.values[shares.count - 1].index != value)
            shares.values[shares.count++].index = value;
        int64_t own = totals.values.items[line.index]
                          .of[dataset->compares ? SIDE_TARGET : SIDE_BASELINE],
                *key = &shares.values[shares.count - 1].key;
        *key = -add_saturating(-*key, own);
        shares.total = add_saturating(shares.total, own);
        has_any_value |= !text_is(dimension->values.items[value], NO_VALUE);
    }
    stack_totals_release(&totals);
    sort_by_key(shares.values, NULL, shares.count);
    if (has_any_value)
        VEC_PUSH(list, shares);
    else
        free(shares.values);
}

static ShareList find_shares(const Dataset *dataset, Split dimensions, const Measure *first)
{
    ShareList list = {0};
    size_t profiles = dataset->profiles.count;
    for (size_t d = 0; d < dimensions.count; d++) {
        Dimension *by = &dimensions.items[d];
        size_t count = profiles + (by->column == COLUMN_LABELS ? dataset->context.count : 0);
        for (size_t i = 0; i < count; i++) {
            const Table *table =
                i < profiles ? &dataset->profiles.items[i] : &dataset->context.items[i - profiles];
            add_shares(&list, dataset, (Shares){by, table, measure_of(table, first)});
        }
    }
    return list;
}

static void release_shares(ShareList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].values);
    free(list->items);
}

static double share_of(const Shares *shares, size_t place)
{
    return (double)-shares->values[place].key / (double)GREATER(shares->total, 1);
}

static void append_shares(Buffer *out, const Shares *shares)
{
    buffer_string(out, "\n");
    unicode_append_printable(out, shares->table->title);
    buffer_string(out, " by ");
    unicode_append_printable(out, shares->dimension->name);
    buffer_string(out, "\n");
    for (size_t i = 0; i < LESSER(shares->count, SUMMARY_VALUES); i++) {
        buffer_printf(out, "  %5.1f%%  ", 100 * share_of(shares, i));
        unicode_append_printable(out, shares->dimension->values.items[shares->values[i].index]);
        buffer_string(out, ": ");
        profile_append_amount(out, shares->table, shares->measure, (double)-shares->values[i].key);
        buffer_string(out, "\n");
    }
    if (shares->count > SUMMARY_VALUES)
        buffer_printf(out, "  and %zu more\n", shares->count - SUMMARY_VALUES);
}

static void append_field_lists(Buffer *out, const Labels *labels)
{
    const char *heading = "\nFields\n";
    for (FieldFate fate = 0; fate < FIELD_FATE_COUNT; fate++) {
        TextList names = labels_names(labels, fate);
        if (names.count) {
            buffer_printf(out, "%s  %s:", heading, FIELD_FATES[fate].title);
            heading = "";
        }
        for (size_t i = 0; i < names.count; i++) {
            buffer_byte(out, ' ');
            unicode_append_printable(out, names.items[i]);
            buffer_byte(out, i + 1 < names.count ? ',' : '\n');
        }
        free(names.items);
    }
}

void shares_append_text(Buffer *out, const Dataset *dataset, Split dimensions, const Measure *first)
{
    ShareList list = find_shares(dataset, dimensions, first);
    for (size_t i = 0; i < list.count; i++)
        append_shares(out, &list.items[i]);
    release_shares(&list);
    append_field_lists(out, &dataset->labels);
}

static json_t *json_of_values(const Shares *shares)
{
    json_t *values = json_array();
    for (size_t i = 0; i < shares->count; i++)
        json_array_append_new(
            values,
            json_pack("{s:o,s:I,s:f}", "value",
                      json_of_text(shares->dimension->values.items[shares->values[i].index]),
                      "total", (json_int_t)-shares->values[i].key, "share", share_of(shares, i)));
    return values;
}

json_t *json_of_shares(const Dataset *dataset, Split dimensions, const Measure *first)
{
    json_t *array = json_array();
    ShareList list = find_shares(dataset, dimensions, first);
    for (size_t i = 0; i < list.count; i++) {
        const Shares *shares = &list.items[i];
        json_t *object =
            json_pack("{s:o,s:o,s:s,s:s,s:I,s:o}", "by", json_of_text(shares->dimension->name),
                      "profile", json_of_text(shares->table->key), "measure", shares->measure->name,
                      "unit", UNIT_NAMES[shares->measure->unit], "total", (json_int_t)shares->total,
                      "values", json_of_values(shares));
        describe_lower_bound(object, shares->table);
        json_array_append_new(array, object);
    }
    release_shares(&list);
    return array;
}
