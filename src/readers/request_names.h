/* Which events are requests, and what those are called. See docs/requests.md. */
#pragma once

#include "base/buffer.h"

/* False for the event types of the JDK, of recorders, and of libraries that time their own work. */
bool is_application_event(Text type);

enum { NO_NAME_RANK = 100 };

/* Of an event's fields that hold text, the one with the lowest rank names the request. */
unsigned request_name_rank(Text field);

/* Appends the name without its query string, and with "*" for what looks like an id or address. */
void request_name_append(Buffer *out, Text recorded);
