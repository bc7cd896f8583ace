/* Writes collapsed stacks: "frame;frame;frame VALUE", root first. Where inputs are compared,
 * the value is "BASE NEW". */
#pragma once

#include "base/workers.h"
#include "query/dimension.h"

#include <stdio.h>

typedef struct {
    Split roots; /* each gives a frame at the root */
    bool reverse;
    size_t skip;  /* frames at the root, those included */
    double grain; /* see stack_totals_coarsen() */
} CollapsedOptions;

/* The same, with `skip` counting only the stack's own frames. */
static inline CollapsedOptions collapsed_options_settled(CollapsedOptions options)
{
    for (; options.roots.count && options.skip; options.skip--)
        options.roots = (Split){options.roots.items + 1, options.roots.count - 1};
    return options;
}

/* The caller checks `out` for errors. */
void collapsed_write(FILE *out, const Dataset *dataset, const Table *profile,
                     const Measure *measure, CollapsedOptions options, Workers *workers);
