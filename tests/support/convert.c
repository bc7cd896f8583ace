#include "convert.h"

#include "base/memory.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static char scratch[] = "/tmp/jfr2heatmap-test-XXXXXX";
static Buffer output, messages;

int enter_scratch(void **state)
{
    setenv("TZ", "UTC", 1);
    return !mkdtemp(scratch) || chdir(scratch);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

int leave_scratch(void **state)
{
    free(output.data);
    free(messages.data);
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_recording(const char *path, const char *text)
{
    Buffer bytes = recording_from_text(text);
    write_file(path, bytes.data, bytes.size);
    free(bytes.data);
}

static const char *take_file(const char *path, Buffer *into)
{
    into->size = 0;
    int fd = open(path, O_RDONLY);
    for (ssize_t got; (got = read(fd, buffer_room(into, 1 << 16), 1 << 16)) > 0;)
        into->size += (size_t)got;
    close(fd);
    unlink(path);
    return buffer_as_string(into);
}

Result run_with(const char *arguments)
{
    char *copy = strdup(arguments), *argv[64] = {"jfr2heatmap"}, *rest = NULL;
    int argc = 1;
    while ((argv[argc] = strtok_r(argc == 1 ? copy : NULL, " ", &rest)))
        argc++;
    /* Only the stream is redirected, so that a sanitizer's report still reaches the terminal. */
    FILE *terminal = stderr;
    stderr = fopen("messages", "w");
    ExitStatus status = run(argc, argv);
    fclose(stderr);
    stderr = terminal;
    free(copy);
    return (Result){status, take_file("out.collapsed", &output), take_file("messages", &messages)};
}

Result convert(const char *options, const char *text)
{
    char arguments[512];
    snprintf(arguments, sizeof arguments, "%s in.jfr out.collapsed", options);
    write_recording("in.jfr", text);
    return run_with(arguments);
}
