/* Finds the chunks in a file, past unfinished ones, cut ones and stray bytes. */
#pragma once

#include "base/notes.h"
#include "formats/jfr/header.h"
#include "input/outline.h"
#include "input/window.h"

typedef struct {
    JfrHeader header;
    int64_t offset, size; /* the bytes that are there */
    bool is_cut;          /* the header promises more */
} Extent;

Outline extent_outline(const Extent *extent);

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
