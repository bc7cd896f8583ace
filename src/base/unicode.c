#include "base/unicode.h"
#include "base/bits.h"

enum { REPLACEMENT = 0xfffd, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, LAST = 0x10ffff };

static void append_code_point(Buffer *out, uint32_t point)
{
    static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    buffer_byte(out, (uint8_t)(lead[following] | point >> 6 * following));
    while (following--)
        buffer_byte(out, 0x80 | (point >> 6 * following & 0x3f));
}

void unicode_finish(Buffer *out, uint32_t held)
{
    if (held)
        append_code_point(out, REPLACEMENT);
}

void unicode_append(Buffer *out, uint32_t *held, uint64_t unit)
{
    uint32_t high = *held, point = unit > LAST ? REPLACEMENT : (uint32_t)unit;
    bool is_low = (point & ~0x3ffu) == LOW_SURROGATE;
    *held = (point & ~0x3ffu) == HIGH_SURROGATE ? point : 0;
    if (high && is_low) {
        append_code_point(out, 0x10000 + ((high & 0x3ff) << 10) + (point & 0x3ff));
        return;
    }
    unicode_finish(out, high);
    if (!*held)
        append_code_point(out, is_low ? REPLACEMENT : point);
}

static uint32_t next_unit(Text bytes, size_t *at)
{
    uint8_t lead = (uint8_t)bytes.data[(*at)++];
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead > 0xf4)
        return REPLACEMENT;
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    unsigned following = 1u + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t unit = lead & (0x3fu >> following);
    for (unsigned i = 0; i < following; i++, (*at)++) {
        if (*at == bytes.size || (bytes.data[*at] & 0xc0) != 0x80)
            return REPLACEMENT;
        unit = unit << 6 | (bytes.data[*at] & 0x3f);
    }
    /* The one overlong form that Java writes is NUL as C0 80. */
    return unit >= least[following] || (unit == 0 && following == 1) ? unit : REPLACEMENT;
}

void unicode_append_utf8(Buffer *out, Text bytes)
{
    size_t at = 0;
    while (at + 8 <= bytes.size &&
           !(bits_load_little_endian((const uint8_t *)bytes.data + at) & BYTE_HIGH_BITS))
        at += 8;
    while (at < bytes.size && (uint8_t)bytes.data[at] < 0x80)
        at++;
    buffer_append(out, bytes.data, at);
    uint32_t held = 0;
    while (at < bytes.size)
        unicode_append(out, &held, next_unit(bytes, &at));
    unicode_finish(out, held);
}

void unicode_append_printable(Buffer *out, Text bytes)
{
    uint32_t held = 0;
    for (size_t at = 0; at < bytes.size;) {
        uint32_t unit = next_unit(bytes, &at);
        unicode_append(out, &held, unit < 0x20 || (unit >= 0x7f && unit < 0xa0) ? ' ' : unit);
    }
    unicode_finish(out, held);
}

void unicode_shorten(Buffer *text, size_t size)
{
    if (text->size <= size)
        return;
    for (text->size = size; text->size && (text->data[text->size] & 0xc0) == 0x80;)
        text->size--;
    buffer_string(text, "…");
}
