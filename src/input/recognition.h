/* Tells what a regular file is, by its content. */
#pragma once

#include "input/blocks.h"

#include <stdbool.h>

/* Whether it is compressed, an archive or perf text, and so cannot be scanned ahead. */
bool file_needs_streaming(BlockPool *blocks, int fd);

/* Whether it holds a recording, even a damaged one, whatever its name. */
bool file_holds_recording(const char *path);
