/* JFR's tagged strings. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

typedef enum {
    JFR_STRING_NULL,
    JFR_STRING_EMPTY,
    JFR_STRING_POOLED,
    JFR_STRING_UTF8,
    JFR_STRING_UTF16,
    JFR_STRING_LATIN1,
} JfrStringTag;

/* Real names are far shorter. Longer strings are cut, so that no name can multiply the input. */
enum { JFR_STRING_LIMIT_BYTES = 65535 };

/* Appends the string to `out` as valid UTF-8, cut to `limit` units. A pooled one leaves its key in
 * `*key` instead. */
JfrStringTag jfr_string_read(Cursor *in, size_t limit, Buffer *out, uint64_t *key);
void jfr_string_skip(Cursor *in);
