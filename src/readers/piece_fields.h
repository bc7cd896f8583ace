/* The names of the fields that a piece's events have. */
#pragma once

#include "base/buffer.h"

/* Goes before the name of a field that is called like another dimension, such as `state`. */
#define SHADOWED_FIELD_PREFIX "event."

/* Each is a list of names, which end in a NUL. */
typedef struct {
    Text all, left_out;
    Text derived; /* those that its rows may get from other events */
} PieceFields;

static inline void name_list_add(Buffer *list, Text name)
{
    buffer_text(list, name);
    buffer_byte(list, 0);
}

/* Takes the first name off the list. False when it is empty. */
static inline bool name_list_next(Text *list, Text *name)
{
    if (!list->size)
        return false;
    *name = text_of(list->data);
    *list = text_slice(*list, name->size + 1, list->size);
    return true;
}

static inline bool name_list_has(Text list, Text name)
{
    for (Text own; name_list_next(&list, &own);)
        if (text_equal(own, name))
            return true;
    return false;
}
