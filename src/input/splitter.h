/* Finds the chunks in a file, past unfinished ones, cut ones and stray bytes. */
#pragma once

#include "base/notes.h"
#include "formats/jfr/header.h"
#include "input/window.h"

typedef struct {
    JfrHeader header;
    int64_t offset, size; /* the bytes that are there */
    bool is_cut;          /* the header promises more */
} Extent;

static inline bool extent_lacks_constants(const Extent *extent)
{
    return extent->is_cut || !jfr_header_has_offsets(&extent->header);
}

static inline bool extent_is_whole(const Extent *extent)
{
    return jfr_header_is_finished(&extent->header) && !extent->is_cut;
}

/* Whether `copy` holds more of a chunk than `other` does. */
static inline bool extent_is_better(const Extent *copy, const Extent *other)
{
    return extent_is_whole(copy) != extent_is_whole(other) ? extent_is_whole(copy)
                                                           : copy->size > other->size;
}

/* By time; copies of one chunk are adjacent, the best first. */
static inline int extent_compare(const Extent *a, const Extent *b)
{
    int order = ORDER(a->header.start_ns, b->header.start_ns);
    order = order ? order : ORDER(a->header.start_ticks, b->header.start_ticks);
    return order ? order : extent_is_better(b, a) - extent_is_better(a, b);
}

/* Set the first three; leave the rest zero. */
typedef struct {
    Window window;
    const char *name;
    Notes *notes; /* is told of bytes that belong to no chunk, if the file is a recording at all */
    int64_t offset;
    bool is_recording, is_empty; /* as far as is known */
    bool after_open_chunk, has_ended;
} Splitter;

/* False at the end. On a stream, the extent's bytes are still in the window. */
bool splitter_next(Splitter *splitter, Extent *extent);

/* Whether a header is there, and what it points to is in its place. */
bool splitter_starts_chunk(Window *window, int64_t offset);
