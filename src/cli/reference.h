/* The option table, written out: as --help, a manual page, Markdown and shell completions. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define REFERENCE_NAMES "help man markdown bash zsh fish"

/* False when `name` is none of those. */
bool reference_print(FILE *out, const char *name);
