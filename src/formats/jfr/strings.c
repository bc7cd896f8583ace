#include "formats/jfr/strings.h"

#include "base/memory.h"
#include "base/unicode.h"

static void read_units(Cursor *in, JfrStringTag tag, size_t limit, Buffer *out)
{
    size_t count = cursor_count(in), kept = LESSER(count, limit);
    uint32_t held = 0;
    for (size_t i = 0; i < kept; i++) {
        uint64_t unit = tag == JFR_STRING_UTF16 ? cursor_varint(in) : cursor_big_endian(in, 1);
        if (unit < 0x80 && !held)
            buffer_byte(out, (uint8_t)unit);
        else
            unicode_append(out, &held, unit);
    }
    unicode_finish(out, held);
    if (tag == JFR_STRING_UTF16)
        cursor_skip_varints(in, count - kept);
    else
        cursor_bytes(in, count - kept);
}

JfrStringTag jfr_string_read(Cursor *in, size_t limit, Buffer *out, uint64_t *key)
{
    JfrStringTag tag = (JfrStringTag)cursor_big_endian(in, 1);
    if (tag == JFR_STRING_POOLED) {
        *key = cursor_varint(in);
    } else if (tag == JFR_STRING_UTF8) {
        Text bytes = cursor_bytes(in, cursor_varint(in));
        unicode_append_utf8(out, text_slice(bytes, 0, LESSER(bytes.size, limit)));
    } else if (tag == JFR_STRING_UTF16 || tag == JFR_STRING_LATIN1) {
        read_units(in, tag, limit, out);
    } else if (tag > JFR_STRING_LATIN1) {
        cursor_fail(in);
    }
    return in->failed ? JFR_STRING_NULL : tag;
}

void jfr_string_skip(Cursor *in)
{
    uint64_t tag = cursor_big_endian(in, 1);
    if (tag == JFR_STRING_POOLED)
        cursor_varint(in);
    else if (tag == JFR_STRING_UTF8 || tag == JFR_STRING_LATIN1)
        cursor_bytes(in, cursor_varint(in));
    else if (tag == JFR_STRING_UTF16)
        cursor_skip_varints(in, cursor_count(in));
    else if (tag > JFR_STRING_LATIN1)
        cursor_fail(in);
}
