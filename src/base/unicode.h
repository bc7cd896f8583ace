/* Turns the encodings of a recording into valid UTF-8. What is invalid becomes U+FFFD. */
#pragma once

#include "base/buffer.h"

/* Appends one UTF-16 unit or code point. `*held` starts at 0 and keeps a high surrogate until
 * its partner comes; end a string with unicode_finish(). */
void unicode_append(Buffer *out, uint32_t *held, uint64_t unit);
void unicode_finish(Buffer *out, uint32_t held);

/* Accepts standard UTF-8 and Java's modified form, mixed at will. */
void unicode_append_utf8(Buffer *out, Text bytes);

/* As above, with a space for each control character, so that a terminal only prints it. */
void unicode_append_printable(Buffer *out, Text bytes);

/* If there are over `size` bytes, cuts them there, between two characters, and appends "…". */
void unicode_shorten(Buffer *text, size_t size);
