/* The options that keep some rows and drop others, and --classify, which rewrites their stacks. */
#pragma once

#include "merge/chunks/merged.h"

typedef struct RowFilter RowFilter;

/* Returns NULL when an option has nothing in the input to apply to, or a match fails. */
RowFilter *row_filter_new(Import *import, Error *err);
void row_filter_free(RowFilter *filter);

/* Sets the count of each dropped row to 0. Rows are as decoded_rows() gives them. */
void row_filter_apply(const RowFilter *filter, const Piece *piece, Rows *rows);
