/* A borrowed run of bytes, not terminated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} Text;

/* The arguments for printf's "%.*s". */
#define TEXT_ARGS(text) (int)(text).size, (text).size ? (text).data : ""

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_slice(Text text, size_t from, size_t to)
{
    return from < to ? (Text){text.data + from, to - from} : (Text){"", 0};
}

static inline int text_compare(Text a, Text b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool text_equal(Text a, Text b)
{
    return a.size == b.size && text_compare(a, b) == 0;
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && text_is(text_slice(text, 0, size), prefix);
}

/* The list ends in NULL. */
static inline bool text_starts_with_any(Text text, const char *const *prefixes)
{
    while (*prefixes && !text_starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}

static inline bool text_ends_with(Text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && text_is(text_slice(text, text.size - size, text.size), suffix);
}

/* The offset of the first `part`, or the text's size when there is none. */
static inline size_t text_find(Text text, const char *part)
{
    const char *found = text.size ? memmem(text.data, text.size, part, strlen(part)) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

/* What follows the last slash. */
static inline const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
