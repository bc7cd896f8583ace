/* Tells what a file is, by its content. */
#pragma once

#include "input/window.h"

typedef enum {
    CONTENT_OTHER, /* though chunks may come later in it */
    CONTENT_JFR,
    CONTENT_PERF_TEXT,
    CONTENT_UNUSABLE, /* samples in a form that is not read */
    CONTENT_MANGLED,  /* a recording that was taken for text */
} ContentKind;

typedef struct {
    ContentKind kind;
    const char *cause; /* why it cannot be read, for the last two kinds */
} Content;

/* By the first bytes. */
Content content_recognise(Window *window);

/* Whether it is compressed or an archive. Moves the file's position. */
bool file_is_packed(int fd);

typedef enum { HOLDS_NO_RECORDING, HOLDS_UNREADABLE_DATA, HOLDS_RECORDING } Holding;

/* In a regular file. A damaged recording counts too. Moves the file's position. */
Holding file_search_for_recording(int fd);

/* Takes the extensions of containers off a name, and then ".jfr". Returns whether it had that. */
bool name_strip_extensions(Text *name);
/* Whether it is named like *.jfr or *.jfr.gz. */
bool name_promises_recording(const char *path);
