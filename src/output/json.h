/* JSON is built with jansson. Text from a recording goes in through json_of_text() alone. */
#pragma once

#include "base/buffer.h"
#include "model/measure.h"

#include <jansson.h>

/* Any bytes may go in. Control characters become spaces. */
json_t *json_of_text(Text text);
json_t *json_of_range(TimeRange range);

/* Appends the value on one line, and frees it. */
void json_finish(Buffer *out, json_t *value);
