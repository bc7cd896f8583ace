#include "input/layer.h"

#include "base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum {
    MAGIC_BYTES = 8,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    /* Small, because libarchive reports no count for a read that fails halfway. */
    ARCHIVE_STEP_BYTES = 1 << 14,
};

#define GZIP_MAGIC "\x1f\x8b"

void layer_break(Layer *layer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!layer->has_failed)
        vsnprintf(layer->failure.message, sizeof layer->failure.message, format, args);
    va_end(args);
    layer->has_failed = layer->is_broken = true;
}

static void fail_with_library(Layer *layer, la_ssize_t status)
{
    const char *cause = archive_error_string(layer->archive);
    cause = cause && *cause ? cause : "the data is damaged";
    /* libarchive has no way to widen zstd's window. */
    if (strstr(cause, "Frame requires too much memory"))
        layer_break(layer, "its zstd window is over the limit of 128 MiB; unpack it first with "
                           "`zstd -d --long=31`");
    else
        layer_break(layer, "unpacking failed: %.*s", (int)strcspn(cause, "\n"), cause);
    layer->is_broken = status == ARCHIVE_FATAL || layer->kind != LAYER_ARCHIVE;
}

static size_t produce(Layer *layer, uint8_t *into, size_t size);

/* Holds at least `wanted` bytes, unless they end first. Returns how many it holds. */
static size_t hold(Layer *layer, size_t wanted)
{
    size_t held = layer->held_end - layer->held_at;
    if (held >= wanted)
        return held;
    memmove(layer->block, layer->block + layer->held_at, held);
    for (size_t got = 1; got && held < wanted; held += got)
        got = produce(layer, layer->block + held, sizeof layer->block - held);
    layer->held_at = 0;
    return layer->held_end = held;
}

Text layer_peek(Layer *layer)
{
    size_t size = hold(layer, MAGIC_BYTES);
    return (Text){(const char *)layer->block + layer->held_at, size};
}

/* tar pads with zeros, and a shell may add a line end. Anything else may be a further stream
 * whose magic is damaged. */
static void expect_only_padding(Layer *layer)
{
    Layer *below = layer->below;
    for (; hold(below, 1); below->held_at++) {
        uint8_t byte = below->block[below->held_at];
        if (byte && byte != '\n' && byte != '\r') {
            layer_break(layer, "unpacking failed: other bytes follow the compressed data");
            return;
        }
    }
    layer->has_ended = true;
}

static size_t read_file(Layer *layer, uint8_t *into, size_t size)
{
    ssize_t got;
    do
        got = read(layer->fd, into, size);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        layer_break(layer, "reading failed: %s", strerror(errno));
    return (size_t)GREATER(got, 0);
}

/* With zlib, because libarchive does not check gzip's CRC. */
static size_t read_gzip(Layer *layer, uint8_t *into, size_t size)
{
    Layer *below = layer->below;
    z_stream *gzip = &layer->gzip;
    gzip->next_out = into;
    gzip->avail_out = (uInt)LESSER(size, LAYER_BLOCK_BYTES);
    while (gzip->avail_out && !layer->has_ended && !layer->has_failed) {
        gzip->avail_in = (uInt)hold(below, 1);
        gzip->next_in = below->block + below->held_at;
        int status = inflate(gzip, Z_NO_FLUSH);
        below->held_at = below->held_end - gzip->avail_in;
        if (status == Z_MEM_ERROR)
            memory_exhausted();
        if (status == Z_STREAM_END && text_starts_with(layer_peek(below), GZIP_MAGIC))
            inflateReset(gzip);
        else if (status == Z_STREAM_END)
            expect_only_padding(layer);
        else if (status == Z_BUF_ERROR)
            layer_break(layer, "unpacking failed: the gzip data is cut short");
        else if (status != Z_OK)
            layer_break(layer,
                        "unpacking failed: the gzip data is damaged (%s), so what was read of it "
                        "may be wrong",
                        gzip->msg ? gzip->msg : zError(status));
    }
    return (size_t)(gzip->next_out - into);
}

static size_t read_with_library(Layer *layer, uint8_t *into, size_t size)
{
    la_ssize_t got = archive_read_data(layer->archive, into, LESSER(size, ARCHIVE_STEP_BYTES));
    if (got < 0)
        fail_with_library(layer, got);
    if (got == 0 && layer->kind == LAYER_COMPRESSION) {
        /* Takes back what the library was given and did not use. */
        Layer *below = layer->below;
        int64_t unused = below->given_bytes - archive_filter_bytes(layer->archive, -1);
        below->held_at = below->held_end - LESSER((size_t)unused, below->held_end);
        expect_only_padding(layer);
    }
    return (size_t)GREATER(got, 0);
}

static size_t produce(Layer *layer, uint8_t *into, size_t size)
{
    layer->has_ended |= layer->has_failed;
    if (layer->has_ended)
        return 0;
    size_t got = layer->kind == LAYER_FILE   ? read_file(layer, into, size)
                 : layer->kind == LAYER_GZIP ? read_gzip(layer, into, size)
                                             : read_with_library(layer, into, size);
    layer->has_ended |= !got;
    layer->given_bytes += (int64_t)got;
    return got;
}

