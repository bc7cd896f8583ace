/* Hands a dataset to the writer of the chosen format. */
#pragma once

#include "cli/options.h"

/* The first profile that has the measure that the options ask for. NULL is a fault of usage. */
const Table *writing_choose_profile(const Dataset *dataset, const Options *options, Error *err);

/* Says in `outcome` what was written. */
bool writing_write(const Dataset *dataset, const Table *profile, Options *options,
                   Analysis *analysis, Workers *workers, Buffer *outcome, Error *err);
