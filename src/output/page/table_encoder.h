/* Makes the parts of a page's table. Each call may run beside the others, with its own scratch. */
#pragma once

#include "output/page/block.h"
#include "output/page/page_table.h"

/* All zeros is empty. */
typedef struct {
    BlockWriter writer;
    Rows rows, kept, spare;
    Buffer plain;
    char own_cache_lines[128];
} TableScratch;

void table_scratch_release(TableScratch *scratch);

/* Its rows and its totals. Returns how many bytes they add to the page, as do the others. */
int64_t encode_partition(const PageTable *page, Partition *partition, TableScratch *scratch);
/* One of the table's own totals, once its partitions are done. */
int64_t encode_totals(PageTable *page, size_t which, TableScratch *scratch);
