#include "cli/output_file.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

static char temporary_path[PATH_MAX + 32];
static atomic_bool has_temporary;

void output_file_abandon(void)
{
    /* Cleared last, or a second signal could end the process before the file is gone. */
    if (has_temporary)
        unlink(temporary_path);
    has_temporary = false;
}

static void abandon_and_die(int signal_number)
{
    output_file_abandon();
    raise(signal_number);
}

static void handle_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_handler = abandon_and_die, .sa_flags = (int)SA_RESETHAND}, old;
    for (size_t i = 0; i < LENGTH(fatal); i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    /* These come back as write errors instead. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static FILE *open_temporary(const char *target, mode_t mode)
{
    int directory_size = (int)(path_base_name(target) - target);
    snprintf(temporary_path, sizeof temporary_path, "%.*s.jfr2heatmap-XXXXXX", directory_size,
             target);
    /* Set first: removing the unfilled pattern does no harm, but missing the file would. */
    has_temporary = true;
    int fd = mkstemp(temporary_path);
    if (fd < 0)
        return NULL;
    /* Some file systems have no modes; the file is no less usable there. */
    (void)fchmod(fd, mode);
    return fdopen(fd, "wb");
}

bool path_names_descriptor(const char *path)
{
    static const char *const descriptors[] = {"/dev/fd/", "/proc/self/fd/", NULL};
    return strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 ||
           text_starts_with_any(text_of(path), descriptors);
}

bool output_file_open(OutputFile *file, const char *path, Error *err)
{
    handle_signals();
    *file = (OutputFile){.path = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (strcmp(path, "-") == 0) {
        *file = (OutputFile){stdout, "standard output", NULL};
    } else if ((exists && !S_ISREG(old.st_mode)) || path_names_descriptor(path)) {
        file->stream = fopen(path, "ab");
    } else {
        mode_t mask = umask(0);
        umask(mask);
        /* Through a link, so that the link stays one. */
        file->target = exists ? realpath(path, NULL) : strdup(path);
        if (file->target)
            file->stream = open_temporary(file->target, exists ? old.st_mode & 0777 : 0666 & ~mask);
    }
    if (file->stream)
        return true;
    error_set(err, "%s: %s", path, strerror(errno));
    output_file_abandon();
    free(file->target);
    return false;
}

bool output_file_commit(OutputFile *file, Error *err)
{
    int cause = ferror(file->stream) ? errno : 0;
    if (fclose(file->stream) != 0 && !cause)
        cause = errno;
    if (!cause && file->target && rename(temporary_path, file->target) != 0)
        cause = errno;
    if (cause)
        output_file_abandon();
    has_temporary = false;
    free(file->target);
    if (cause == EPIPE)
        return error_set(err, "%s", "");
    return !cause || error_set(err, "%s: %s", file->path, strerror(cause));
}

void output_file_discard(OutputFile *file)
{
    fclose(file->stream);
    output_file_abandon();
    has_temporary = false;
    free(file->target);
}
