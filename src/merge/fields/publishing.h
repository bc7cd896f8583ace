/* Decides what a dataset shows of each field: its weightiest values, or stand-ins for them. */
#pragma once

#include "merge/fields/weighing.h"

enum { SHOWN_VALUE_LIMIT = 1000 };

/* The text that each value is shown as, which is empty with NULL data if no row has it. `weights`
 * is by value. Sets `is_folded` to whether any became FOLDED_VALUE. Free the array; new texts go in
 * `storage`. */
Text *field_publish(Field *field, const Weight *weights, const FieldOptions *options,
                    Arena *storage);
