/* Hands each chunk of the inputs to the reader of its format, several at a time. */
#pragma once

#include "readers/import_state.h"

/* Adds a side's chunks to the import's, in no particular order. Fails when an input is of no use at
 * all. */
bool read_chunks(Import *import, Side side, Error *err);
