/* Taking a line of text apart. */
#pragma once

#include "base/text.h"

#include <stdint.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* False for an empty text. */
static inline bool consists_of(Text text, bool (*is_wanted)(char))
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_wanted(text.data[i]))
            return false;
    return text.size > 0;
}

/* The list ends in NULL. */
static inline bool is_one_of(Text text, const char *const *list)
{
    while (*list && !text_is(text, *list))
        list++;
    return *list;
}

static inline Text before(Text text, size_t end)
{
    return text_slice(text, 0, end);
}

static inline Text from(Text text, size_t start)
{
    return text_slice(text, start, text.size);
}

static inline Text trimmed(Text text)
{
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    for (; text.size && is_blank(*text.data); text.size--)
        text.data++;
    return text;
}

static inline bool take_prefix(Text *text, const char *prefix)
{
    bool has_it = text_starts_with(*text, prefix);
    if (has_it)
        *text = from(*text, strlen(prefix));
    return has_it;
}

static inline bool take_suffix(Text *text, const char *suffix)
{
    bool has_it = text_ends_with(*text, suffix);
    if (has_it)
        text->size -= strlen(suffix);
    return has_it;
}

static inline Text take_first_word(Text *text)
{
    size_t end = 0;
    while (end < text->size && !is_blank(text->data[end]))
        end++;
    Text word = before(*text, end);
    *text = trimmed(from(*text, end));
    return word;
}

static inline Text take_last_word(Text *text)
{
    size_t start = text->size;
    while (start && !is_blank(text->data[start - 1]))
        start--;
    Text word = from(*text, start);
    *text = trimmed(before(*text, start));
    return word;
}

/* The text's size when there is none. */
static inline size_t index_of(Text text, char c)
{
    const char *found = text.size ? memchr(text.data, c, text.size) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

/* 0 when there is none. */
static inline size_t after_last(Text text, char c)
{
    size_t at = text.size;
    while (at && text.data[at - 1] != c)
        at--;
    return at;
}

/* Takes what stands before the first `separator`, and that too. */
static inline Text take_until(Text *text, char separator)
{
    size_t end = index_of(*text, separator);
    Text part = before(*text, end);
    *text = from(*text, end + (end < text->size));
    return part;
}

/* The bracket that the text's last character closes, or else the text's size. */
static inline size_t last_group(Text text, char open, char close)
{
    if (!text.size || text.data[text.size - 1] != close)
        return text.size;
    for (size_t at = text.size, depth = 0; at--;) {
        depth += (text.data[at] == close) - (text.data[at] == open);
        if (!depth)
            return at;
    }
    return text.size;
}

/* perf writes -1 for an id that it does not know, which gives 0. */
static inline bool parse_number(Text word, int64_t *number)
{
    enum { DIGIT_LIMIT = 18 };
    *number = 0;
    for (size_t i = 0; i < word.size && i < DIGIT_LIMIT && is_digit(word.data[i]); i++) {
        *number = *number * 10 + (word.data[i] - '0');
        if (i + 1 == word.size)
            return true;
    }
    *number = 0;
    return text_is(word, "-1");
}
