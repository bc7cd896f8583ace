/* What each column of a table comes to, over some of its rows. */
#pragma once

#include "query/dimension.h"

/* Over the rows in which the column was recorded; all zeros if there is none. */
typedef struct {
    int64_t total, least, most, rows;
    int64_t last; /* in the row that ends last */
    int64_t last_ms;
} ColumnTotal;

typedef struct {
    ColumnTotal of[COLUMN_LIMIT];
} ColumnTotals;

/* Those that hold amounts or readings. */
ColumnSet table_figure_columns(const Table *table);

#define EVERY_SOURCE UINT32_MAX

/* `table` may be NULL. A duration counts as far as it lies in the dataset's range. */
ColumnTotals column_totals(const Dataset *dataset, const Table *table, uint32_t source);
/* The same for each of a dimension's values. Free it. */
ColumnTotals *column_totals_by(const Dataset *dataset, const Table *table, uint32_t source,
                               const Dimension *dimension);

/* As the JVM states it, or else as its collections tell; 0 if neither does. */
int64_t heap_limit_bytes(const Dataset *dataset, uint32_t source);

static inline double column_mean(ColumnTotal total)
{
    return total.rows ? (double)total.total / (double)total.rows : 0;
}
