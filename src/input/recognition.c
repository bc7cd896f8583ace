#include "input/recognition.h"

#include "formats/perf/script.h"
#include "input/mangling.h"
#include "input/splitter.h"

#include <unistd.h>

/* perf's header on a machine with hundreds of CPUs fits in the second. */
enum { JFR_LOOK_BYTES = 1 << 14, TEXT_LOOK_BYTES = 1 << 18 };

static Content recognise_jfr(Window *window)
{
    const char *cause = mangling_cause(window_peek_text(window, 0, JFR_LOOK_BYTES));
    return cause && !splitter_starts_chunk(window, 0) ? (Content){CONTENT_MANGLED, cause}
                                                      : (Content){CONTENT_JFR};
}

static bool is_utf16_perf_text(Text head)
{
    Buffer narrow = {0};
    bool is_perf =
        mangling_narrow_utf16(head, &narrow) && perf_likeness(buffer_as_text(&narrow)) != PERF_NOT;
    free(narrow.data);
    return is_perf;
}

static Content recognise_other(Text head)
{
    const char *cause = mangling_cause(head);
    if (cause)
        return (Content){CONTENT_MANGLED, cause};
    if (mangling_is_base64(head))
        return (Content){CONTENT_UNUSABLE,
                         "it is encoded in base64; decode it first, as with `base64 -d`"};
    if (is_utf16_perf_text(head))
        return (Content){CONTENT_UNUSABLE,
                         "this perf text is in UTF-16, as PowerShell's `>` writes "
                         "it; convert it with `iconv -f UTF-16 -t UTF-8`"};
    switch (perf_likeness(head)) {
    case PERF_SCRIPT:
        return (Content){CONTENT_PERF_TEXT};
    case PERF_BINARY:
        return (Content){CONTENT_UNUSABLE,
                         "this is perf's binary format; convert it with `perf script`"};
    case PERF_WITHOUT_TIMES:
        return (Content){
            CONTENT_UNUSABLE,
            "this perf text has no times; add `time` to the fields of `perf script -F`"};
    default:
        return (Content){CONTENT_OTHER};
    }
}

static bool starts_with_magic(Window *window)
{
    Cursor magic = window_peek(window, 0, JFR_MAGIC_BYTES);
    return jfr_has_magic(magic.at, cursor_left(&magic));
}

Content content_recognise(Window *window)
{
    return starts_with_magic(window)
               ? recognise_jfr(window)
               : recognise_other(window_peek_text(window, 0, TEXT_LOOK_BYTES));
}

bool file_is_packed(int fd)
{
    Unpacker *unpacker = unpacker_new(fd);
    unpacker_next(unpacker);
    bool packed = unpacker_is_packed(unpacker);
    unpacker_free(unpacker);
    return packed;
}

static bool member_holds_recording(Unpacker *unpacker, SlabPool *slabs)
{
    Notes ignored = {0};
    Splitter splitter = {{slabs, .stream = unpacker}, "", &ignored};
    bool found = content_recognise(&splitter.window).kind != CONTENT_OTHER;
    /* Plain text can be long, and needs no search: the magic has a NUL. */
    Text head = found ? text_of("") : window_peek_text(&splitter.window, 0, TEXT_LOOK_BYTES);
    Extent extent;
    if (memchr(head.data, 0, head.size))
        found = splitter_next(&splitter, &extent) || splitter.is_recording;
    window_release(&splitter.window);
    notes_release(&ignored);
    return found;
}

Holding file_search_for_recording(int fd)
{
    lseek(fd, 0, SEEK_SET);
    SlabPool *slabs = slab_pool_new();
    Unpacker *unpacker = unpacker_new(fd);
    Holding holding = HOLDS_NO_RECORDING;
    while (holding != HOLDS_RECORDING && unpacker_next(unpacker)) {
        if (member_holds_recording(unpacker, slabs))
            holding = HOLDS_RECORDING;
        else if (unpacker_finish(unpacker, 0))
            holding = HOLDS_UNREADABLE_DATA;
    }
    unpacker_free(unpacker);
    slab_pool_free(slabs);
    return holding;
}

bool name_strip_extensions(Text *name)
{
    static const char *const extensions[] = {".gz",  ".tgz", ".zst", ".lz4", ".xz",
                                             ".bz2", ".zip", ".tar", ".jfr"};
    bool had_last = false;
    for (size_t i = 0; i < LENGTH(extensions); i++)
        if ((had_last = text_ends_with(*name, extensions[i])))
            name->size -= strlen(extensions[i]);
    return had_last;
}

bool name_promises_recording(const char *path)
{
    Text name = text_of(path_base_name(path));
    /* macOS keeps a file's attributes in one named "._" and the same. */
    return !text_starts_with(name, "._") && name_strip_extensions(&name);
}
