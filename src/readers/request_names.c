#include "readers/request_names.h"

#include "base/memory.h"
#include "base/words.h"

#include <ctype.h>
#include <strings.h>

enum {
    /* "sha256" and "v2" are words; "order-123" and "a1b2c3d4" are not. */
    ID_DIGITS = 4,
    ID_DIGITS_APART = 3,
    SHORTEST_MIXED_ID = 6,
    SHORTEST_HEX_ID = 8,
    SHORTEST_TOKEN = 20,
};

bool is_application_event(Text type)
{
    static const char *const others[] = {"jdk.", "com.oracle.", "com.sun.", "profiler.", "datadog.",
                                         "graal.", "org.graalvm.", "io.netty.",
                                         "org.springframework.core.metrics.",
                                         /* Format 0.9. */
                                         "vm/", "os/", "java/", "recordings/", NULL};
    return !text_starts_with_any(type, others);
}

static bool take_word(Text *text, const char *word)
{
    size_t size = strlen(word);
    if (text->size < size || strncasecmp(text->data, word, size) != 0)
        return false;
    *text = from(*text, size + (size < text->size && text->data[size] == '_'));
    return true;
}

static void take_any_word(Text *text, const char *const *words)
{
    while (*words && !take_word(text, *words))
        words++;
}

/* Only known words may go with these: `userName` and `filePath` hold the application's data. */
unsigned request_name_rank(Text field)
{
    static const char *const names[] = {"endpoint", "route",     "uri", "url",
                                        "path",     "operation", "name"};
    static const char *const prefixes[] = {"http", "request", "rpc", "span", "transaction", NULL};
    static const char *const suffixes[] = {"name", "path", "pattern", "template", NULL};
    take_any_word(&field, prefixes);
    for (unsigned rank = 0; rank < LENGTH(names); rank++) {
        Text rest = field;
        if (!take_word(&rest, names[rank]))
            continue;
        take_any_word(&rest, suffixes);
        if (!rest.size)
            return rank;
    }
    return NO_NAME_RANK;
}

static bool is_address(Text word)
{
    static const char *const domains[] = {"com",   "net", "org",      "io",   "dev", "cloud",
                                          "local", "lan", "internal", "corp", "svc", NULL};
    size_t last = after_last(word, '.');
    return index_of(word, '@') < word.size || index_of(word, '%') < word.size ||
           (last && is_one_of(from(word, last), domains));
}

static bool is_id(Text word)
{
    size_t digits = 0, letters = 0, runs = 0, run = 0;
    bool has_number_apart = false, is_glued = false;
    for (size_t i = 0; i < word.size; i++) {
        letters += isalpha((unsigned char)word.data[i]) || word.data[i] & 0x80;
        if (!is_digit(word.data[i])) {
            run = 0;
            continue;
        }
        if (!run++) {
            runs++;
            is_glued = i && isalpha((unsigned char)word.data[i - 1]);
        }
        digits++;
        has_number_apart |= run >= ID_DIGITS_APART && !is_glued;
    }
    bool is_dotted = index_of(word, '.') < word.size;
    return (word.size >= SHORTEST_HEX_ID && consists_of(word, is_hex)) ||
           (digits && (!letters || digits >= ID_DIGITS || has_number_apart ||
                       (!is_dotted && runs > 1 && word.size >= SHORTEST_MIXED_ID) ||
                       (!is_dotted && word.size >= SHORTEST_TOKEN)));
}

static bool is_part_of_ipv6(char c)
{
    return is_hex(c) || strchr(":[].", c);
}

static bool ends_segment(char c)
{
    return c == '/' || c == ' ' || !c;
}

static bool ends_word(char c)
{
    return ends_segment(c) || c == ':' || c == ',' || c == '=' || c == '\'' || c == '"' ||
           c == '(' || c == ')';
}

static bool starts_query(char c)
{
    return c == '?' || !c;
}

static bool ends_path(char c)
{
    return starts_query(c) || c == ';' || c == '#';
}

static inline Text up_to(Text text, bool (*is_stop)(char))
{
    size_t length = 0;
    while (length < text.size && !is_stop(text.data[length]))
        length++;
    return before(text, length);
}

/* The length of the id or the address that the text, and so `word`, starts with; or 0. */
static size_t private_length(Text rest, Text word, bool follows_scheme)
{
    Text segment = up_to(rest, ends_segment);
    bool has_colons =
        segment.size > word.size && index_of(segment, ':') + 1 < after_last(segment, ':');
    if (follows_scheme || (has_colons && consists_of(segment, is_part_of_ipv6)))
        return segment.size;
    return is_id(word) || is_address(word) ? word.size : 0;
}

void request_name_append(Buffer *out, Text recorded)
{
    /* A "#" also parts a class from its method. */
    bool is_path = index_of(recorded, '/') < index_of(recorded, '#');
    Text name = is_path ? up_to(recorded, ends_path) : up_to(recorded, starts_query);
    for (size_t at = 0; at < name.size;) {
        Text rest = from(name, at), word = up_to(rest, ends_word);
        size_t hidden = private_length(rest, word, text_ends_with(before(name, at), "://"));
        size_t length = hidden ? hidden : word.size + 1;
        buffer_text(out, hidden ? text_of("*") : before(rest, LESSER(length, rest.size)));
        at += length;
    }
}
