/* A growable list of borrowed texts. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

typedef VEC(Text) TextList;

static inline bool text_list_has(const TextList *list, Text text)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], text))
            return true;
    return false;
}
