/* The dimensions that the options ask a writer for. */
#pragma once

#include "query/dimension.h"
#include "readers/field_options.h"

/* Those of --by, then that of --threads if `has_threads`, then, if `has_fields`, one for each other
 * field that was put in. */
Split split_make(const Dataset *dataset, const FieldOptions *options, bool has_threads,
                 bool has_fields);
void split_release(Split split);
