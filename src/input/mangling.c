#include "input/mangling.h"

#include "base/memory.h"
#include "formats/jfr/header.h"

enum { LEAST_LINE_FEEDS = 2, UTF16_MARK_BYTES = 2 };

#define UTF8_MARK "\xef\xbb\xbf"
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

bool mangling_has_only_crlf(Text head)
{
    size_t count = 0;
    for (size_t at; (at = text_find(head, "\n")) < head.size; count++) {
        if (at == 0 || head.data[at - 1] != '\r')
            return false;
        head = text_slice(head, at + 1, head.size);
    }
    return count >= LEAST_LINE_FEEDS;
}

bool mangling_narrow_utf16(Text head, Buffer *narrow)
{
    bool is_big_endian = text_starts_with(head, "\xfe\xff");
    if (!is_big_endian && !text_starts_with(head, "\xff\xfe"))
        return false;
    for (size_t at = UTF16_MARK_BYTES + is_big_endian; at < head.size; at += 2)
        buffer_byte(narrow, (uint8_t)head.data[at]);
    return true;
}

/* By the ASCII bytes of the magics of JFR, zip and gzip, which outlast any re-encoding. */
static bool started_as_recording(Text text)
{
    return jfr_has_magic((const uint8_t *)text.data, text.size) ||
           text_starts_with(text, "PK\3\4") || text_starts_with(text, "\x1f");
}

static bool is_utf16_recording(Text head)
{
    Buffer narrow = {0};
    bool is_recording =
        mangling_narrow_utf16(text_slice(head, 0, LESSER(head.size, 16)), &narrow) &&
        started_as_recording(buffer_as_text(&narrow));
    free(narrow.data);
    return is_recording;
}

static bool is_utf8_recording(Text head)
{
    size_t mark_size = text_starts_with(head, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    Text start = text_slice(head, mark_size, LESSER(head.size, JFR_HEADER_BYTES));
    return started_as_recording(start) &&
           (mark_size || text_find(start, UTF8_REPLACEMENT) < start.size);
}

bool mangling_is_base64(Text head)
{
    /* JFR, gzip, zip and zstd. */
    static const char *const magics[] = {"RkxSAA", "H4sI", "UEsDB", "KLUv/", NULL};
    /* certutil starts with a line of its own. */
    if (text_starts_with(head, "-----BEGIN"))
        head = text_slice(head, text_find(head, "\n") + 1, head.size);
    return text_starts_with_any(head, magics);
}

const char *mangling_cause(Text head)
{
    if (is_utf16_recording(head))
        return "it was re-encoded as UTF-16 text, as PowerShell's `>` does; copy it again as "
               "binary";
    if (is_utf8_recording(head))
        return "it was re-encoded as UTF-8 text, as PowerShell's `>` can do; copy it again as "
               "binary";
    if (jfr_has_magic((const uint8_t *)head.data, head.size) && mangling_has_only_crlf(head))
        return MANGLED_BY_CRLF;
    return NULL;
}
