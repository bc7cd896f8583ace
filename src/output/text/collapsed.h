/* Writes collapsed stacks: "frame;frame;frame VALUE", root first. Where inputs are compared,
 * the value is "BASE NEW". */
#pragma once

#include "base/workers.h"
#include "model/dataset.h"

#include <stdio.h>

typedef struct {
    bool threads; /* a root frame for each */
    bool reverse;
    size_t skip; /* frames at the root, the thread's included */
} CollapsedOptions;

/* The same, with `skip` counting only the stack's own frames. */
static inline CollapsedOptions collapsed_options_settled(CollapsedOptions options)
{
    return (CollapsedOptions){options.threads && !options.skip, options.reverse,
                              options.skip - (options.threads && options.skip)};
}

/* The caller checks `out` for errors. */
void collapsed_write(FILE *out, const Dataset *dataset, const Table *profile,
                     const Measure *measure, CollapsedOptions options, Workers *workers);
