#include "cli/occupant.h"

#include "base/memory.h"
#include "cli/output_file.h"
#include "cli/signatures.h"
#include "input/recognition.h"
#include "input/window.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Shells pass pipes on descriptors below 256. */
enum { DESCRIPTORS_SEARCHED = 256 };

static size_t unpack_head(int fd, uint8_t *head)
{
    Unpacker *unpacker = unpacker_new(fd);
    bool is_compressed =
        unpacker_next(unpacker) && unpacker_is_packed(unpacker) && !*unpacker_name(unpacker);
    size_t size = is_compressed ? unpacker_read(unpacker, head, SIGNATURE_BYTES) : 0;
    unpacker_free(unpacker);
    return size;
}

static bool holds_format(int fd, const char *path, Format format)
{
    uint8_t *head = memory_bulk(SIGNATURE_BYTES, 1);
    size_t size = format == FORMAT_PPROF_GZIP ? unpack_head(fd, head)
                                              : file_read_at(fd, head, SIGNATURE_BYTES, 0);
    bool holds = signature_matches(format, (Text){(const char *)head, size},
                                   format_of_file_name(path) == format);
    free(head);
    return holds;
}

static Occupant occupant_in(int fd, const char *path, Format format)
{
    if (holds_format(fd, path, format))
        return OCCUPANT_EARLIER_OUTPUT;
    Holding holding = file_search_for_recording(fd);
    return holding == HOLDS_RECORDING         ? OCCUPANT_RECORDING
           : holding == HOLDS_UNREADABLE_DATA ? OCCUPANT_UNREADABLE
                                              : OCCUPANT_OTHER;
}

Occupant occupant_of(const char *path, Format format)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !status.st_size)
        return OCCUPANT_NONE;
    int fd = open(path, O_RDONLY);
    Occupant occupant = fd < 0 ? OCCUPANT_UNREADABLE : occupant_in(fd, path, format);
    if (fd >= 0)
        close(fd);
    return occupant != OCCUPANT_RECORDING && path_names_descriptor(path) ? OCCUPANT_NONE : occupant;
}

bool path_is_open_for_reading(const char *path)
{
    struct stat named, held;
    if (strcmp(path, "/dev/stdin") == 0)
        return true;
    if (stat(path, &named) != 0 || !(S_ISFIFO(named.st_mode) || path_names_descriptor(path)))
        return false;
    for (int fd = 0; fd < DESCRIPTORS_SEARCHED; fd++)
        if (fstat(fd, &held) == 0 && held.st_dev == named.st_dev && held.st_ino == named.st_ino &&
            (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY && !S_ISCHR(held.st_mode))
            return true;
    return false;
}
