/* Reads the inputs into a finished dataset. */
#pragma once

#include "readers/options.h"

/* Appends profiles and notes to an empty dataset. On failure only its notes are of use. */
bool import_dataset(Dataset *dataset, const ImportOptions *options, Workers *workers, Error *err);
