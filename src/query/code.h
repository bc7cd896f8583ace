/* Whose code each function is, and which of the application's functions each stack runs under.
 * One thread at a time may use it. */
#pragma once

#include "model/dataset.h"

/* Higher for a name that a reader is more likely to know and be able to change. */
typedef enum {
    CODE_GLUE, /* generated, unknown, or no function at all */
    CODE_NATIVE,
    CODE_PLATFORM,
    CODE_LIBRARY,
    CODE_HELPER, /* the application's, but a lambda or a wrapper around a wait */
    CODE_APPLICATION,
    CODE_RANK_COUNT
} CodeRank;

enum { CHAIN_LIMIT = 12 };

/* The application's functions in a stack, each once, from the leaf up. A stack without any has
 * those of the highest rank that it does have. */
typedef struct {
    FunctionId functions[CHAIN_LIMIT];
    uint32_t count;
} Chain;

typedef struct Code Code;

Code *code_new(const Dataset *dataset);
void code_free(Code *code);

CodeRank code_rank(Code *code, FunctionId function);

/* Valid until the next call. */
const Chain *code_chain(Code *code, uint32_t stack);

/* The one function that best names what the stack does; NO_ID for a stack of glue. */
FunctionId code_site(Code *code, uint32_t stack);

/* That of each stack, far faster than one by one. */
const FunctionId *code_sites(Code *code);

bool stack_is_truncated(const Dataset *dataset, uint32_t stack);

/* For a stack that was cut short of the application's code: the frames that whole stacks have above
 * its first function, where they agree. Otherwise it is empty. */
Stack code_completion(Code *code, uint32_t stack);

static inline bool chain_has(const Chain *chain, FunctionId function)
{
    for (uint32_t i = 0; i < chain->count; i++)
        if (chain->functions[i] == function)
            return true;
    return false;
}
