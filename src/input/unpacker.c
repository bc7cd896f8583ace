#include "input/unpacker.h"

#include "base/memory.h"
#include "jfr/header.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>

enum {
    NESTING_LIMIT = 4,
    BLOCK_BYTES = 1 << 17,
    /* Real recordings expand by 3 to 15. */
    EXPANSION_LIMIT = 500,
    EXPANSION_FREE_BYTES = 256 << 20,
};

typedef struct {
    struct archive *archive;
    /* Bytes of the current entry that were read to recognise it, or for the level inside. */
    uint8_t block[BLOCK_BYTES];
    size_t held_at, held_end;
} Level;

struct Unpacker {
    Level *levels[NESTING_LIMIT + 1];
    size_t depth;
    int64_t expanded_bytes;
    char name[1024];
    bool packed, failed;
    Error failure;
};

static void fail(Unpacker *unpacker, struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    if (!unpacker->failed)
        error_set(&unpacker->failure, "unpacking failed: %s",
                  cause ? cause : "the data is damaged");
    unpacker->failed = true;
}

static la_ssize_t read_entry(Level *level, uint8_t *into, size_t size)
{
    if (level->held_at == level->held_end)
        return archive_read_data(level->archive, into, size);
    size = LESSER(size, level->held_end - level->held_at);
    memmove(into, level->block + level->held_at, size);
    level->held_at += size;
    return (la_ssize_t)size;
}

static la_ssize_t feed_inner_level(struct archive *inner, void *context, const void **block)
{
    Level *outer = context;
    *block = outer->block;
    la_ssize_t size = read_entry(outer, outer->block, sizeof outer->block);
    if (size < 0)
        archive_copy_error(inner, outer->archive);
    return size;
}

static struct archive *push_level(Unpacker *unpacker)
{
    Level *level = memory_resize(NULL, 1, sizeof *level);
    level->held_at = level->held_end = 0;
    struct archive *archive = level->archive = archive_read_new();
    if (!archive)
        memory_exhausted();
    unpacker->levels[unpacker->depth++] = level;
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    return archive;
}

static void pop_level(Unpacker *unpacker)
{
    Level *level = unpacker->levels[--unpacker->depth];
    archive_read_free(level->archive);
    free(level);
}

Unpacker *unpacker_new(int fd)
{
    Unpacker *unpacker = NEW(Unpacker);
    struct archive *archive = push_level(unpacker);
    if (archive_read_open_fd(archive, fd, BLOCK_BYTES) != ARCHIVE_OK) {
        fail(unpacker, archive);
        unpacker->packed = true;
    }
    return unpacker;
}

void unpacker_free(Unpacker *unpacker)
{
    while (unpacker && unpacker->depth)
        pop_level(unpacker);
    free(unpacker);
}

/* An archive's member may be packed in its turn; libarchive finds out, on a level of its own. */
static bool descend_unless_recording(Unpacker *unpacker, Level *level)
{
    la_ssize_t size = archive_read_data(level->archive, level->block, JFR_HEADER_BYTES);
    if (size < 0) {
        fail(unpacker, level->archive);
        return true;
    }
    level->held_end = (size_t)size;
    if (size == 0 || jfr_has_magic(level->block, level->held_end))
        return false;
    if (unpacker->depth > NESTING_LIMIT) {
        error_set(&unpacker->failure, "archives are nested over %d deep, the limit", NESTING_LIMIT);
        unpacker->failed = true;
        return true;
    }
    struct archive *inner = push_level(unpacker);
    if (archive_read_open(inner, level, NULL, feed_inner_level, NULL) != ARCHIVE_OK)
        fail(unpacker, inner);
    return true;
}

bool unpacker_next(Unpacker *unpacker)
{
    while (unpacker->depth && !unpacker->failed) {
        Level *level = unpacker->levels[unpacker->depth - 1];
        level->held_at = level->held_end = 0;
        struct archive_entry *entry;
        int status = archive_read_next_header(level->archive, &entry);
        unpacker->packed |= archive_filter_count(level->archive) > 1;
        if (status == ARCHIVE_EOF) {
            pop_level(unpacker);
        } else if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            fail(unpacker, level->archive);
            unpacker->packed = true;
        } else if (archive_format(level->archive) == ARCHIVE_FORMAT_RAW) {
            return true;
        } else {
            const char *name = archive_entry_pathname(entry);
            snprintf(unpacker->name, sizeof unpacker->name, "%s", name ? name : "member");
            unpacker->packed = true;
            if (archive_entry_filetype(entry) == AE_IFREG &&
                !descend_unless_recording(unpacker, level))
                return true;
        }
    }
    return false;
}

const char *unpacker_name(const Unpacker *unpacker)
{
    return unpacker->name;
}

bool unpacker_is_packed(const Unpacker *unpacker)
{
    return unpacker->packed;
}

static void check_expansion(Unpacker *unpacker)
{
    int64_t packed_bytes = archive_filter_bytes(unpacker->levels[0]->archive, -1);
    if (unpacker->expanded_bytes <= EXPANSION_FREE_BYTES + EXPANSION_LIMIT * packed_bytes)
        return;
    error_set(&unpacker->failure, "it unpacks to over %d times its size, the limit",
              EXPANSION_LIMIT);
    unpacker->failed = true;
}

size_t unpacker_read(Unpacker *unpacker, uint8_t *into, size_t size)
{
    size_t done = 0;
    while (done < size && unpacker->depth && !unpacker->failed) {
        Level *level = unpacker->levels[unpacker->depth - 1];
        /* In small steps, because libarchive reports no count for a read that fails halfway. */
        la_ssize_t got = read_entry(level, into + done, LESSER(size - done, BLOCK_BYTES / 8));
        if (got < 0)
            fail(unpacker, level->archive);
        if (got <= 0)
            break;
        done += (size_t)got;
        unpacker->expanded_bytes += got;
        check_expansion(unpacker);
    }
    return done;
}

const char *unpacker_failure(const Unpacker *unpacker)
{
    return unpacker->failed ? unpacker->failure.message : NULL;
}
