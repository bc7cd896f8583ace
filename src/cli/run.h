/* The whole program: options, conversion, messages and the exit status. */
#pragma once

typedef enum {
    EXIT_DONE,
    EXIT_NOTHING_WRITTEN,
    EXIT_USAGE,
    EXIT_DAMAGED_INPUT,
    EXIT_FINDING
} ExitStatus;

ExitStatus run(int argc, char **argv);
