/* Appends the fields of a protocol buffer. */
#pragma once

#include "base/buffer.h"

enum { WIRE_VARINT = 0, WIRE_FIXED_64 = 1, WIRE_BYTES = 2 };

static inline void put_varint(Buffer *out, uint64_t value)
{
    uint8_t *start = buffer_room(out, 10), *at = start;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    out->size += (size_t)(at - start);
}

static inline void put_fixed_64(Buffer *out, uint64_t value)
{
    uint8_t *at = buffer_room(out, 8);
    for (unsigned i = 0; i < 8; i++)
        at[i] = (uint8_t)(value >> 8 * i);
    out->size += 8;
}

static inline void put_number(Buffer *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

/* So many bytes must follow. */
static inline void put_head(Buffer *out, unsigned field, size_t size)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, size);
}

static inline void put_bytes(Buffer *out, unsigned field, Text bytes)
{
    put_head(out, field, bytes.size);
    buffer_text(out, bytes);
}

/* Empties `message`. */
static inline void put_message(Buffer *out, unsigned field, Buffer *message)
{
    put_bytes(out, field, buffer_as_text(message));
    message->size = 0;
}
