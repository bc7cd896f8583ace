/* Decodes every chunk of the inputs, several at a time, and notes what was lost. */
#pragma once

#include "merge/chunks/merged.h"

/* Adds a side's chunks to the import's, in no particular order. Fails when an input is of no use at
 * all. */
bool read_chunks(Import *import, Side side, Error *err);
