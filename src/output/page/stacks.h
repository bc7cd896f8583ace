/* A table's stacks as the page numbers them. There, a stack is a call path together with a state
 * and a set of labels, so that rows need no column for those, and totals by stack serve every
 * filter and split on them. Stacks are in the order of their paths. */
#pragma once

#include "output/page/paths.h"

typedef struct {
    const Dataset *dataset;
    const Table *table;
    PagePaths paths;
    uint32_t *path_of_rank; /* by the rank of a stack in the table; NULL unless some are cut */
    /* For each stack: its path above 32 bits, and below them its variant, which is its labels times
     * STATE_COUNT, plus its state. */
    VEC(int64_t) stacks;
    uint32_t *first_of_path;    /* its first stack; NULL if each has one */
    uint32_t *activity_leaders; /* by stack: the first with its activity; NULL if none has any */
} PageStacks;

PageStacks page_stacks_make(const Dataset *dataset, const Table *table, const Detail *detail);
void page_stacks_release(PageStacks *stacks);

/* Appends a segment's rows, with these columns and the page's stacks. */
void page_stacks_unpack(const PageStacks *stacks, const Segment *segment, Rows *rows,
                        ColumnSet columns, Rows *scratch);

static inline const PagePath *page_stack_path(const PageStacks *stacks, size_t stack)
{
    return &stacks->paths.items[stacks->stacks.items[stack] >> 32];
}

static inline uint32_t page_stack_variant(const PageStacks *stacks, size_t stack)
{
    return (uint32_t)stacks->stacks.items[stack];
}
