#include "base/java_regex.h"

#include "base/java_sets.h"
#include "base/memory.h"
#include "base/unicode.h"

#include <inttypes.h>

enum {
    END = 0,
    QUOTED = 1 << 24, /* on a character between \Q and \E */
    LAST_CHARACTER = 0x10ffff,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATES = 0x400, /* of each kind */
    DEPTH_LIMIT = 50
};
enum { IGNORES_CASE = 1, MULTILINE = 2, DOTALL = 4, COMMENTS = 8 };

#define ANY "(?s:.)"
#define LINE_ENDS "\\n\\r\\x85\\x{2028}\\x{2029}"
#define NOT_INSIDE_CRLF "(?!(?<=\\r)\\n)"
#define LAST_LINE_END NOT_INSIDE_CRLF "(?=(?:\\r\\n|[" LINE_ENDS "])?\\z)"
/* An accent on a letter or a digit is part of a word. */
#define BASE "[\\p{L}\\p{Nd}\\p{Mn}]"
#define WORD_BEFORE "\\w|" BASE "\\p{Mn}"
#define WORD_AFTER "\\w|(?<=" BASE ")\\p{Mn}"
#define BOUNDARY "(?<=" WORD_BEFORE ")(?!" WORD_AFTER ")|(?<!" WORD_BEFORE ")(?=" WORD_AFTER ")"

/* Failure is sticky: the expression then reads as ended. */
typedef struct {
    const uint32_t *at; /* code points, up to END */
    unsigned flags, group_count, depth;
    JavaRegex *regex;
    Error *err;
    bool has_failed;
} Parser;

static void refuse(Parser *p, const char *message)
{
    static const uint32_t nothing[] = {END};
    if (!p->has_failed)
        error_set(p->err, "%s", message);
    p->has_failed = true;
    p->at = nothing;
}

static uint32_t take_character(Parser *p)
{
    return *p->at == END ? END : *p->at++;
}

static bool take(Parser *p, char wanted)
{
    return *p->at == (uint32_t)wanted && take_character(p);
}

static bool is_among(uint32_t c, const char *characters)
{
    return c != END && c < 0x80 && strchr(characters, (int)c);
}

