/* One step of unpacking: the file itself, or a decompressor or an archive that reads from the
 * layer below it. Each checks the checksums that its format has. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>
#include <zlib.h>

enum { LAYER_BLOCK_BYTES = 1 << 17 };

typedef enum {
    LAYER_FILE,
    LAYER_GZIP,
    LAYER_COMPRESSION,
    LAYER_ARCHIVE,
    LAYER_PLAIN, /* was taken for an archive, and passes its bytes on unchanged */
} LayerKind;

typedef struct Layer {
    LayerKind kind;
    struct Layer *below;
    int fd;
    z_stream gzip;
    struct archive *archive;
    int64_t given_bytes;      /* so far */
    size_t name_size;         /* for the unpacker */
    bool has_ended;           /* in an archive: the current member has */
    bool has_failed;          /* likewise */
    bool is_broken;           /* no further member can follow the failure */
    Error failure;            /* its cause */
    size_t held_at, held_end; /* the bytes of `block` that have been read but not passed on */
    uint8_t block[LAYER_BLOCK_BYTES];
} Layer;

/* Borrows `fd` and reads on from its current position. */
Layer *layer_over_file(int fd);
/* A decompressor where the magic of `below` calls for one, else an archive reader. It may have
 * failed already. */
Layer *layer_over(Layer *below);
/* Frees this layer alone, and returns the one below. */
Layer *layer_free(Layer *layer);

typedef enum { MEMBER_NONE, MEMBER_FILE, MEMBER_SPECIAL, MEMBER_UNPACKED } MemberKind;

/* Moves an archive to its next member, past directories and hard links. What is no archive has one
 * member, MEMBER_UNPACKED. MEMBER_NONE is the end, or a failure. */
MemberKind layer_next_member(Layer *layer, const char **name);

/* The next bytes, without taking them: enough for a magic, unless they end first. */
Text layer_peek(Layer *layer);
/* 0 at the end, and after a failure. */
size_t layer_read(Layer *layer, uint8_t *into, size_t size);

/* Only the first cause is kept. */
PRINTF_LIKE(2) void layer_break(Layer *layer, const char *format, ...);
