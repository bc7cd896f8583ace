/* Writes the self-contained HTML page. */
#pragma once

#include "analysis/findings.h"
#include "output/page/page_options.h"

#include <stdio.h>

/* Fails, having written nothing, if the page cannot be made small enough. If it had to give up
 * detail, it says so in `remark`. The caller checks `out` for errors. */
bool page_write(FILE *out, const Dataset *dataset, Analysis *analysis, const PageOptions *options,
                Workers *workers, Buffer *remark, Error *err);
