/* The JDK records a wait only when it ends. Of one that never does, it leaves glimpses and silence.
 */
#pragma once

#include "analysis/signals/subject.h"

/* The dump that is taken as a recording stops can come after its last sample. */
enum { LATE_DUMP_MS = 2000 };

/* By thread, for the flagged ones: the last time within `ms` at which it ran or ended a wait, or 0.
 * Free it. */
int64_t *last_signs_of_life(const Inquest *inquest, const bool *threads, TimeRange ms);

/* Appends the rows of the subject's last dump, and returns its time; 0 if there is none. */
int64_t last_dump(Evidence *out, const Inquest *inquest, const Subject *subject);
