/* Finds the name that a mistyped one was probably meant to be. */
#pragma once

#include "base/text.h"

/* Set `typed`; leave the rest zero. `name` stays empty until one is near enough. */
typedef struct {
    Text typed, name;
    size_t distance;
} Nearest;

/* Borrows `name`, and keeps it if it is the nearest so far; of equals, the first. A name is near
 * within two edits, or when one of the two starts with the other. Case does not count. */
void nearest_offer(Nearest *nearest, Text name);
