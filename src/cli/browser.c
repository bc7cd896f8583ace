#include "cli/browser.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

bool browser_open(const char *path, Error *err)
{
    char *chosen = getenv("BROWSER");
    /* An absolute path cannot pass for an option or a URL. */
    char *argv[] = {chosen && *chosen ? chosen : OPENER, realpath(path, NULL), NULL};
    pid_t child;
    int cause = argv[1] ? posix_spawnp(&child, argv[0], NULL, NULL, argv, environ) : errno;
    free(argv[1]);
    return !cause ||
           error_set(err, "could not open it with %s: %s; BROWSER can name another program",
                     argv[0], strerror(cause));
}
