/* libFuzzer targets: the whole program on one file. Each reader's target keeps the fuzzer on that
 * reader's inputs, and tools/fuzz seeds it with them. */
#include "cli/run.h"
#include "formats/jfr/header.h"
#include "formats/perf/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_for_this_reader(const uint8_t *data, size_t size)
{
    bool is_recording = jfr_has_magic(data, size) && size > 5;
#if defined READER_RECORDING
    return is_recording && data[5] != 0;
#elif defined READER_LEGACY
    return is_recording && data[5] == 0;
#else
    bool is_text = perf_likeness((Text){(const char *)data, size}) != PERF_NOT;
#ifdef READER_PERF
    return !is_recording && is_text;
#else
    return !is_recording && !is_text;
#endif
#endif
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    if (!is_for_this_reader(data, size))
        return 0;
    if (!file && !(file = tmpfile()))
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    if (ftruncate(fileno(file), 0) != 0 || pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    char *fields = size % 2 ? "--field=all" : "--field=port";
    char *argv[] = {"jfr2heatmap", "--jobs", "1", fields, "-o", "html", path, "/dev/null"};
    run(sizeof argv / sizeof *argv, argv);
    return 0;
}
