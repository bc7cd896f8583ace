#include "base/java_sets.h"

#include "base/memory.h"
#include "base/words.h"

#define SPACES "\\t-\\r "
#define CASED "\\p{Lowercase}\\p{Uppercase}\\p{Lt}"
#define CASED_LETTERS "\\p{Ll}\\p{Lu}\\p{Lt}"

const char *java_set_of_escape(uint32_t letter)
{
    switch (letter) {
    case 'd':
        return "0-9";
    case 'h':
        return " \\t\\xa0\\x{1680}\\x{180e}\\x{2000}-\\x{200a}\\x{202f}\\x{205f}\\x{3000}";
    case 's':
        return SPACES;
    case 'v':
        return "\\n-\\r\\x85\\x{2028}\\x{2029}";
    case 'w':
        return "0-9A-Z_a-z";
    default:
        return NULL;
    }
}

static const struct {
    const char *name, *members, *members_in_any_case;
} NAMED_SETS[] = {
    {"Lower", "a-z", "a-zA-Z"},
    {"Upper", "A-Z", "a-zA-Z"},
    {"ASCII", "\\x00-\\x7f"},
    {"Alpha", "a-zA-Z"},
    {"Digit", "0-9"},
    {"Alnum", "0-9a-zA-Z"},
    {"Punct", "\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e"},
    {"Graph", "\\x21-\\x7e"},
    {"Print", "\\x20-\\x7e"},
    {"Blank", " \\t"},
    {"Cntrl", "\\x00-\\x1f\\x7f"},
    {"XDigit", "0-9a-fA-F"},
    {"Space", SPACES},
    {"javaLowerCase", "\\p{Lowercase}", CASED},
    {"javaUpperCase", "\\p{Uppercase}", CASED},
    {"IsLowercase", "\\p{Lowercase}", CASED},
    {"IsUppercase", "\\p{Uppercase}", CASED},
    {"javaAlphabetic", "\\p{Alphabetic}"},
    {"IsAlphabetic", "\\p{Alphabetic}"},
    {"javaLetter", "\\p{L}"},
    {"IsLetter", "\\p{L}"},
    {"javaDigit", "\\p{Nd}"},
    {"IsDigit", "\\p{Nd}"},
    {"javaLetterOrDigit", "\\p{L}\\p{Nd}"},
    {"IsPunctuation", "\\p{P}"},
    {"javaJavaIdentifierStart", "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}"},
    {"javaJavaIdentifierPart", "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}\\p{Nd}\\p{Mc}\\p{Mn}\\p{Cf}"
                               "\\x00-\\x08\\x0e-\\x1b\\x7f-\\x9f"},
    {"javaWhitespace", "\\t-\\r\\x1c-\\x20\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}"
                       "\\x{2028}\\x{2029}\\x{205f}\\x{3000}"},
};

static bool is_category(Text name)
{
    static const char *const categories[] = {"Llmotu", "Mcen", "Ndlo",  "Pcdefios",
                                             "Sckmo",  "Zlps", "Ccfnos"};
    for (size_t i = 0; i < LENGTH(categories) && name.size && name.size <= 2; i++)
        if (*categories[i] == *name.data)
            return name.size == 1 || strchr(categories[i] + 1, name.data[1]);
    return false;
}

const char *java_set_of_property(Text name, bool ignores_case, Buffer *scratch)
{
    static const char *const cased_categories[] = {"Ll", "Lu", "Lt", NULL};
    static const char *const scripts[] = {"Latin",  "Greek", "Cyrillic",   "Arabic",
                                          "Hebrew", "Han",   "Hiragana",   "Katakana",
                                          "Hangul", "Thai",  "Devanagari", NULL};
    for (size_t i = 0; i < LENGTH(NAMED_SETS); i++)
        if (text_is(name, NAMED_SETS[i].name))
            return ignores_case && NAMED_SETS[i].members_in_any_case
                       ? NAMED_SETS[i].members_in_any_case
                       : NAMED_SETS[i].members;
    Text script = name;
    scratch->size = 0;
    /* Without "sc:", PCRE2 adds the characters that a script shares with others. */
    if ((take_prefix(&script, "Is") || take_prefix(&script, "sc=") ||
         take_prefix(&script, "script=")) &&
        is_one_of(script, scripts)) {
        buffer_printf(scratch, "\\p{sc:%.*s}", TEXT_ARGS(script));
        return buffer_as_string(scratch);
    }
    if (!take_prefix(&name, "Is") && !take_prefix(&name, "gc="))
        take_prefix(&name, "general_category=");
    if (text_is(name, "LC") || (ignores_case && is_one_of(name, cased_categories)))
        return CASED_LETTERS;
    buffer_printf(scratch, "\\p{%.*s}", TEXT_ARGS(name));
    return is_category(name) ? buffer_as_string(scratch) : NULL;
}
