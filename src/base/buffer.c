#include "base/buffer.h"

#include "base/bits.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->capacity = GREATER(2 * buffer->capacity, buffer->size + extra + 64);
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_varints(Buffer *buffer, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count;) {
        uint8_t *start = buffer_room(buffer, 4 * (count - i) + 8), *at = start;
        for (; i < count && (uint64_t)values[i] < 1 << 28; i++) {
            uint64_t value = (uint64_t)values[i];
            /* Open a gap above each seven bits, and set it wherever more follows. */
            value = (value & 0x3fff) | (value & 0xfffc000) << 2;
            value = (value & 0x7f007f) | (value & 0x3f803f80) << 1;
            unsigned following = (bits_width(value | 1) - 1) / 8;
            bits_store_little_endian(at, value | UINT64_C(0x808080) >> (24 - 8 * following));
            at += following + 1;
        }
        buffer->size += (size_t)(at - start);
        if (i < count)
            buffer_varint(buffer, (uint64_t)values[i++]);
    }
}

void buffer_decimal(Buffer *buffer, int64_t value)
{
    char digits[20];
    size_t at = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--at] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--at] = '-';
    buffer_append(buffer, digits + at, sizeof digits - at);
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    va_start(args, format);
    vsnprintf((char *)buffer_room(buffer, size + 1), size + 1, format, args);
    va_end(args);
    buffer->size += size;
}

Text buffer_as_text(const Buffer *buffer)
{
    return (Text){buffer->size ? (const char *)buffer->data : "", buffer->size};
}

char *buffer_as_string(Buffer *buffer)
{
    *buffer_room(buffer, 1) = 0;
    return (char *)buffer->data;
}
