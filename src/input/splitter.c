#include "input/splitter.h"

#include "formats/jfr/legacy_metadata.h"
#include "formats/jfr/strings.h"

#include <inttypes.h>

enum {
    SEARCH_STEP_BYTES = 1 << 18,
    STRAY_LIMIT_BYTES = 256 << 20,
    RECORD_HEAD_BYTES = 64,
    REREAD_LIMIT = 100,
    LEGACY_METADATA_LIMIT_BYTES = 16 << 20,
};

/* Format 0.9 keeps its clock at its end. */
static bool complete_header(Window *window, int64_t offset, JfrHeader *header, Error *err)
{
    if (!jfr_header_is_legacy(header) || !jfr_header_has_offsets(header))
        return true;
    Cursor head = window_peek(window, offset + header->metadata_offset, 4);
    size_t size = (size_t)cursor_big_endian(&head, 4);
    Cursor record = window_peek(window, offset + header->metadata_offset,
                                LESSER(size, LEGACY_METADATA_LIMIT_BYTES));
    LegacyMetadata metadata = {0};
    bool valid = legacy_metadata_read(&metadata, header, record, err);
    legacy_metadata_release(&metadata);
    return valid;
}

/* A live JVM rewrites its header at each flush, so a plain file is read until two copies agree. */
static bool read_header(Window *window, int64_t offset, JfrHeader *header, Error *err)
{
    uint8_t last[JFR_HEADER_BYTES] = {0};
    for (unsigned reads = 0;; reads++) {
        Cursor bytes = window_peek(window, offset, JFR_HEADER_BYTES);
        size_t size = cursor_left(&bytes);
        bool valid = jfr_header_read(header, bytes.at, size, err);
        bool settled =
            memcmp(last, bytes.at, size) == 0 && !(valid && header->state == JFR_STATE_REWRITING);
        if (settled || window->stream || reads == REREAD_LIMIT)
            return valid && complete_header(window, offset, header, err);
        memcpy(last, bytes.at, size);
    }
}

static bool looks_like_metadata(Window *window, int64_t offset)
{
    Cursor in = window_peek(window, offset, RECORD_HEAD_BYTES);
    uint64_t size = cursor_varint(&in), type = cursor_varint(&in);
    cursor_varint(&in); /* start */
    uint64_t duration = cursor_varint(&in);
    cursor_varint(&in); /* id */
    uint64_t strings = cursor_varint(&in), tag = cursor_big_endian(&in, 1);
    return type == JFR_METADATA_TYPE && duration == 0 && strings >= 8 && size > 2 * strings &&
           size < JFR_CHUNK_LIMIT_BYTES && tag >= JFR_STRING_EMPTY && tag <= JFR_STRING_LATIN1;
}

static bool looks_like_checkpoint(Window *window, int64_t offset, int64_t chunk_end)
{
    Cursor in = window_peek(window, offset, RECORD_HEAD_BYTES);
    uint64_t size = cursor_varint(&in);
    return cursor_varint(&in) == JFR_CHECKPOINT_TYPE && size <= (uint64_t)(chunk_end - offset);
}

/* The magic alone proves nothing: checkpoints embed copies of their own chunk's header. */
bool splitter_starts_chunk(Window *window, int64_t offset)
{
    JfrHeader header;
    Error ignored;
    if (!read_header(window, offset, &header, &ignored))
        return false;
    if (jfr_header_is_legacy(&header))
        return jfr_header_has_offsets(&header);
    if (!jfr_header_has_offsets(&header))
        return looks_like_metadata(window, offset + JFR_HEADER_BYTES);
    return header.checkpoint_offset >= JFR_HEADER_BYTES && header.checkpoint_offset < header.size &&
           looks_like_metadata(window, offset + header.metadata_offset) &&
           looks_like_checkpoint(window, offset + header.checkpoint_offset, offset + header.size);
}

/* The start of the next chunk from `offset` on; else the input's end, or `limit` if that is first.
 */
