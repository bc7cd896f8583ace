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

/* Moves the bytes from `offset` on into a new block, and returns the old one. */
static Block move_to_new_block(Window *window, int64_t offset, size_t capacity)
{
    Block old = window->block;
    size_t dropped = (size_t)(offset - window->offset);
    window->size -= dropped;
    window->offset = offset;
    window->block = block_take(window->blocks, GREATER(capacity, window->size));
    if (window->size)
        memcpy(window->block.data, old.data + dropped, window->size);
    return old;
}

static void fill_from_stream(Window *window, size_t wanted)
{
    while (window->size < wanted && !window->has_ended) {
        if (wanted > window->block.capacity &&
            window->block.capacity < window->size + TRUSTED_BYTES / 2) {
            size_t ahead = LESSER(wanted, 2 * window->size + TRUSTED_BYTES);
            size_t capacity = GREATER(ahead, window->size + window->size / 2);
            block_give_back(window->blocks, move_to_new_block(window, window->offset, capacity));
        }
        size_t asked = LESSER(wanted, window->block.capacity) - window->size;
        size_t got = unpacker_read(window->stream, window->block.data + window->size, asked);
        window->size += got;
        window->has_ended = got < asked;
    }
}

Cursor window_peek(Window *window, int64_t offset, size_t size)
{
    if (!window->block.data)
        window->block = block_take(window->blocks, 4096);
    if (window->stream) {
        fill_from_stream(window, (size_t)(offset - window->offset) + size);
    } else {
        if (size > window->block.capacity) {
            block_give_back(window->blocks, window->block);
            window->block = block_take(window->blocks, size);
        }
        window->offset = offset;
        window->size = file_read_at(window->fd, window->block.data, size, offset);
    }
    size_t start = LESSER((size_t)(offset - window->offset), window->size);
    return cursor_over(window->block.data + start, LESSER(size, window->size - start));
}

static void drop_before(Window *window, int64_t offset)
{
    size_t dropped = (size_t)(offset - window->offset);
    window->size -= dropped;
    window->offset = offset;
    memmove(window->block.data, window->block.data + dropped, window->size);
}

void window_forget(Window *window, int64_t offset)
{
    /* Waiting until half can go keeps the copying linear. */
    if (window->stream && (size_t)(offset - window->offset) > window->size / 2)
        drop_before(window, offset);
}

Block window_take(Window *window, int64_t offset, int64_t end)
{
    size_t size = (size_t)(end - offset), start = (size_t)(offset - window->offset);
    if (start == 0 && size > window->size / 2)
        return move_to_new_block(window, end, 4096);
    Block copy = block_take(window->blocks, size);
    memcpy(copy.data, window->block.data + start, size);
    window_forget(window, end);
    return copy;
}

void window_release(Window *window)
{
    block_give_back(window->blocks, window->block);
    window->block = (Block){0};
}
