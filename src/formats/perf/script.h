/* The lines of `perf script` text. Each sample is a head line and, after it, frames (frame.h):
 *
 *   java main 4711/4712 [003] U  2027-01-04 10:00:00.123456 1234.567890:  10101010 cpu-clock:pppH:
 *           7f3a1c04 Thread::run+0x14 (/usr/lib/jvm/lib/server/libjvm.so)
 */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    Text command, event; /* either may be empty; the event is without its modifiers */
    int64_t pid;         /* 0 when the line has only a thread's id */
    int64_t tid, period;
    int64_t time_ns;      /* the same as `tod_ns` when the line has only that */
    int64_t tod_ns;       /* the `tod` field, a local time, read as if it were UTC; 0 without */
    bool has_exact_time;  /* in microseconds or nanoseconds, as perf itself writes it */
    bool is_other_record; /* no sample, but what --show-task-events and the like print */
    Text rest; /* further fields, padded; among them a frame, where there is no call chain */
} PerfHead;

/* What `perf script --header` tells. */
typedef struct {
    Text host;
    int64_t epoch_offset_ns; /* what to add to times to make them epoch times; 0 when unknown */
} PerfHeader;

/* Takes a line off `text`, without its line end. */
static inline Text perf_take_line(Text *text)
{
    const char *found = text->size ? memchr(text->data, '\n', text->size) : NULL;
    Text line = {text->data, found ? (size_t)(found - text->data) : text->size};
    *text = text_slice(*text, line.size + 1, text->size);
    return line;
}

Text perf_without_byte_order_mark(Text text);

bool perf_head_parse(Text line, PerfHead *head);
/* Adds what a line that starts with # tells, if anything. */
void perf_header_parse(Text line, PerfHeader *header);
/* Whether it is a line of the program, as the field `srccode` adds them. */
bool perf_is_source_code(Text line);

typedef enum { PERF_NOT, PERF_SCRIPT, PERF_WITHOUT_TIMES, PERF_BINARY } PerfLikeness;

/* What a file is that starts with these bytes. */
PerfLikeness perf_likeness(Text start);
/* Where the last sample starts, which may be incomplete; 0 when that is the first. */
size_t perf_last_sample(Text text);
