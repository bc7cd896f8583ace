/* Regular expressions in Java's syntax that must match a whole name. Matching is safe from any
 * thread. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* All zeros is empty, and matches nothing. */
typedef VEC(struct Pattern *) PatternList;

/* Undecided: none matches, but one ran into PCRE2's limits and might have. */
typedef enum { PATTERN_DIFFERS, PATTERN_MATCHES, PATTERN_UNDECIDED } PatternResult;

bool patterns_add(PatternList *patterns, const char *expression, Error *err);
/* Fills `err` when the result is undecided. */
PatternResult patterns_match(const PatternList *patterns, Text name, Error *err);
void patterns_release(PatternList *patterns);
