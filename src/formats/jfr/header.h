/* The fixed header that starts each chunk of a recording. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "formats/limits.h"

#define JFR_MAGIC "FLR"

enum {
    JFR_MAGIC_BYTES = 4, /* with the NUL */
    JFR_HEADER_BYTES = 68,
    JFR_LEGACY_HEADER_BYTES = 16,
    JFR_FLAG_COMPRESSED_INTEGERS = 1,
    JFR_METADATA_TYPE = 0,
    JFR_CHECKPOINT_TYPE = 1,
    JFR_STATE_REWRITING = 255,
};

/* Offsets within a chunk are kept in 32 bits. Producers rotate at 12 to 100 MB. */
#define JFR_CHUNK_LIMIT_BYTES (INT64_C(2000) << 20)

typedef struct {
    unsigned major, minor;
    int64_t size, checkpoint_offset, metadata_offset;
    int64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    unsigned state; /* 0, or the flush counter of a chunk that the JDK has open */
} JfrHeader;

bool jfr_has_magic(const uint8_t *data, size_t size);

/* Fails unless `data` starts with a plausible header of a version that can be read. Of
 * format 0.9 this gives only the metadata offset; legacy_metadata_read() has the rest. */
bool jfr_header_read(JfrHeader *header, const uint8_t *data, size_t size, Error *err);

/* Whether the clock, size and offsets make sense. A wild duration becomes 0. */
bool jfr_header_check(JfrHeader *header, Error *err);

static inline bool jfr_header_is_legacy(const JfrHeader *header)
{
    return header->major == 0;
}

/* False while a producer has written no constants, and the declared size means nothing. */
static inline bool jfr_header_has_offsets(const JfrHeader *header)
{
    return header->metadata_offset != 0;
}

static inline bool jfr_header_is_finished(const JfrHeader *header)
{
    return header->state == 0 && jfr_header_has_offsets(header);
}

/* Ticks since the chunk's start; wraps rather than overflows on a wild value. */
static inline int64_t jfr_ticks_since_start(const JfrHeader *header, int64_t ticks)
{
    return (int64_t)((uint64_t)ticks - (uint64_t)header->start_ticks);
}
