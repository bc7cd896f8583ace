/* Java's named sets of characters, as the inside of a PCRE2 class. NULL when there is none. */
#pragma once

#include "base/buffer.h"

/* Of \d, \h, \s, \v and \w. */
const char *java_set_of_escape(uint32_t letter);
/* Of \p{NAME}. The result may lie in `scratch`. */
const char *java_set_of_property(Text name, bool ignores_case, Buffer *scratch);
