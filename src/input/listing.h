/* The files behind an input's name. */
#pragma once

#include "input/outcomes.h"

typedef struct {
    const char *path; /* "-" is standard input */
    size_t input;     /* which input named it */
    bool is_named;    /* by the user, not found in a directory */
} ListedFile;

typedef VEC(ListedFile) Listing;

/* Appends the file, or each regular file below the directory once: in order of name, and then
 * those that only links lead to. `outcomes` hears of what is passed over, and keeps the paths. */
bool listing_add(Listing *listing, const char *path, size_t input, Outcomes *outcomes, Error *err);
