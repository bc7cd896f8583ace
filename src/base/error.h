/* A fallible function returns false and fills an Error. Callers add what they know. */
#pragma once

#include <stdbool.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

typedef struct {
    char message[2048];
} Error;

/* Both return false, so that they can stand in a return statement. */
PRINTF_LIKE(2) bool error_set(Error *err, const char *format, ...);
/* Puts the text and ": " before the message. */
PRINTF_LIKE(2) bool error_wrap(Error *err, const char *format, ...);
