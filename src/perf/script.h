/* The lines of `perf script` text. Each sample is a head line and, after it, frames:
 *
 *   java main 4711/4712 [003] 1234.567890:  10101010 cpu-clock:pppH:
 *           7f3a1c04 Thread::run+0x14 (/usr/lib/jvm/lib/server/libjvm.so)
 */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    Text command, event; /* either may be empty; the event is without its modifiers */
    int64_t pid;         /* 0 when the line has only a thread's id */
    int64_t tid, time_ns, period;
    Text rest; /* a frame, where there is no call chain; or a tracepoint's fields */
} PerfHead;

typedef struct {
    Text symbol;  /* without offset and parameters; empty when unknown */
    Text library; /* its file name alone; empty when unknown */
    enum { PERF_USER, PERF_KERNEL, PERF_JIT, PERF_INLINED } place;
} PerfFrame;

/* Takes a line off `text`, without its line end. */
Text perf_take_line(Text *text);

bool perf_head_parse(Text line, PerfHead *head);
bool perf_frame_parse(Text line, PerfFrame *frame);
/* From a header line "# reference time: ...": what to add to times to make them epoch times. */
bool perf_reference_parse(Text line, int64_t *offset_ns);

typedef enum { PERF_NOT, PERF_SCRIPT, PERF_WITHOUT_TIMES, PERF_BINARY } PerfLikeness;

/* What a file is that starts with these bytes. */
PerfLikeness perf_likeness(Text start);
/* Where the last sample starts, which may be incomplete; 0 when that is the first. */
size_t perf_last_sample(Text text);
