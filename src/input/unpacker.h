/* Streams the files inside a compressed file or an archive, nested ones too. Anything else
 * comes out as one file, unchanged. Damage outside any file comes out as an empty file, named
 * like the archive, that has failed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Unpacker Unpacker;

/* Borrows `fd` and reads on from its current position. */
Unpacker *unpacker_new(int fd);
void unpacker_free(Unpacker *unpacker);

/* Moves to the next file, also past one that has failed where its archive allows. */
bool unpacker_next(Unpacker *unpacker);
/* The current file's path through its archives; empty when it is in none. */
const char *unpacker_name(Unpacker *unpacker);
/* Whether what has been read so far is compressed or an archive. */
bool unpacker_is_packed(const Unpacker *unpacker);
/* Whether the current file is a link or a device, which has no content. */
bool unpacker_is_special(const Unpacker *unpacker);

/* Returns less than `size` only at the file's end, or after a failure. */
size_t unpacker_read(Unpacker *unpacker, uint8_t *into, size_t size);

/* Reads on by at most `limit` bytes to reach the current file's checksums. Returns why the file
 * cannot be trusted, or NULL. The name is then that of what is damaged, perhaps an archive. */
const char *unpacker_finish(Unpacker *unpacker, int64_t limit);
