/* The only ways in which text reaches JSON or HTML. Any bytes may go in. */
#pragma once

#include "base/buffer.h"

/* With its quotes. Control characters become spaces. */
void json_string(Buffer *out, Text text);
/* A member's name and colon, after a comma where one is needed. `name` needs no escaping. */
void json_key(Buffer *out, const char *name);
/* The comma before an array's element, where one is needed. */
void json_element(Buffer *out);
void json_open_array(Buffer *out, const char *name);
/* Starts an object in an array. */
void json_open_element(Buffer *out);
void json_text_member(Buffer *out, const char *name, Text text);
void json_number_member(Buffer *out, const char *name, int64_t number);

void html_text(Buffer *out, Text text);
void base64_append(Buffer *out, const uint8_t *bytes, size_t size);
