/* The JSON that describes a page's other parts; res/data/manifest.ts has its types. */
#pragma once

#include "output/page/page_options.h"
#include "output/page/page_table.h"

typedef VEC(PageTable) PageTables;

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const PageTables *tables, const Detail *detail, const Findings *findings);
