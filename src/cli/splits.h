/* The dimensions that the options ask a writer for. */
#pragma once

#include "cli/options.h"

/* Those of --by, then that of threads if the format has them, then the fields that it lists. */
Split split_make(const Dataset *dataset, const Options *options);
void split_release(Split split);
