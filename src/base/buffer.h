/* A growing run of bytes. All zeros is empty; free `data`. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` bytes and returns where they go. The caller adds to `size`. */
static inline uint8_t *buffer_room(Buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_room(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void buffer_byte(Buffer *buffer, uint8_t byte)
{
    *buffer_room(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_text(Buffer *buffer, Text text)
{
    buffer_append(buffer, text.data, text.size);
}

static inline void buffer_string(Buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

/* JFR's varint: seven bits a byte, low bits first, but a ninth byte holds eight. */
static inline void buffer_varint(Buffer *buffer, uint64_t value)
{
    uint8_t *start = buffer_room(buffer, 9), *at = start;
    for (; value >= 0x80 && at < start + 8; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    buffer->size += (size_t)(at - start);
}

/* Text after its length. */
static inline void buffer_counted(Buffer *buffer, Text text)
{
    buffer_varint(buffer, text.size);
    buffer_text(buffer, text);
}

/* Many varints, and faster where their lengths are hard to foresee. */
void buffer_varints(Buffer *buffer, const int64_t *values, size_t count);

void buffer_decimal(Buffer *buffer, int64_t value);
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

/* Both are valid until the buffer next grows. */
Text buffer_as_text(const Buffer *buffer);
char *buffer_as_string(Buffer *buffer);
