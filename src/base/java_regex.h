/* Spells a regular expression of Java's so that PCRE2 gives it the same meaning. The two read many
 * constructs differently, so nothing is passed on unread: what has no exact spelling is refused. */
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer text;             /* for PCRE2_UTF, without other options; free its data */
    bool needs_backtracking; /* it has a back reference, an atomic group or a possessive repeat */
} JavaRegex;

/* `regex` starts as all zeros. A failure names the construct, and what to write instead. */
bool java_regex_translate(const char *expression, JavaRegex *regex, Error *err);
