/* Names the functions that set some rows apart from the profile as a whole. */
#pragma once

#include "query/evidence.h"

enum { SUSPECT_LIMIT = 6 };

typedef struct {
    FunctionId functions[SUSPECT_LIMIT]; /* the most telling first */
    size_t count;
    double excess; /* the first one's weight beyond its usual */
    double purity; /* that, as a share of its weight */
} Suspects;

typedef struct Contrast Contrast;

/* Only the flagged threads count; NULL flags all. */
Contrast *contrast_new(const Dataset *dataset, const Table *profile, const bool *threads);
void contrast_free(Contrast *contrast);

/* The clues cover `length_ms`. At most about `budget` of them are looked at. */
Suspects contrast_suspects(Contrast *contrast, const Clue *clues, size_t count, double length_ms,
                           size_t budget);

bool stack_has_function(const Dataset *dataset, uint32_t stack, FunctionId function);
