#include "output/escape.h"

#include "base/unicode.h"

#include <stdlib.h>

void html_text(Buffer *out, Text text)
{
    Buffer printable = {0};
    unicode_append_printable(&printable, text);
    for (size_t i = 0; i < printable.size; i++) {
        if (strchr("<>&\"'", printable.data[i]))
            buffer_printf(out, "&#%d;", printable.data[i]);
        else
            buffer_byte(out, printable.data[i]);
    }
    free(printable.data);
}

void base64_append(Buffer *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = (size + 2) / 3 * 4;
    uint8_t *at = buffer_room(out, length);
    for (size_t i = 0; i < size; i += 3, at += 4) {
        bool has_second = i + 1 < size, has_third = i + 2 < size;
        uint32_t group = (uint32_t)(bytes[i] << 16 | (has_second ? bytes[i + 1] << 8 : 0) |
                                    (has_third ? bytes[i + 2] : 0));
        at[0] = (uint8_t)digits[group >> 18];
        at[1] = (uint8_t)digits[group >> 12 & 63];
        at[2] = has_second ? (uint8_t)digits[group >> 6 & 63] : '=';
        at[3] = has_third ? (uint8_t)digits[group & 63] : '=';
    }
    out->size += length;
}
