#include "input/recognition.h"

#include "input/perf_text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEXT_BYTES = 1 << 18 };

static bool starts_with_magic(int fd)
{
    uint8_t magic[JFR_MAGIC_BYTES];
    return jfr_has_magic(magic, file_read_at(fd, magic, sizeof magic, 0));
}

static bool is_packed(int fd)
{
    Unpacker *unpacker = unpacker_new(fd);
    unpacker_next(unpacker);
    bool packed = unpacker_is_packed(unpacker);
    unpacker_free(unpacker);
    return packed;
}

static bool starts_like_perf(BlockPool *blocks, int fd)
{
    Window window = {blocks, fd};
    bool is_perf = perf_text_likeness(&window) != PERF_NOT;
    window_release(&window);
    return is_perf;
}

bool file_needs_streaming(BlockPool *blocks, int fd)
{
    return !starts_with_magic(fd) && (is_packed(fd) || starts_like_perf(blocks, fd));
}

bool file_holds_recording(const char *path)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return false;
    bool found = starts_with_magic(fd);
    BlockPool *blocks = block_pool_new();
    Notes ignored = {0};
    Unpacker *unpacker = found ? NULL : unpacker_new(fd);
    while (!found && unpacker_next(unpacker)) {
        Splitter splitter = {{blocks, .stream = unpacker}, path, &ignored};
        Cursor start = window_peek(&splitter.window, 0, TEXT_BYTES);
        /* Plain text can be long, and needs no search: the magic has a NUL. */
        splitter.has_ended = !memchr(start.at, 0, cursor_left(&start));
        Extent extent;
        found = perf_text_likeness(&splitter.window) != PERF_NOT ||
                splitter_next(&splitter, &extent) || splitter.is_recording;
        window_release(&splitter.window);
    }
    /* What cannot be unpacked may well be one. */
    found = found || (unpacker_failure(unpacker) && !text_ends_with(text_of(path), ".pb.gz"));
    notes_release(&ignored);
    block_pool_free(blocks);
    unpacker_free(unpacker);
    close(fd);
    return found;
}
