/* Shows a file to the user. */
#pragma once

#include "base/error.h"

/* With $BROWSER, or the system's opener. Does not wait for it. */
bool browser_open(const char *path, Error *err);
