/* Patterns for the tables that know functions by name. */
#pragma once

#include "model/symbols.h"

#define NATIVE_CODE NULL

/* Spaces part alternatives, which may start or end in `*`. */
bool text_fits(Text text, const char *patterns);

/* `classes` is NATIVE_CODE for native functions, and otherwise fits only Java's. */
static inline bool function_fits(Function function, const char *classes, const char *names)
{
    return function.role == (classes ? ROLE_JAVA : ROLE_NATIVE) &&
           (!classes || text_fits(function.owner, classes)) && text_fits(function.name, names);
}
