#include "input/perf_text.h"

/* The header of a machine with hundreds of CPUs fits in the first. */
enum { LOOK_BYTES = 1 << 18, BLOCK_BYTES = 2 << 20, SAMPLE_LIMIT_BYTES = 64 << 20 };

static Text peek_text(Window *window, int64_t offset, size_t size)
{
    Cursor bytes = window_peek(window, offset, size);
    return (Text){(const char *)bytes.at, cursor_left(&bytes)};
}

PerfLikeness perf_text_likeness(Window *window)
{
    Text magic = peek_text(window, 0, JFR_MAGIC_BYTES);
    return jfr_has_magic((const uint8_t *)magic.data, magic.size)
               ? PERF_NOT
               : perf_likeness(peek_text(window, 0, LOOK_BYTES));
}

bool perf_text_next(Splitter *splitter, Extent *extent)
{
    size_t size = 0;
    for (size_t wanted = BLOCK_BYTES; !size; wanted *= 2) {
        Text text = peek_text(&splitter->window, splitter->offset, wanted);
        if (!text.size)
            return false;
        size =
            text.size < wanted || wanted >= SAMPLE_LIMIT_BYTES ? text.size : perf_last_sample(text);
    }
    *extent = (Extent){.offset = splitter->offset, .size = (int64_t)size};
    splitter->offset += extent->size;
    return true;
}
