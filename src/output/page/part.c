#include "output/page/part.h"

#include "output/escape.h"
#include "output/gzip.h"

/* Level 1 makes a page 6 to 8% larger, and saves less than a tenth of the time. */
enum { GZIP_LEVEL = 4, TAG_BYTES = 56 };

Part part_pack(Buffer *plain)
{
    Part part = {0};
    Buffer packed = {0};
    gzip_append(&packed, buffer_as_text(plain), GZIP_LEVEL);
    base64_append(&part.base64, packed.data, packed.size);
    free(packed.data);
    plain->size = 0;
    return part;
}

int64_t part_size(const Part *part)
{
    return (int64_t)part->base64.size + TAG_BYTES;
}

void parts_release(Parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        free(parts->items[i].base64.data);
    free(parts->items);
    *parts = (Parts){0};
}
