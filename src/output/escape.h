/* The only ways in which text and data reach HTML. Any bytes may go in. */
#pragma once

#include "base/buffer.h"

void html_text(Buffer *out, Text text);
void base64_append(Buffer *out, const uint8_t *bytes, size_t size);