static int64_t find_chunk(Window *window, int64_t offset, int64_t limit, bool forget)
{
    while (offset < limit) {
        if (forget)
            window_forget(window, offset);
        Cursor bytes = window_peek(window, offset, SEARCH_STEP_BYTES);
        size_t size = cursor_left(&bytes);
        const uint8_t *magic = memmem(bytes.at, size, JFR_MAGIC, JFR_MAGIC_BYTES);
        if (magic) {
            offset += magic - bytes.at;
            if (offset >= limit || splitter_starts_chunk(window, offset))
                break;
            offset += JFR_MAGIC_BYTES;
        } else if (size < SEARCH_STEP_BYTES) {
            offset += (int64_t)size;
            break;
        } else {
            offset += SEARCH_STEP_BYTES - JFR_MAGIC_BYTES;
        }
    }
    return LESSER(offset, limit);
}

static bool is_chunk_boundary(Window *window, int64_t offset)
{
    Cursor bytes = window_peek(window, offset - 1, 1 + JFR_MAGIC_BYTES);
    size_t size = cursor_left(&bytes);
    return size == 1 || (size > 1 && jfr_has_magic(bytes.at + 1, size - 1));
}

static void measure_chunk(Window *window, Extent *extent)
{
    const JfrHeader *header = &extent->header;
    int64_t body = extent->offset +
                   (jfr_header_is_legacy(header) ? JFR_LEGACY_HEADER_BYTES : JFR_HEADER_BYTES),
            end = body;
    if (jfr_header_has_offsets(header)) {
        int64_t declared_end = extent->offset + header->size;
        end = is_chunk_boundary(window, declared_end)
                  ? declared_end
                  : find_chunk(window, body, declared_end, false);
        extent->is_cut = end < declared_end;
    } else if (!is_chunk_boundary(window, body)) {
        end = find_chunk(window, body, extent->offset + JFR_CHUNK_LIMIT_BYTES, false);
    }
    extent->size = end - extent->offset;
}

static void skip_stray_bytes(Splitter *splitter, const Error *cause)
{
    int64_t start = splitter->offset, limit = start + STRAY_LIMIT_BYTES;
    Cursor first = window_peek(&splitter->window, start, JFR_MAGIC_BYTES);
    bool has_magic = jfr_has_magic(first.at, cursor_left(&first));
    splitter->offset = find_chunk(&splitter->window, start + 1, limit, true);
    Cursor next = window_peek(&splitter->window, splitter->offset, 1);
    splitter->has_ended = splitter->offset == limit || !cursor_left(&next);
    splitter->is_recording |= has_magic || !splitter->has_ended;

    /* An open chunk's producer leaves scratch bytes, and a shell may add a line end. */
    bool is_harmless =
        splitter->after_open_chunk || (splitter->has_ended && splitter->offset - start <= 2);
    if (!splitter->is_recording || (is_harmless && !has_magic && splitter->offset < limit))
        return;
    notes_add(splitter->notes, NOTE_DAMAGE, splitter->name, start,
              "%s%" PRId64 " bytes from byte %" PRId64 " are lost: %s",
              splitter->offset == limit ? "over " : "", splitter->offset - start, start,
              cause->message);
}

bool splitter_next(Splitter *splitter, Extent *extent)
{
    Window *window = &splitter->window;
    while (!splitter->has_ended) {
        Cursor first = window_peek(window, splitter->offset, 1);
        if (!cursor_left(&first))
            return false;
        *extent = (Extent){.offset = splitter->offset};
        Error cause;
        if (read_header(window, extent->offset, &extent->header, &cause)) {
            measure_chunk(window, extent);
            splitter->offset += extent->size;
            splitter->is_recording = true;
            splitter->after_open_chunk = !jfr_header_is_finished(&extent->header);
            return true;
        }
        skip_stray_bytes(splitter, &cause);
    }
    return false;
}

Outline extent_outline(const Extent *extent)
{
    const JfrHeader *header = &extent->header;
    return (Outline){.start_ns = header->start_ns,
                     .duration_ns = header->duration_ns,
                     .start_ticks = header->start_ticks,
                     .ticks_per_second = header->ticks_per_second,
                     .identity = header->start_ticks,
                     .version = header->major << 16 | header->minor,
                     .offset = extent->offset,
                     .size = extent->size,
                     .is_finished = jfr_header_is_finished(header),
                     .is_cut = extent->is_cut,
                     .lacks_constants = extent->is_cut || !jfr_header_has_offsets(header)};
}
