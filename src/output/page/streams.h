/* Encodes a dataset's symbols, labels and stacks as the varint streams of docs/payload.md. Each
 * function appends one part, before compression. */
#pragma once

#include "output/page/stacks.h"

/* After the dataset's own functions and frames comes one of each for RARE_STACKS. */
void streams_symbols(Buffer *out, const Dataset *dataset);

void streams_labels(Buffer *out, const Labels *labels);

/* The stacks from `first` and below `end`. Returns how many nodes their prefix tree has. */
size_t streams_stacks(Buffer *out, const PageStacks *stacks, size_t first, size_t end);
