/* Gives functions, frames and stacks their final ids: only those in use, ordered by content. */
#pragma once

#include "base/workers.h"
#include "model/dataset.h"
#include "model/names.h"

typedef struct {
    NameStyle names;
    /* Merges frames that read the same in a text format: no libraries, no kinds of native code. */
    bool as_text;
} FrameStyle;

/* Before the call, the profiles' `stacks` hold ids from the stack table; after it, final ids.
 * The stack table is rewritten in place and takes no more stacks. */
void dataset_number(Dataset *dataset, const Symbols *symbols, FrameStyle style, Workers *workers);
