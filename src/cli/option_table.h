/* Every option, in one table that the parser and the references read. */
#pragma once

#include "cli/options.h"

#define REFERENCE_NAMES "help man markdown bash zsh fish"

typedef struct Option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in the help, or NULL for a flag */
    const char *help;     /* NULL hides the option */
    unsigned formats;     /* those it applies to; 0 in a heading, whose name is the title */
    bool (*parse)(Options *options, const struct Option *option, const char *value, Error *err);
    size_t field;        /* an offset into Options, or whatever else `parse` needs */
    const char *choices; /* for completions, separated by spaces */
} Option;

extern const Option OPTIONS[];
extern const size_t OPTION_COUNT;