static bool is_letter(uint32_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* 16 when it is none. */
static uint32_t digit_value(uint32_t c)
{
    return c >= '0' && c <= '9'          ? c - '0'
           : is_among(c, "abcdefABCDEF") ? (c | 0x20) - 'a' + 10
                                         : 16;
}

/* The next character, after what (?x) ignores. */
static uint32_t peek(Parser *p)
{
    while (p->flags & COMMENTS && is_among(*p->at, " \t\n\v\f\r#"))
        if (take_character(p) == '#')
            while (*p->at != END && !is_among(*p->at, "\n\r"))
                p->at++;
    return *p->at;
}

static void emit(Parser *p, const char *text)
{
    buffer_string(&p->regex->text, text);
}

/* Characters that match alike. */
typedef struct {
    Buffer members; /* the inside of a class */
    Buffer others;  /* what a class cannot hold: expressions for one character, each after a bar */
} Set;

static void set_add_range(Set *set, uint32_t first, uint32_t last)
{
    buffer_printf(&set->members, "\\x{%" PRIx32 "}", first);
    if (first < last)
        buffer_printf(&set->members, "-\\x{%" PRIx32 "}", last);
}

/* Java's (?i) knows only ASCII. */
static void set_add_characters(Parser *p, Set *set, uint32_t first, uint32_t last)
{
    set_add_range(set, first, last);
    for (uint32_t a = 'A'; p->flags & IGNORES_CASE && a <= 'a'; a += 'a' - 'A')
        if (first <= a + 25 && last >= a)
            set_add_range(set, GREATER(first, a) ^ 0x20, LESSER(last, a + 25) ^ 0x20);
}

/* Appends an expression for one of its characters, and empties the set. */
static void set_finish(Set *set, Buffer *out)
{
    Text members = buffer_as_text(&set->members), others = buffer_as_text(&set->others);
    if (!others.size)
        buffer_printf(out, "[%.*s]", TEXT_ARGS(members));
    else if (!members.size)
        buffer_printf(out, "(?:(?=%.*s)" ANY ")", TEXT_ARGS(text_slice(others, 1, others.size)));
    else
        buffer_printf(out, "(?:(?=[%.*s]%.*s)" ANY ")", TEXT_ARGS(members), TEXT_ARGS(others));
    free(set->members.data);
    free(set->others.data);
    *set = (Set){0};
}

static void set_add_named(Set *set, const char *members, bool is_negated)
{
    buffer_printf(is_negated ? &set->others : &set->members, is_negated ? "|[^%s]" : "%s", members);
}

static void parse_property(Parser *p, Set *set, bool is_negated)
{
    Buffer name = {0}, scratch = {0};
    bool has_braces = take(p, '{');
    while (*p->at != END && *p->at < 0x80 && *p->at != '}' && (has_braces || !name.size))
        buffer_byte(&name, (uint8_t)take_character(p));
    const char *members =
        java_set_of_property(buffer_as_text(&name), p->flags & IGNORES_CASE, &scratch);
    if (has_braces && !take(p, '}')) {
        refuse(p, "\\p{ lacks its }");
    } else if (members) {
        set_add_named(set, members, is_negated);
    } else {
        scratch.size = 0;
        buffer_printf(&scratch,
                      "\\p{%s} is not supported; write a class such as \\p{Alpha}, \\p{Lu} or "
                      "\\p{IsLatin}, or a range such as [\\u0370-\\u03ff]",
                      buffer_as_string(&name));
        refuse(p, buffer_as_string(&scratch));
    }
    free(name.data);
    free(scratch.data);
}

/* Takes an escape such as \d, \W or \p{L}, if that is next. */
static bool take_named_set(Parser *p, Set *set)
{
    uint32_t letter = *p->at == '\\' ? p->at[1] : END, lower = letter | 0x20;
    if (lower != 'p' && !java_set_of_escape(lower))
        return false;
    p->at += 2;
    if (lower == 'p')
        parse_property(p, set, letter != lower);
    else
        set_add_named(set, java_set_of_escape(lower), letter != lower);
    return true;
}

static uint32_t parse_digits(Parser *p, uint32_t base, size_t least, size_t most)
{
    uint32_t value = 0;
    size_t count = 0;
    for (; count < most && digit_value(*p->at) < base && value <= LAST_CHARACTER; count++)
        value = value * base + digit_value(take_character(p));
    if (count < least || value > LAST_CHARACTER)
        refuse(p, "a character's number is written \\0ooo, \\xhh, \\uhhhh or \\x{h...}");
    return value;
}

static uint32_t parse_utf16(Parser *p)
{
    uint32_t unit = parse_digits(p, 16, 4, 4);
    if (unit - HIGH_SURROGATE >= SURROGATES || !take(p, '\\') || !take(p, 'u'))
        return unit;
    uint32_t low = parse_digits(p, 16, 4, 4) - LOW_SURROGATE;
    return low < SURROGATES ? 0x10000 + (unit - HIGH_SURROGATE) * SURROGATES + low : unit;
}

static void refuse_escape(Parser *p, uint32_t letter)
{
    char message[] = "\\? means nothing here in Java's syntax; for a backslash, write \\\\";
    message[1] = (char)letter;
    refuse(p, letter == 'N'   ? "\\N{name} is not supported; write the character, or \\x{h...}"
              : letter == 'X' ? "\\X is not supported; write \\P{M}\\p{M}*"
              : letter == END ? "it ends in a backslash; write \\\\"
                              : message);
}

/* After its backslash. */
static uint32_t parse_escaped_character(Parser *p)
{
    static const char letters[] = "aefnrt", controls[] = "\a\x1b\f\n\r\t";
    uint32_t c = take_character(p);
    if (is_among(c, letters))
        return (uint32_t)controls[strchr(letters, (int)c) - letters];
    if (c == '0')
        return parse_digits(p, 8, 1, *p->at <= '3' ? 3 : 2);
    if (c == 'u')
        return parse_utf16(p);
    if (c == 'c' && *p->at != END && *p->at < 0x80)
        return take_character(p) ^ 0x40;
    if (c == 'x' && take(p, '{')) {
        c = parse_digits(p, 16, 1, SIZE_MAX);
        if (!take(p, '}'))
            refuse(p, "\\x{ lacks its }");
        return c;
    }
    if (c == 'x')
        return parse_digits(p, 16, 2, 2);
    if (c == END || is_letter(c) || digit_value(c) < 10)
        refuse_escape(p, c);
    return c;
}

static uint32_t parse_character(Parser *p)
{
    uint32_t c = take_character(p);
    c = (c == '\\' ? parse_escaped_character(p) : c) & ~(uint32_t)QUOTED;
    if (c - HIGH_SURROGATE < 2 * SURROGATES)
        refuse(p, "half of a surrogate pair matches no name; write the character, or \\x{h...}");
    return c;
}

static void parse_range(Parser *p, Set *set)
{
    uint32_t first = parse_character(p), last = first;
    if (peek(p) == '-' && !is_among(p->at[1], "[]")) {
        p->at++;
        last = peek(p) == END ? first : parse_character(p);
    }
    if (last < first)
        refuse(p, "a range in [...] ends before it starts; for a hyphen, write \\-");
    set_add_characters(p, set, first, last);
}

static bool take_intersection(Parser *p)
{
    if (peek(p) != '&')
        return false;
    const uint32_t *start = p->at++;
    if (peek(p) == '&')
        return take(p, '&');
    if (p->at > start + 1)
        refuse(p, "under (?x), Java loses an & that has a blank after it; write \\&");
    else
        p->at = start;
    return false;
}

static bool starts_posix_class(const uint32_t *at)
{
    if (at[0] != ':' || !is_letter(at[1]))
        return false;
    for (at++; is_letter(*at);)
        at++;
    return at[0] == ':' && at[1] == ']';
}

static void parse_class(Parser *p, Buffer *out);

/* Up to the && or ] that ends it; returns whether that was &&. */
static bool parse_union(Parser *p, Set *set, bool is_first)
{
    for (bool is_empty = true, has_class = false;; is_empty = false) {
        bool continues = take_intersection(p);
        if (continues || (!(is_empty && is_first) && take(p, ']'))) {
            if (is_empty || (continues && peek(p) == '&'))
                refuse(p, "&& needs characters on both sides; for an ampersand, write \\&");
            return continues;
        }
        if (*p->at == END) {
            refuse(p, "[ lacks its ]; for a bracket, write \\[");
            return false;
        }
        if (take(p, '[')) {
            has_class = true;
            buffer_byte(&set->others, '|');
            parse_class(p, &set->others);
        } else if (*p->at == '&' && has_class) {
            /* Java itself reads it one way or another, by what came before. */
            refuse(p, "a lone & after a nested class is unclear; write \\& or &&");
        } else if (*p->at == '\\' && p->at[1] == 'v' && p->at[2] == '-') {
            refuse(p, "\\v- is unclear; write \\x0b- for a range, or \\v\\-");
        } else if (!take_named_set(p, set)) {
            parse_range(p, set);
        }
    }
}

/* After its bracket. PCRE2 has neither nested classes nor &&, so they become lookaheads. */
static void parse_class(Parser *p, Buffer *out)
{
    if (++p->depth > DEPTH_LIMIT)
        refuse(p, "it is nested too deeply");
    if (starts_posix_class(p->at))
        refuse(p, "[:name:] is a set of letters and colons in Java's syntax; write \\p{Alpha}, "
                  "\\p{Digit} and so on");
    bool is_negated = take(p, '^');
    Set set = {0};
    bool continues = parse_union(p, &set, true);
    if (!continues && !set.others.size) {
        buffer_printf(out, "[%s%s]", is_negated ? "^" : "", buffer_as_string(&set.members));
        free(set.members.data);
    } else {
        buffer_string(out, is_negated ? "(?:(?!" : "(?:(?=");
        while (continues) {
            buffer_string(out, "(?=");
            set_finish(&set, out);
            buffer_byte(out, ')');
            continues = parse_union(p, &set, false);
        }
        set_finish(&set, out);
        buffer_string(out, ")" ANY ")");
    }
    p->depth--;
}

static void copy_group_name(Parser *p)
{
    bool is_named = is_letter(*p->at);
    while (is_letter(*p->at) || digit_value(*p->at) < 10)
        buffer_byte(&p->regex->text, (uint8_t)take_character(p));
    if (!is_named || !take(p, '>'))
        refuse(p, "a group's name is letters and digits, as in (?<name>...) and \\k<name>");
    emit(p, ">");
}

/* After its backslash. */
static void parse_back_reference(Parser *p)
{
    p->regex->needs_backtracking = true;
    if (p->flags & IGNORES_CASE)
        refuse(p, "a back reference under (?i) is not supported; write (?-i:\\1)");
    if (take(p, 'k')) {
        emit(p, take(p, '<') ? "\\k<" : "\\k");
        copy_group_name(p);
        return;
    }
    /* A further digit counts only if there is such a group already. */
    uint32_t number = digit_value(take_character(p));
    while (digit_value(*p->at) < 10 && number * 10 + digit_value(*p->at) <= p->group_count)
        number = number * 10 + digit_value(take_character(p));
    buffer_printf(&p->regex->text, "\\g{%" PRIu32 "}", number);
}

/* The escapes that are not one character; NULL for others. */
static const char *sequence_of_escape(uint32_t letter)
{
    switch (letter) {
    case 'A':
    case 'G':
        return "(?:\\A)";
    case 'z':
        return "(?:\\z)";
    case 'Z':
        return "(?:" LAST_LINE_END ")";
    case 'b':
        return "(?:" BOUNDARY ")";
    case 'B':
        return "(?:(?!" BOUNDARY "))";
    case 'R':
        return "(?:\\r\\n|[\\x0b\\f" LINE_ENDS "])";
    default:
        return NULL;
    }
}

static void parse_flags(Parser *p)
{
    static const char letters[] = "imsx"; /* in the order of their bits */
    for (bool is_on = true; !is_among(*p->at, ":)") && !p->has_failed;) {
        uint32_t c = take_character(p);
        if (is_among(c, letters)) {
            unsigned flag = 1u << (strchr(letters, (int)c) - letters);
            p->flags = is_on ? p->flags | flag : p->flags & ~flag;
        } else if (c == '-' && is_on) {
            is_on = false;
        } else if (c == 'U') {
            refuse(p, "(?U) is not supported; write \\p{L} for any letter, \\p{Nd} for any digit");
        } else if (c == 'u') {
            refuse(p, "(?u) is not supported; write both cases of a letter beyond ASCII in [...]");
        } else if (c == 'd') {
            refuse(p, "(?d) is not supported; leave it out, or write [^\\n] for the dot");
        } else {
            refuse(p, "(? goes on with : = ! <= <! > <name>, or with the flags i, m, s and x");
        }
    }
}

static void parse_alternatives(Parser *p);

/* After its parenthesis. False when it only sets flags for the rest of the enclosing group. */
static bool parse_group(Parser *p)
{
    unsigned outer_flags = p->flags;
    if (peek(p) != '?') {
        p->group_count++;
        emit(p, "(");
    } else if (is_among(*++p->at, "=!>")) {
        p->regex->needs_backtracking |= *p->at == '>';
        buffer_printf(&p->regex->text, "(?%c", (int)take_character(p));
    } else if (!take(p, '<')) {
        parse_flags(p);
        if (!take(p, ':')) {
            take(p, ')');
            return false;
        }
        emit(p, "(?:");
    } else if (is_among(*p->at, "=!")) {
        buffer_printf(&p->regex->text, "(?<%c", (int)take_character(p));
    } else {
        p->group_count++;
        emit(p, "(?<");
        copy_group_name(p);
    }
    if (++p->depth > DEPTH_LIMIT)
        refuse(p, "it is nested too deeply");
    parse_alternatives(p);
    p->depth--;
    if (!take(p, ')'))
        refuse(p, "( lacks its ); for a parenthesis, write \\(");
    emit(p, ")");
    p->flags = outer_flags;
    return true;
}

typedef enum { ATOM_NONE, ATOM_CHARACTER, ATOM_SEQUENCE } Atom;

static Atom parse_atom(Parser *p)
{
    uint32_t escaped = *p->at == '\\' ? p->at[1] : END;
    if (take(p, '('))
        return parse_group(p) ? ATOM_SEQUENCE : ATOM_NONE;
    if (take(p, '^')) {
        emit(p, p->flags & MULTILINE ? "(?:(?!\\z)(?<![^" LINE_ENDS "])" NOT_INSIDE_CRLF ")"
                                     : sequence_of_escape('A'));
    } else if (take(p, '$')) {
        emit(p, p->flags & MULTILINE ? "(?:(?![^" LINE_ENDS "])" NOT_INSIDE_CRLF ")"
                                     : sequence_of_escape('Z'));
    } else if (escaped == 'b' && p->at[2] == '{' && p->at[3] == 'g') {
        refuse(p, "\\b{g} is not supported; write (?!\\p{M})");
    } else if (sequence_of_escape(escaped)) {
        p->at += 2;
        emit(p, sequence_of_escape(escaped));
    } else if (is_among(escaped, "123456789k")) {
        p->at++;
        parse_back_reference(p);
    } else if (is_among(*p->at, "*+?{")) {
        refuse(p, "a *, +, ? or { has nothing to repeat; write .* for any text, and \\* or \\{ for "
                  "the character");
    } else {
        Set set = {0};
        if (take(p, '.')) {
            emit(p, p->flags & DOTALL ? ANY : "[^" LINE_ENDS "]");
        } else if (take(p, '[')) {
            parse_class(p, &p->regex->text);
        } else {
            if (!take_named_set(p, &set)) {
                uint32_t c = parse_character(p);
                set_add_characters(p, &set, c, c);
            }
            set_finish(&set, &p->regex->text);
        }
        return ATOM_CHARACTER;
    }
    return ATOM_SEQUENCE;
}

static bool copy_number(Parser *p)
{
    bool has_digits = digit_value(*p->at) < 10;
    while (digit_value(*p->at) < 10)
        buffer_byte(&p->regex->text, (uint8_t)take_character(p));
    return has_digits;
}

/* The atom's spelling starts at `start`. */
static void parse_repeat(Parser *p, Atom atom, size_t start)
{
    Buffer *out = &p->regex->text;
    if (atom == ATOM_NONE || !is_among(peek(p), "*+?{"))
        return;
    uint32_t c = take_character(p);
    /* "x+" becomes "xx*": PCRE2's automaton counts the rounds of a plus, which makes it cubic. */
    if (c == '+' && atom == ATOM_CHARACTER) {
        size_t size = out->size - start;
        buffer_room(out, size);
        buffer_append(out, out->data + start, size);
        c = '*';
    }
    buffer_byte(out, (uint8_t)c);
    if (c == '{') {
        bool has_least = copy_number(p);
        if (take(p, ',')) {
            emit(p, ",");
            copy_number(p);
        }
        if (!has_least || !take(p, '}'))
            refuse(p, "a repeat is written {n}, {n,} or {n,m}; for a brace, write \\{");
        emit(p, "}");
    }
    p->regex->needs_backtracking |= peek(p) == '+';
    if (is_among(*p->at, "?+"))
        buffer_byte(out, (uint8_t)take_character(p));
}

static void parse_alternatives(Parser *p)
{
    while (peek(p) != END && *p->at != ')') {
        size_t start = p->regex->text.size;
        if (take(p, '|'))
            emit(p, "|");
        else
            parse_repeat(p, parse_atom(p), start);
    }
}

/* The text is valid UTF-8. */
static uint32_t take_code_point(const uint8_t **at)
{
    uint32_t c = *(*at)++;
    unsigned more = (c >= 0xc0) + (c >= 0xe0) + (c >= 0xf0);
    if (more)
        c &= 0x3fu >> more;
    for (; more && **at; more--)
        c = c << 6 | (*(*at)++ & 0x3f);
    return c;
}

/* Java resolves \Q and \E before all else. */
static uint32_t *decode(const char *expression)
{
    Buffer valid = {0};
    unicode_append_utf8(&valid, text_of(expression));
    uint32_t *characters = NEW_ARRAY(uint32_t, valid.size + 1), *end = characters, quote = 0;
    for (const uint8_t *at = (const uint8_t *)buffer_as_string(&valid); *at;) {
        if (at[0] == '\\' && at[1] == (quote ? 'E' : 'Q')) {
            quote ^= QUOTED;
            at += 2;
            continue;
        }
        if (!quote && at[0] == '\\' && at[1])
            *end++ = *at++;
        *end++ = take_code_point(&at) | quote;
    }
    free(valid.data);
    return characters;
}

bool java_regex_translate(const char *expression, JavaRegex *regex, Error *err)
{
    uint32_t *characters = decode(expression);
    Parser p = {characters, .regex = regex, .err = err};
    parse_alternatives(&p);
    if (*p.at != END)
        refuse(&p, ") lacks its (; for a parenthesis, write \\)");
    free(characters);
    return !p.has_failed;
}
