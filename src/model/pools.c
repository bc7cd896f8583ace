#include "model/pools.h"

#include "base/interner.h"

#include <ctype.h>

/* In C1, C2 and G1 the number is part of the name. */
static bool ends_in_lone_c_or_g(Text text)
{
    if (!text_ends_with(text, "C") && !text_ends_with(text, "G"))
        return false;
    unsigned char before = text.size > 1 ? (unsigned char)text.data[text.size - 2] : ' ';
    return !isalnum(before) && before != '_';
}

static void append_pool_name(Buffer *out, Text name)
{
    size_t end = name.size;
    while (end && !isdigit((unsigned char)name.data[end - 1]))
        end--;
    size_t start = end;
    while (start && isdigit((unsigned char)name.data[start - 1]))
        start--;
    if (!end || ends_in_lone_c_or_g(text_slice(name, 0, start))) {
        buffer_text(out, name.size ? name : text_of("unnamed"));
        return;
    }
    buffer_text(out, text_slice(name, 0, start));
    buffer_byte(out, '*');
    buffer_text(out, text_slice(name, end, name.size));
}

void pools_assign(Dataset *dataset)
{
    Interner *names = interner_new();
    Thread *threads = dataset->threads.items;
    Buffer name = {0};
    for (size_t i = 0; i < dataset->threads.count; i++, name.size = 0) {
        append_pool_name(&name, threads[i].name);
        threads[i].pool = interner_add(names, name.data, name.size);
    }
    uint32_t *ranks = interner_ranks(names);
    dataset->pools = interner_sorted(names, ranks, &dataset->storage);
    for (size_t i = 0; i < dataset->threads.count; i++)
        threads[i].pool = ranks[threads[i].pool];
    free(ranks);
    free(name.data);
    interner_free(names);
}
