#include "query/column_totals.h"

static const Measure DURATION_IN_RANGE = {
    .base = COLUMN_DURATION, .factor = COLUMN_NONE, .spread = SPREAD_EVEN};

ColumnSet table_figure_columns(const Table *table)
{
    return table->columns &
           ~(columns_of_type(VALUE_ID) | columns_of_type(VALUE_THREAD) | columns_of_type(VALUE_MS));
}

static void add_value(ColumnTotal *total, int64_t value, int64_t ms)
{
    total->total = add_saturating(total->total, value);
    total->least = total->rows ? LESSER(total->least, value) : value;
    total->most = GREATER(total->most, value);
    if (!total->rows++ || ms >= total->last_ms) {
        total->last = value;
        total->last_ms = ms;
    }
}

static void add_row(ColumnTotals *totals, const Dataset *dataset, ColumnSet columns,
                    const Rows *rows, size_t row)
{
    int64_t end_ms = rows->column[COLUMN_START][row] + rows->column[COLUMN_SPAN][row];
    FOR_EACH_COLUMN (c, columns) {
        int64_t value = c == COLUMN_DURATION
                            ? measure_value(&DURATION_IN_RANGE, rows, row, dataset->range_ms)
                            : rows->column[c][row];
        if (value || COLUMN_TRAITS[c].type == VALUE_LOAD)
            add_value(&totals->of[c], value, end_ms);
    }
}

static void add_rows(ColumnTotals *totals, const Dataset *dataset, const Table *table,
                     uint32_t source, const Dimension *dimension)
{
    Rows rows = {0};
    for (size_t s = 0; table && s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        if (source != EVERY_SOURCE && dataset_source_of(dataset, segment) != source)
            continue;
        rows.count = 0;
        dataset_unpack(dataset, segment, &rows, segment->columns);
        ColumnSet columns = table_figure_columns(table) & segment->columns;
        for (size_t i = 0; i < rows.count; i++)
            add_row(&totals[dimension ? dimension_value(dimension, &rows, i) : 0], dataset, columns,
                    &rows, i);
    }
    rows_release(&rows);
}

ColumnTotals column_totals(const Dataset *dataset, const Table *table, uint32_t source)
{
    ColumnTotals totals = {0};
    add_rows(&totals, dataset, table, source, NULL);
    return totals;
}

ColumnTotals *column_totals_by(const Dataset *dataset, const Table *table, uint32_t source,
                               const Dimension *dimension)
{
    ColumnTotals *totals = NEW_ARRAY(ColumnTotals, dimension->values.count);
    add_rows(totals, dataset, table, source, dimension);
    return totals;
}

int64_t heap_limit_bytes(const Dataset *dataset, uint32_t source)
{
    int64_t stated = dataset->sources.items[source].resources.heap_limit_bytes;
    return stated ? stated
                  : column_totals(dataset, dataset_find(dataset, CONTEXT_COLLECTIONS), source)
                        .of[COLUMN_HEAP_LIMIT]
                        .most;
}
