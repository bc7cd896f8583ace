/* Decodes every chunk of the inputs, several at a time, and notes what was lost. */
#pragma once

#include "import/decoded.h"

/* Fills the import's chunks, in no particular order. Fails when an input is of no use at all. */
bool read_chunks(Import *import, Error *err);
