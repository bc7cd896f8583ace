/* The libFuzzer target for the parser of thread dumps. */
#include "base/buffer.h"
#include "formats/dump/thread_dump.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ThreadDump dump = {0};
    /* Copying each text has ASan check that it lies within the input. */
    Buffer texts = {0};
    thread_dump_parse(&dump, (Text){(const char *)data, size});
    for (size_t i = 0; i < dump.threads.count; i++) {
        const DumpThread *thread = &dump.threads.items[i];
        if ((thread->holder != DUMP_NOBODY && thread->holder >= dump.threads.count) ||
            thread->first_frame + thread->frame_count > dump.frames.count)
            abort();
        buffer_text(&texts, thread->name);
        buffer_text(&texts, thread->state);
        buffer_text(&texts, thread->lock_class);
    }
    for (size_t i = 0; i < dump.frames.count; i++) {
        buffer_text(&texts, dump.frames.items[i].class_name);
        buffer_text(&texts, dump.frames.items[i].method);
    }
    if (texts.size > size)
        abort();
    free(texts.data);
    thread_dump_release(&dump);
    return 0;
}
