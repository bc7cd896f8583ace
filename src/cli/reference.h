/* The option table, written out: as --help, a manual page, Markdown and shell completions. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* False when `name` is none of REFERENCE_NAMES. */
bool reference_print(FILE *out, const char *name);
