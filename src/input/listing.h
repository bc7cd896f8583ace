/* The files behind an input's name. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const char *path; /* "-" is standard input */
    size_t input;     /* which input named it */
    bool is_named;    /* by the user, not found in a directory */
} ListedFile;

typedef VEC(ListedFile) Listing;

/* Appends the file, or the regular files below the directory in order of name. Links to
 * directories are not followed below the top. Paths are kept in `storage`. */
bool listing_add(Listing *listing, const char *path, size_t input, Arena *storage, Error *err);
