#include "model/names.h"

#include "base/memory.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_separator(char c)
{
    return c == '/' || c == '.';
}

/* No Java name starts with a digit, so a part that does is the JVM's suffix. */
static Text without_generated_numbers(Text name)
{
    size_t end = text_find(name, "+0x");
    for (size_t i = 1; i + 1 < end; i++)
        if (is_separator(name.data[i]) && is_digit(name.data[i + 1]))
            end = i;
    size_t counter = end;
    while (counter && is_digit(name.data[counter - 1]))
        counter--;
    if (counter < end && text_ends_with(text_slice(name, 0, counter), "$$Lambda$"))
        end = counter - 1;
    return text_slice(name, 0, end);
}

static Text without_package(Text name)
{
    for (size_t start = name.size; start-- > 1;)
        if (is_separator(name.data[start - 1]) && !is_digit(name.data[start]))
            return text_slice(name, start, name.size);
    return name;
}

/* Code without a symbol is named after its library's path. */
static Text without_directory(Text name)
{
    bool is_path = text_starts_with(name, "/") || text_starts_with(name, "./") ||
                   text_starts_with(name, "../");
    size_t start = is_path ? name.size : 0;
    while (start && name.data[start - 1] != '/')
        start--;
    return text_slice(name, start, name.size);
}

Function function_styled(Function function, NameStyle style, Buffer *scratch)
{
    if (function.role == ROLE_NATIVE && !style.as_recorded)
        return (Function){ROLE_NATIVE, without_directory(function.owner),
                          without_directory(function.name)};
    if (function.role != ROLE_JAVA && function.role != ROLE_CLASS)
        return function;
    Text owner = style.normalised ? without_generated_numbers(function.owner) : function.owner;
    /* From JDK 17 on, hidden classes alone have dots in their packages. */
    bool was_hidden = owner.size < function.owner.size;
    bool dotted = style.dotted || function.role == ROLE_CLASS;
    function.owner = style.simple ? without_package(owner) : owner;
    if (!dotted && !was_hidden)
        return function;
    scratch->size = 0;
    buffer_text(scratch, function.owner);
    for (size_t i = 0; i < scratch->size; i++)
        if (is_separator((char)scratch->data[i]))
            scratch->data[i] = dotted ? '.' : '/';
    function.owner = buffer_as_text(scratch);
    return function;
}

void function_append_name(Buffer *out, Function function)
{
    if (function.role != ROLE_NATIVE)
        buffer_text(out, function.owner);
    if (function.role == ROLE_JAVA && function.owner.size && function.name.size)
        buffer_byte(out, '.');
    buffer_text(out, function.name);
}

void frame_append_name(Buffer *out, Function function, Frame frame)
{
    function_append_name(out, function);
    if (frame.line || frame.bci) {
        buffer_byte(out, frame.line ? ':' : '@');
        buffer_decimal(out, frame.line ? frame.line : frame.bci);
    }
}

Function function_of_class(Text descriptor)
{
    static const char brackets[] =
        "[][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][]";
    static const char *const primitives[] = {"Bbyte", "Cchar",    "Sshort", "Iint",
                                             "Jlong", "Zboolean", "Ffloat", "Ddouble"};
    size_t depth = 0;
    while (depth < descriptor.size && descriptor.data[depth] == '[')
        depth++;
    Text element = text_slice(descriptor, depth, descriptor.size);
    if (depth && text_starts_with(element, "L") && text_ends_with(element, ";"))
        element = text_slice(element, 1, element.size - 1);
    else if (depth && element.size == 1)
        for (size_t i = 0; i < LENGTH(primitives); i++)
            if (descriptor.data[depth] == primitives[i][0])
                element = text_of(primitives[i] + 1);
    return (Function){ROLE_CLASS, element, {brackets, LESSER(2 * depth, sizeof brackets - 1)}};
}

void class_append_name(Buffer *out, Function leaf)
{
    Buffer scratch = {0};
    function_append_name(out, function_styled(leaf, (NameStyle){.normalised = true}, &scratch));
    free(scratch.data);
}
