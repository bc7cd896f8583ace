/* A frame of `perf script` text, and the line that the field `srcline` puts after it:
 *
 *           7f3a1c04 Thread::run+0x14 (/usr/lib/jvm/lib/server/libjvm.so)
 *     thread.cpp:224
 */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    Text address;
    Text symbol;  /* without its offset; empty when unknown */
    Text library; /* its file name alone; empty when unknown */
    enum { PERF_USER, PERF_KERNEL, PERF_JIT, PERF_INLINED } place;
    bool has_offset, has_path, is_padded;
} PerfFrame;

/* Whether it has more of a frame than that it starts with a number. */
static inline bool perf_frame_is_marked(const PerfFrame *frame)
{
    return frame->has_offset || frame->has_path || frame->place == PERF_INLINED;
}

bool perf_frame_parse(Text line, PerfFrame *frame);
/* Finds the frame of a sample without a call chain among the other fields of its head. */
Text perf_frame_among(Text fields);

typedef struct {
    uint32_t line;   /* 0 when unknown */
    bool is_inlined; /* with `srcline`, perf says so here and not on the frame's line */
} PerfSourceLine;

bool perf_source_line_parse(Text line, PerfSourceLine *source);
