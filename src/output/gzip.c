#include "output/gzip.h"

#include "base/memory.h"

#include <libdeflate.h>

void gzip_append(Buffer *out, Text plain, int level)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        memory_exhausted();
    size_t bound = libdeflate_gzip_compress_bound(compressor, plain.size);
    uint8_t *packed = buffer_room(out, bound);
    out->size += libdeflate_gzip_compress(compressor, plain.data, plain.size, packed, bound);
    libdeflate_free_compressor(compressor);
}
