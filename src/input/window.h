/* Looks at the bytes of a plain file or of a stream by offset. */
#pragma once

#include "base/cursor.h"
#include "base/text.h"
#include "input/slabs.h"
#include "input/unpacker.h"

/* Set `slabs` and either `fd` or `stream`; leave the rest zero. */
typedef struct {
    SlabPool *slabs;
    int fd;
    Unpacker *stream;
    Slab slab;
    int64_t offset; /* of the slab's first byte */
    size_t size;
    bool has_ended;
} Window;

/* Up to `size` bytes, valid until the next call. Fewer mean that the input ends. A stream keeps
 * all it has read until window_forget() or window_take(). */
Cursor window_peek(Window *window, int64_t offset, size_t size);

static inline Text window_peek_text(Window *window, int64_t offset, size_t size)
{
    Cursor bytes = window_peek(window, offset, size);
    return (Text){(const char *)bytes.at, cursor_left(&bytes)};
}

/* Promises that nothing before `offset` is wanted again. */
void window_forget(Window *window, int64_t offset);

/* Hands over a stream's bytes from `offset` to `end`, which have been peeked at. */
Slab window_take(Window *window, int64_t offset, int64_t end);

void window_release(Window *window);

/* Returns less than `size` only at the file's end, or when reading fails. */
size_t file_read_at(int fd, uint8_t *into, size_t size, int64_t offset);
