#include "base/pattern.h"

#include "base/java_regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* Backtracking is the faster way until it starts to explode. */
    STEPS_BEFORE_AUTOMATON = 20000,
    FIRST_WORKSPACE = 1 << 12,
    WORKSPACE_LIMIT = 1 << 22,
    SHOWN_NAME_BYTES = 200
};

typedef struct Pattern {
    pcre2_code *code;
    pcre2_match_context *few_steps; /* NULL when the automaton cannot take over */
    char expression[];
} Pattern;

static pcre2_code *compile(Text translated, Error *err)
{
    Buffer whole = {0};
    buffer_printf(&whole, "(?:%.*s)\\z", TEXT_ARGS(translated));
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile(whole.data, whole.size, PCRE2_UTF | PCRE2_ANCHORED, &status, &offset, NULL);
    free(whole.data);
    if (!code) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(status, cause, sizeof cause);
        error_set(err, "%s%s", (const char *)cause,
                  status == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH
                      ? "; write each length as an alternative, as in (?<=a|aa)"
                      : "");
    }
    return code;
}

bool patterns_add(PatternList *patterns, const char *expression, Error *err)
{
    JavaRegex regex = {0};
    pcre2_code *code = java_regex_translate(expression, &regex, err)
                           ? compile(buffer_as_text(&regex.text), err)
                           : NULL;
    free(regex.text.data);
    if (!code)
        return error_wrap(err, "'%s' cannot be used as a regular expression", expression);
    size_t size = strlen(expression) + 1;
    Pattern *pattern = memory_zeroed(1, sizeof *pattern + size);
    memcpy(pattern->expression, expression, size);
    pattern->code = code;
    if (!regex.needs_backtracking) {
        pattern->few_steps = pcre2_match_context_create(NULL);
        if (!pattern->few_steps)
            memory_exhausted();
        pcre2_set_match_limit(pattern->few_steps, STEPS_BEFORE_AUTOMATON);
    }
    VEC_PUSH(patterns, pattern);
    return true;
}

static int match_by_automaton(const Pattern *pattern, Text name, pcre2_match_data *scratch)
{
    int status = PCRE2_ERROR_DFA_WSSIZE;
    for (size_t size = FIRST_WORKSPACE; status == PCRE2_ERROR_DFA_WSSIZE && size <= WORKSPACE_LIMIT;
         size *= 4) {
        int *workspace = memory_resize(NULL, size, sizeof *workspace);
        status = pcre2_dfa_match(pattern->code, (PCRE2_SPTR)name.data, name.size, 0, 0, scratch,
                                 NULL, workspace, size);
        free(workspace);
    }
    return status;
}

static PatternResult match_one(const Pattern *pattern, Text name, pcre2_match_data *scratch,
                               Error *err)
{
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)name.data, name.size, 0, 0, scratch,
                             pattern->few_steps);
    if (status < PCRE2_ERROR_NOMATCH && pattern->few_steps)
        status = match_by_automaton(pattern, name, scratch);
    if (status >= PCRE2_ERROR_NOMATCH)
        return status == PCRE2_ERROR_NOMATCH ? PATTERN_DIFFERS : PATTERN_MATCHES;
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(status, cause, sizeof cause);
    size_t shown = LESSER(name.size, SHOWN_NAME_BYTES);
    while (shown && shown < name.size && (name.data[shown] & 0xc0) == 0x80)
        shown--;
    error_set(err,
              "cannot tell whether '%s' matches %.*s (%s); write it without a repeat inside a "
              "repeat, or without back references, (?>...) and possessive repeats",
              pattern->expression, TEXT_ARGS(text_slice(name, 0, shown)), (const char *)cause);
    return PATTERN_UNDECIDED;
}

PatternResult patterns_match(const PatternList *patterns, Text name, Error *err)
{
    if (!patterns->count)
        return PATTERN_DIFFERS;
    pcre2_match_data *scratch = pcre2_match_data_create(1, NULL);
    if (!scratch)
        memory_exhausted();
    PatternResult result = PATTERN_DIFFERS;
    for (size_t i = 0; i < patterns->count && result != PATTERN_MATCHES; i++) {
        PatternResult own = match_one(patterns->items[i], name, scratch, err);
        result = own == PATTERN_DIFFERS ? result : own;
    }
    pcre2_match_data_free(scratch);
    return result;
}

void patterns_release(PatternList *patterns)
{
    for (size_t i = 0; i < patterns->count; i++) {
        pcre2_code_free(patterns->items[i]->code);
        pcre2_match_context_free(patterns->items[i]->few_steps);
        free(patterns->items[i]);
    }
    free((void *)patterns->items);
    *patterns = (PatternList){0};
}
