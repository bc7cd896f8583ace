/* Works out which process wrote each chunk. */
#pragma once

#include "import/decoded.h"

/* Fills the dataset's sources, each chunk's source, shift and period, and the import's span. */
void sources_assign(Import *import);

/* Fills the dataset's threads, and the final id of each chunk's. */
void sources_number_threads(Import *import);
