/* What is already where the output would go. */
#pragma once

#include "base/error.h"
#include "cli/formats.h"

typedef enum {
    OCCUPANT_NONE, /* or an empty file, or something that is written to and not replaced */
    OCCUPANT_EARLIER_OUTPUT,
    OCCUPANT_RECORDING,
    OCCUPANT_UNREADABLE,
    OCCUPANT_OTHER,
} Occupant;

/* An earlier output in `format` is known by its first bytes; any other file is searched. */
Occupant occupant_of(const char *path, Format format);

/* Whether it is standard input, or a pipe or /dev/fd/N that this process was given to read. */
bool path_is_open_for_reading(const char *path);
