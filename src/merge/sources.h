/* Makes a source of each process: its name, and the time that it recorded. */
#pragma once

#include "readers/decoded.h"

/* Fills the dataset's sources, each chunk's source, shift and period, and the import's span. */
void sources_assign(Import *import);
