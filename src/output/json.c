#include "output/json.h"

#include "base/unicode.h"

enum { REAL_DIGITS = 15 };

json_t *json_of_text(Text text)
{
    Buffer printable = {0};
    unicode_append_printable(&printable, text);
    json_t *string = json_string(buffer_as_string(&printable));
    free(printable.data);
    return string;
}

json_t *json_of_range(TimeRange range)
{
    return json_pack("[I,I]", (json_int_t)range.from, (json_int_t)range.to);
}

static int append(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

void json_finish(Buffer *out, json_t *value)
{
    json_dump_callback(value, append, out, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
    json_decref(value);
}
