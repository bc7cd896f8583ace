#pragma once

#include "base/buffer.h"

/* Appends one gzip member. `level` is libdeflate's. */
void gzip_append(Buffer *out, Text plain, int level);
