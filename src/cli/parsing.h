/* From the command line to Options. */
#pragma once

#include "cli/options.h"

/* `options` starts zeroed and borrows `argv`; release it even after a failure, which is always one
 * of usage. */
bool options_parse(Options *options, int argc, char **argv, Error *err);
void options_release(Options *options);
