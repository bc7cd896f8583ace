/* The reports' part on dimensions: each table's shares by value, and what became of the fields. */
#pragma once

#include "output/json.h"
#include "query/dimension.h"

/* Each of the dimensions splits the tables that have it, on its own. `first` is the measure of
 * the tables that have it, and may be NULL. Lines end in a newline, and are safe to print. */
void shares_append_text(Buffer *out, const Dataset *dataset, Split dimensions,
                        const Measure *first);
json_t *json_of_shares(const Dataset *dataset, Split dimensions, const Measure *first);
