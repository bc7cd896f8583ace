/* Values as people read them: "600 ms", "1.53 MB", "12,345". */
#pragma once

#include "base/buffer.h"
#include "profile/measure.h"

#define MS_NS INT64_C(1000000)
#define SECOND_NS (1000 * MS_NS)

void units_append(Buffer *out, double value, Unit unit);
/* With the word that a bare count needs. */
void units_append_amount(Buffer *out, double value, const Measure *measure);
/* In local time, as strftime() has it. */
void units_append_time(Buffer *out, int64_t epoch_ms, const char *format);
