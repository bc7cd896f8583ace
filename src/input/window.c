#include "input/window.h"

#include "base/memory.h"

#include <errno.h>
#include <unistd.h>

/* A stream's declared sizes are believed only so far ahead of the bytes that have come. */
enum { TRUSTED_BYTES = 64 << 20 };

size_t file_read_at(int fd, uint8_t *into, size_t size, int64_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(fd, into + done, size - done, (off_t)(offset + (int64_t)done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

/* Moves the bytes from `offset` on into a new slab, and returns the old one. */
static Slab move_to_new_slab(Window *window, int64_t offset, size_t capacity)
{
    Slab old = window->slab;
    size_t dropped = (size_t)(offset - window->offset);
    window->size -= dropped;
    window->offset = offset;
    window->slab = slab_take(window->slabs, GREATER(capacity, window->size));
    if (window->size)
        memcpy(window->slab.data, old.data + dropped, window->size);
    return old;
}

static void fill_from_stream(Window *window, size_t wanted)
{
    while (window->size < wanted && !window->has_ended) {
        if (wanted > window->slab.capacity &&
            window->slab.capacity < window->size + TRUSTED_BYTES / 2) {
            size_t ahead = LESSER(wanted, 2 * window->size + TRUSTED_BYTES);
            size_t capacity = GREATER(ahead, window->size + window->size / 2);
            slab_give_back(window->slabs, move_to_new_slab(window, window->offset, capacity));
        }
        size_t asked = LESSER(wanted, window->slab.capacity) - window->size;
        size_t got = unpacker_read(window->stream, window->slab.data + window->size, asked);
        window->size += got;
        window->has_ended = got < asked;
    }
}

Cursor window_peek(Window *window, int64_t offset, size_t size)
{
    if (!window->slab.data)
        window->slab = slab_take(window->slabs, 4096);
    if (window->stream) {
        fill_from_stream(window, (size_t)(offset - window->offset) + size);
    } else {
        if (size > window->slab.capacity) {
            slab_give_back(window->slabs, window->slab);
            window->slab = slab_take(window->slabs, size);
        }
        window->offset = offset;
        window->size = file_read_at(window->fd, window->slab.data, size, offset);
    }
    size_t start = LESSER((size_t)(offset - window->offset), window->size);
    return cursor_over(window->slab.data + start, LESSER(size, window->size - start));
}

static void drop_before(Window *window, int64_t offset)
{
    size_t dropped = (size_t)(offset - window->offset);
    window->size -= dropped;
    window->offset = offset;
    memmove(window->slab.data, window->slab.data + dropped, window->size);
}

void window_forget(Window *window, int64_t offset)
{
    /* Waiting until half can go keeps the copying linear. */
    if (window->stream && (size_t)(offset - window->offset) > window->size / 2)
        drop_before(window, offset);
}

Slab window_take(Window *window, int64_t offset, int64_t end)
{
    size_t size = (size_t)(end - offset), start = (size_t)(offset - window->offset);
    if (start == 0 && size > window->size / 2)
        return move_to_new_slab(window, end, 4096);
    Slab copy = slab_take(window->slabs, size);
    memcpy(copy.data, window->slab.data + start, size);
    window_forget(window, end);
    return copy;
}

void window_release(Window *window)
{
    slab_give_back(window->slabs, window->slab);
    window->slab = (Slab){0};
}
