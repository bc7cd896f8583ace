/* Values as people read them: "600 ms", "1.53 MB", "12,345". */
#pragma once

#include "base/bits.h"
#include "base/buffer.h"
#include "model/measure.h"

#define MS_NS INT64_C(1000000)
#define SECOND_NS (1000 * MS_NS)

/* The whole milliseconds that cover a range of nanoseconds. */
static inline TimeRange range_in_ms(TimeRange ns)
{
    return (TimeRange){floor_divide(ns.from, MS_NS), ceiling_divide(ns.to, MS_NS)};
}

void units_append(Buffer *out, double value, Unit unit);
/* With the word that a bare count needs. */
void units_append_amount(Buffer *out, double value, const Measure *measure);
/* In local time, as strftime() has it. */
void units_append_time(Buffer *out, int64_t epoch_ms, const char *format);
