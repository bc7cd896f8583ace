/* Encodes a dataset's symbols and stacks as the varint streams of docs/payload.md. Each function
 * appends one part, before compression. */
#pragma once

#include "model/dataset.h"

void streams_symbols(Buffer *out, const Dataset *dataset);

/* The profile's stacks with ids from `first` and below `end`. Returns how many nodes their prefix
 * tree has. */
size_t streams_stacks(Buffer *out, const Dataset *dataset, const Table *profile, size_t first,
                      size_t end);
