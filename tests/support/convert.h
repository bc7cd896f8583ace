/* Runs the whole program inside a test, in a scratch directory. */
#pragma once

#include "cli/run.h"
#include "recording_text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* The texts last until the next conversion. */
typedef struct {
    ExitStatus status;
    const char *output, *messages;
} Result;

/* For cmocka_run_group_tests(). */
int enter_scratch(void **state);
int leave_scratch(void **state);

void write_file(const char *path, const void *bytes, size_t size);
void write_recording(const char *path, const char *text);

/* `arguments` are separated by spaces. The output is what "out.collapsed" then holds. */
Result run_with(const char *arguments);
/* Converts "in.jfr", made from `text`, to collapsed stacks. */
Result convert(const char *options, const char *text);

#define assert_collapsed(options, text, expected)                                                  \
    assert_string_equal(convert(options, text).output, expected)
#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

/* A seeded generator, so that a failure repeats. */
static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state >> 32 ^ *state << 11;
}
