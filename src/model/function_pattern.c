#include "model/function_pattern.h"

static bool fits(Text text, Text pattern)
{
    bool any_start = pattern.data[0] == '*';
    bool any_end = pattern.size > 1 && pattern.data[pattern.size - 1] == '*';
    Text core = text_slice(pattern, any_start, pattern.size - any_end);
    if (text.size < core.size)
        return false;
    if (any_start && any_end)
        return memmem(text.data, text.size, core.data, core.size);
    return text_equal(core, text_slice(text, any_start ? text.size - core.size : 0,
                                       any_end ? core.size : text.size));
}

bool text_fits(Text text, const char *patterns)
{
    for (;; patterns++) {
        Text pattern = {patterns, strcspn(patterns, " ")};
        if (fits(text, pattern))
            return true;
        patterns += pattern.size;
        if (!*patterns)
            return false;
    }
}
