/* The call paths of a table, as its page has them. */
#pragma once

#include "output/page/detail.h"

typedef struct {
    Stack path;  /* what it shares is with the path before it here */
    bool is_cut; /* RARE_STACKS follows its frames */
} PagePath;

typedef VEC(PagePath) PagePaths;

/* One for each of the table's stacks, in order. */
PagePaths paths_list(const Dataset *dataset, const Table *table);

/* The last way to make a page smaller. Each rare path ends at the deepest frame under which there
 * is enough weight, and those that end alike become one. Returns each old path's new index; free
 * it. */
uint32_t *paths_cut_rare(PagePaths *paths, const Dataset *dataset, const Table *table,
                         const Detail *detail);
