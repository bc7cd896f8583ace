#include "base/nearest.h"

#include "base/memory.h"

#include <ctype.h>
#include <strings.h>

enum { EDIT_LIMIT = 2, SHORTEST_PREFIX = 3 };

/* Insertions, deletions and replacements; anything over `limit` is `limit` + 1. */
static size_t edit_distance(Text a, Text b, size_t limit)
{
    size_t same = 0;
    while (same < a.size && same < b.size &&
           tolower((unsigned char)a.data[same]) == tolower((unsigned char)b.data[same]))
        same++;
    if (same == a.size || same == b.size)
        return LESSER(a.size + b.size - 2 * same, limit + 1);
    if (limit == 0)
        return 1;
    Text a_from = text_slice(a, same, a.size), a_after = text_slice(a, same + 1, a.size);
    Text b_from = text_slice(b, same, b.size), b_after = text_slice(b, same + 1, b.size);
    size_t replaced = edit_distance(a_after, b_after, limit - 1),
           inserted = edit_distance(a_from, b_after, limit - 1),
           deleted = edit_distance(a_after, b_from, limit - 1);
    return 1 + LESSER(replaced, LESSER(inserted, deleted));
}

void nearest_offer(Nearest *nearest, Text name)
{
    Text typed = nearest->typed;
    size_t distance = edit_distance(typed, name, EDIT_LIMIT),
           shared = LESSER(typed.size, name.size);
    if (shared >= SHORTEST_PREFIX && strncasecmp(typed.data, name.data, shared) == 0)
        distance = LESSER(distance, 1);
    /* A very short word is near to everything. */
    bool is_near = distance <= EDIT_LIMIT && distance + 1 < typed.size;
    if (is_near && (!nearest->name.size || distance < nearest->distance)) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
