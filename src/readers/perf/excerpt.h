/* The samples in one excerpt of `perf script` text, which can be read apart from the others. */
#pragma once

#include "formats/perf/script.h"
#include "input/feed.h"
#include "readers/import_state.h"

typedef struct {
    int64_t pid, tid;
    Text command;
} PerfThread;

/* Of one process and event. Times are as perf gives them, and threads index the excerpt's. */
typedef struct {
    int64_t pid;
    Text event;
    Rows rows;       /* while the excerpt is read */
    Segment *packed; /* after */
} PerfGroup;

typedef struct {
    const char *name;
    size_t file_number;
    int64_t position;
    TimeRange time_ns;
    PerfHeader header;
    int64_t tod_ns, time_at_tod_ns; /* the two times of a sample that has a `tod`, else 0 */
    size_t strange_lines;
    VEC(PerfThread) threads;
    VEC(PerfGroup) groups;
    Arena storage;
} PerfExcerpt;

PerfExcerpt perf_excerpt_read(Import *import, const RawChunk *raw);
void perf_excerpt_release(PerfExcerpt *excerpt);
