/* Writes the self-contained HTML page. */
#pragma once

#include "output/page/payload.h"

#include <stdio.h>

/* The caller checks `out` for errors. */
void page_write(FILE *out, const Dataset *dataset, const PageOptions *options, Workers *workers);
