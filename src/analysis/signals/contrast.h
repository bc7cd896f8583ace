/* Names the functions that set some rows apart from the usual ones. */
#pragma once

#include "query/code.h"
#include "query/evidence.h"

enum { SUSPECT_LIMIT = 6 };

typedef struct {
    FunctionId functions[SUSPECT_LIMIT]; /* the most telling first */
    size_t count;
    double excess; /* the first one's weight beyond its usual */
    double purity; /* that, as a share of its weight */
} Suspects;

static inline bool suspects_have(const Suspects *suspects, FunctionId function, size_t among_first)
{
    for (size_t i = 0; i < LESSER(suspects->count, among_first); i++)
        if (suspects->functions[i] == function)
            return true;
    return false;
}

typedef struct Contrast Contrast;

/* Only the flagged threads count; NULL flags all. */
Contrast *contrast_new(const Dataset *dataset, Code *code, const bool *threads);
void contrast_free(Contrast *contrast);

/* The usual rows cover `length`, of time or of anything else. Until then there are none. */
void contrast_set_usual(Contrast *contrast, const Evidence *usual, double length);

/* The clues cover `length` of the same. At most about `budget` of them are looked at. */
Suspects contrast_suspects(Contrast *contrast, const Clue *clues, size_t count, double length,
                           size_t budget);

bool stack_has_function(const Dataset *dataset, uint32_t stack, FunctionId function);
