/* Regular expressions that must match a whole name. Matching is safe from any thread. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* All zeros is empty, and matches nothing. */
typedef VEC(struct pcre2_real_code_8 *) PatternList;

bool patterns_add(PatternList *patterns, const char *expression, Error *err);
bool patterns_match(const PatternList *patterns, Text name);
void patterns_release(PatternList *patterns);
