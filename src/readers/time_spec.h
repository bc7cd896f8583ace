/* A time as a user writes it, which takes the recording's span to make sense of. */
#pragma once

#include "base/error.h"
#include "model/measure.h"
#include "model/units.h"

typedef struct {
    enum { TIME_UNSET, TIME_EPOCH, TIME_FROM_START, TIME_FROM_END, TIME_OF_DAY } kind;
    int64_t ns;
} TimeSpec;

/* Epoch milliseconds, an offset, a negative offset, a date and time, or a local clock time. */
bool time_spec_parse(TimeSpec *spec, const char *text, Error *err);

/* A length of time: milliseconds, or numbers with units such as "1m30s". */
bool duration_parse(int64_t *ns, const char *text, Error *err);

/* Epoch nanoseconds. A clock time is its first occurrence in `span_ns`, or else the nearest. */
int64_t time_spec_resolve(TimeSpec spec, TimeRange span_ns);

/* Fails unless --from is before --to. Both count from the same moment. */
bool time_spec_check_order(int64_t from_ns, int64_t to_ns, Error *err);
