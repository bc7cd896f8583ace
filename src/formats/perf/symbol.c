#include "formats/perf/symbol.h"

#include "base/words.h"

static bool is_identifier_character(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '$' || (c & 0x80);
}

/* Also takes GCC's "[clone .cold]" and .NET's "[OptimizedTier1]". */
static bool take_qualifier(Text *symbol)
{
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " noexcept",
                                             " &",     " &&",       NULL};
    for (const char *const *qualifier = qualifiers; *qualifier; qualifier++)
        if (take_suffix(symbol, *qualifier))
            return true;
    size_t open = last_group(*symbol, '[', ']');
    if (open == symbol->size)
        return false;
    *symbol = trimmed(before(*symbol, open));
    return true;
}

static bool ends_in_operator_keyword(Text name)
{
    return take_suffix(&name, "operator") &&
           !(name.size && is_identifier_character(name.data[name.size - 1]));
}

Text perf_symbol_without_parameters(Text symbol)
{
    Text rest = symbol;
    while (take_qualifier(&rest))
        continue;
    size_t open = last_group(rest, '(', ')');
    Text name = before(rest, open);
    /* After a blank or a separator it is a name's part, as in the JVM's "StubRoutines (1)". */
    bool has_parameters = open && open < rest.size && !strchr(" .:", name.data[open - 1]) &&
                          !(ends_in_operator_keyword(name) && open + 2 == rest.size);
    return has_parameters ? name : symbol;
}

/* Hidden classes have a slash or a plus in their names, and Kotlin's methods a minus. */
static bool is_class_character(char c)
{
    return is_identifier_character(c) || c == '.' || c == '/' || c == '+' || c == '-';
}

static bool is_type_character(char c)
{
    return is_class_character(c) || c == '[' || c == ']';
}

/* Other JVM languages allow nearly anything, blanks too. */
static bool is_method_character(char c)
{
    return !strchr(".;[/:", c);
}

static bool parse_jdk_method(Text symbol, PerfMethod *method)
{
    take_prefix(&symbol, "class ");
    if (!text_ends_with(symbol, ")") || !consists_of(take_until(&symbol, ' '), is_type_character))
        return false;
    Text name = before(symbol, last_group(symbol, '(', ')'));
    size_t dot = after_last(name, '.');
    *method = (PerfMethod){before(name, dot ? dot - 1 : 0), from(name, dot), .is_dotted = true};
    return true;
}

static bool parse_agent_method(Text symbol, bool is_from_map, PerfMethod *method)
{
    if (!take_suffix(&symbol, "_[j]"))
        take_suffix(&symbol, "_[i]");
    /* A signature or a source position may follow. */
    symbol = before(symbol, index_of(symbol, '('));
    if (index_of(symbol, ';') < symbol.size && take_prefix(&symbol, "L")) {
        Text class_name = take_until(&symbol, ';');
        if (!take_prefix(&symbol, "::"))
            take_prefix(&symbol, ".");
        *method = (PerfMethod){class_name, symbol};
        return true;
    }
    size_t colons = text_find(symbol, "::");
    *method = (PerfMethod){before(symbol, colons), from(symbol, colons + 2), .is_dotted = true};
    return is_from_map;
}

static bool is_well_formed(const PerfMethod *method)
{
    return consists_of(method->class_name, is_class_character) &&
           consists_of(method->name, is_method_character);
}

bool perf_symbol_take_method(Text *symbol, bool is_from_map, PerfMethod *method)
{
    if (parse_jdk_method(*symbol, method) && is_well_formed(method)) {
        *symbol = text_of("");
        return true;
    }
    size_t arrow = text_find(*symbol, "->");
    Text outer = before(*symbol, arrow), inner = from(*symbol, arrow + strlen("->"));
    size_t in = text_find(outer, " in ");
    if (!inner.size && parse_agent_method(from(outer, in + strlen(" in ")), is_from_map, method) &&
        is_well_formed(method)) {
        *symbol = before(outer, in);
        return true;
    }
    if (!parse_agent_method(outer, is_from_map, method) || !is_well_formed(method))
        return false;
    *symbol = inner;
    return true;
}

/* The two spellings swap both signs: "a.B$$Lambda/0x1f" is "a/B$$Lambda.0x1f". */
void perf_method_append_class(Buffer *out, PerfMethod method)
{
    for (size_t i = 0; i < method.class_name.size; i++) {
        char c = method.class_name.data[i];
        bool swaps = method.is_dotted && (c == '.' || c == '/');
        buffer_byte(out, (uint8_t)(!swaps ? c : c == '.' ? '/' : '.'));
    }
}
