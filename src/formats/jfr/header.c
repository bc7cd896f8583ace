#include "formats/jfr/header.h"

#include <inttypes.h>

#define YEAR_2100_NS INT64_C(4102444800000000000)

bool jfr_has_magic(const uint8_t *data, size_t size)
{
    return size >= JFR_MAGIC_BYTES && memcmp(data, JFR_MAGIC, JFR_MAGIC_BYTES) == 0;
}

bool jfr_header_check(JfrHeader *header, Error *err)
{
    /* It must not stretch the time axis: the events will tell instead. */
    if (header->duration_ns < 0 || header->duration_ns > DURATION_LIMIT_NS)
        header->duration_ns = 0;
    if (header->start_ns < 0 || header->start_ns >= YEAR_2100_NS || header->ticks_per_second <= 0)
        return error_set(err, "the chunk header's clock is invalid");
    if (!jfr_header_has_offsets(header))
        return true;
    if (header->size > JFR_CHUNK_LIMIT_BYTES)
        return error_set(err, "a chunk of %" PRId64 " bytes is over the limit of %" PRId64 " MiB",
                         header->size, JFR_CHUNK_LIMIT_BYTES >> 20);
    int64_t body = jfr_header_is_legacy(header) ? JFR_LEGACY_HEADER_BYTES : JFR_HEADER_BYTES;
    if (header->metadata_offset < body || header->metadata_offset >= header->size)
        return error_set(err, "the chunk header's size and offsets disagree");
    return true;
}

bool jfr_header_read(JfrHeader *header, const uint8_t *data, size_t size, Error *err)
{
    if (!jfr_has_magic(data, size))
        return error_set(err, "no JFR chunk header");
    Cursor in = cursor_over(data + JFR_MAGIC_BYTES, size - JFR_MAGIC_BYTES);
    *header = (JfrHeader){.major = (unsigned)cursor_big_endian(&in, 2)};
    header->minor = (unsigned)cursor_big_endian(&in, 2);
    if (header->major == 0 && header->minor == 9) {
        uint64_t offset = cursor_big_endian(&in, 8);
        header->metadata_offset = (int64_t)offset;
        return (!in.failed && offset < JFR_CHUNK_LIMIT_BYTES) ||
               error_set(err, "the chunk header is damaged");
    }
    int64_t *const longs[] = {&header->size,
                              &header->checkpoint_offset,
                              &header->metadata_offset,
                              &header->start_ns,
                              &header->duration_ns,
                              &header->start_ticks,
                              &header->ticks_per_second};
    for (size_t i = 0; i < sizeof longs / sizeof *longs; i++)
        *longs[i] = (int64_t)cursor_big_endian(&in, 8);
    header->state = (unsigned)(cursor_big_endian(&in, 2) >> 8);
    unsigned flags = (unsigned)cursor_big_endian(&in, 2);
    if (in.failed)
        return error_set(err, "the chunk header is cut short");
    if (header->major != 1 && header->major != 2)
        return error_set(err, "JFR format %u.%u is not supported", header->major, header->minor);
    /* JDK 8u and 11 fill in the header only when they close the chunk. */
    if (!jfr_header_has_offsets(header) && header->start_ns == 0) {
        header->ticks_per_second = header->duration_ns = 0;
        return true;
    }
    if (!(flags & JFR_FLAG_COMPRESSED_INTEGERS))
        return error_set(err, "recordings without compressed integers are not supported");
    return jfr_header_check(header, err);
}
