#include "profile/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

bool patterns_add(PatternList *patterns, const char *expression, Error *err)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile(
        (PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
        PCRE2_UTF | PCRE2_DOTALL | PCRE2_ANCHORED | PCRE2_ENDANCHORED, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        return error_set(err, "'%s' is not a regular expression: %s", expression,
                         (const char *)cause);
    }
    VEC_PUSH(patterns, compiled);
    return true;
}

bool patterns_match(const PatternList *patterns, Text name)
{
    pcre2_match_data *scratch = pcre2_match_data_create(1, NULL);
    if (!scratch)
        memory_exhausted();
    bool matches = false;
    for (size_t i = 0; i < patterns->count && !matches; i++)
        matches = pcre2_match(patterns->items[i], (PCRE2_SPTR)name.data, name.size, 0, 0, scratch,
                              NULL) >= 0;
    pcre2_match_data_free(scratch);
    return matches;
}

void patterns_release(PatternList *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pcre2_code_free(patterns->items[i]);
    free((void *)patterns->items);
    *patterns = (PatternList){0};
}
