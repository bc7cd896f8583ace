#include "input/perf_text.h"

#include "formats/perf/script.h"

enum { EXCERPT_BYTES = 2 << 20, SAMPLE_LIMIT_BYTES = 64 << 20 };

bool perf_text_next(Splitter *splitter, Extent *extent)
{
    size_t size = 0;
    for (size_t wanted = EXCERPT_BYTES; !size; wanted *= 2) {
        Text text = window_peek_text(&splitter->window, splitter->offset, wanted);
        if (!text.size)
            return false;
        size =
            text.size < wanted || wanted >= SAMPLE_LIMIT_BYTES ? text.size : perf_last_sample(text);
    }
    *extent = (Extent){.offset = splitter->offset, .size = (int64_t)size};
    splitter->offset += extent->size;
    return true;
}