size_t layer_read(Layer *layer, uint8_t *into, size_t size)
{
    if (layer->held_at == layer->held_end)
        return produce(layer, into, size);
    size = LESSER(size, layer->held_end - layer->held_at);
    memcpy(into, layer->block + layer->held_at, size);
    layer->held_at += size;
    return size;
}

/* A failure below ends the data, as a cut would. The layer below keeps the cause. */
static la_ssize_t give_block(struct archive *archive, void *context, const void **block)
{
    Layer *below = context;
    size_t size = hold(below, 1);
    *block = below->block + below->held_at;
    below->held_at = below->held_end;
    return (la_ssize_t)size;
}

static la_int64_t seek_file(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    Layer *file = context;
    file->held_at = file->held_end;
    file->has_ended = false;
    off_t position = lseek(file->fd, (off_t)offset, whence);
    return position < 0 ? ARCHIVE_FATAL : position;
}

static Layer *layer_new(LayerKind kind, Layer *below)
{
    Layer *layer = memory_bulk(1, sizeof *layer);
    memset(layer, 0, offsetof(Layer, block));
    layer->kind = kind;
    layer->below = below;
    return layer;
}

Layer *layer_over_file(int fd)
{
    Layer *layer = layer_new(LAYER_FILE, NULL);
    layer->fd = fd;
    return layer;
}

static LayerKind kind_for(Text head)
{
    /* zstd, lz4, lz4's old format and xz. */
    static const char *const magics[] = {"\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18", "\x02\x21\x4c\x18",
                                         "\xfd\x37zXZ", NULL};
    bool is_bzip2 =
        text_starts_with(head, "BZh") && text_starts_with(text_slice(head, 4, head.size), "1AY&");
    bool is_skippable_frame = text_starts_with(text_slice(head, 1, head.size), "\x2a\x4d\x18");
    if (text_starts_with(head, GZIP_MAGIC))
        return LAYER_GZIP;
    return is_bzip2 || is_skippable_frame || text_starts_with_any(head, magics) ? LAYER_COMPRESSION
                                                                                : LAYER_ARCHIVE;
}

/* A decompressor and an archive are separate layers, because an archive ends before the
 * checksum of the compression around it, and libarchive would stop there. */
static void open_library(Layer *layer)
{
    Layer *below = layer->below;
    struct archive *archive = layer->archive = archive_read_new();
    if (!archive)
        memory_exhausted();
    if (layer->kind == LAYER_COMPRESSION) {
        archive_read_support_filter_zstd(archive);
        archive_read_support_filter_lz4(archive);
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_bzip2(archive);
    } else {
        archive_read_support_format_tar(archive);
        archive_read_support_format_zip(archive);
        if (below->kind == LAYER_FILE && lseek(below->fd, 0, SEEK_CUR) == below->given_bytes)
            archive_read_set_seek_callback(archive, seek_file);
    }
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    const char *ignored;
    if (archive_read_open(archive, below, NULL, give_block, NULL) != ARCHIVE_OK)
        fail_with_library(layer, ARCHIVE_FATAL);
    else if (layer->kind == LAYER_COMPRESSION && archive_filter_count(archive) < 2)
        layer_break(layer, "unpacking failed: the header of the compressed data is damaged");
    else if (layer->kind == LAYER_COMPRESSION)
        layer_next_member(layer, &ignored);
}

Layer *layer_over(Layer *below)
{
    Layer *layer = layer_new(kind_for(layer_peek(below)), below);
    if (layer->kind != LAYER_GZIP)
        open_library(layer);
    else if (inflateInit2(&layer->gzip, GZIP_WINDOW_BITS) != Z_OK)
        memory_exhausted();
    return layer;
}

Layer *layer_free(Layer *layer)
{
    Layer *below = layer->below;
    if (layer->kind == LAYER_GZIP)
        inflateEnd(&layer->gzip);
    if (layer->archive)
        archive_read_free(layer->archive);
    free(layer);
    return below;
}

static locale_t utf8_locale;

static void find_utf8_locale(void)
{
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8", ""};
    for (size_t i = 0; i < LENGTH(names) && !utf8_locale; i++)
        utf8_locale = newlocale(LC_CTYPE_MASK, names[i], (locale_t)0);
}

/* libarchive converts a name to the locale's encoding, and drops it where that cannot spell it. */
static int read_header(struct archive *archive, struct archive_entry **entry, const char **name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_utf8_locale);
    locale_t before = uselocale(utf8_locale);
    int status = archive_read_next_header(archive, entry);
    *name = status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(*entry) : NULL;
    *name = *name ? *name : "unnamed member";
    uselocale(before);
    return status;
}

MemberKind layer_next_member(Layer *layer, const char **name)
{
    while (!layer->is_broken) {
        layer->held_at = layer->held_end = 0;
        layer->given_bytes = 0;
        layer->has_failed = false;
        struct archive_entry *entry;
        int status = read_header(layer->archive, &entry, name);
        layer->has_ended = status == ARCHIVE_EOF;
        if (layer->has_ended)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            fail_with_library(layer, ARCHIVE_FATAL);
        else if (archive_format(layer->archive) == ARCHIVE_FORMAT_RAW)
            return MEMBER_UNPACKED;
        else if (archive_entry_filetype(entry) != AE_IFDIR && !archive_entry_hardlink(entry))
            return archive_entry_filetype(entry) == AE_IFREG ? MEMBER_FILE : MEMBER_SPECIAL;
    }
    return MEMBER_NONE;
}
