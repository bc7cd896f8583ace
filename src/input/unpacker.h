/* Streams the files inside a compressed file or an archive, nested ones too. Anything else
 * comes out as one file, unchanged. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Unpacker Unpacker;

/* Borrows `fd` and reads on from its current position. */
Unpacker *unpacker_new(int fd);
void unpacker_free(Unpacker *unpacker);

/* Moves to the next file. False at the end, or after a failure. */
bool unpacker_next(Unpacker *unpacker);
/* The current file's path in its archive; empty when it is in none. */
const char *unpacker_name(const Unpacker *unpacker);
/* Whether what has been read so far is compressed or an archive. */
bool unpacker_is_packed(const Unpacker *unpacker);

/* Returns less than `size` only at the file's end, or after a failure. */
size_t unpacker_read(Unpacker *unpacker, uint8_t *into, size_t size);

/* Why reading stopped early, or NULL. */
const char *unpacker_failure(const Unpacker *unpacker);
