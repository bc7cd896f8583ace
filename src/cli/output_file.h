/* Writes the output so that a failure or a signal leaves the old file whole
 * and no temporary one. One output may be open at a time. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path;
    char *target; /* what the temporary file is renamed to; NULL for pipes and devices */
} OutputFile;

/* Whether it names a descriptor, as /dev/stdout does. That file is added to, not replaced. */
bool path_names_descriptor(const char *path);

/* "-" is standard output. */
bool output_file_open(OutputFile *file, const char *path, Error *err);
/* Closes the file and puts it in place. The message is empty when a pipe's reader has left. */
bool output_file_commit(OutputFile *file, Error *err);
/* Closes the file, and leaves in place what was there. */
void output_file_discard(OutputFile *file);
/* Removes the temporary file, if there is one. Safe in a signal handler. */
void output_file_abandon(void);
