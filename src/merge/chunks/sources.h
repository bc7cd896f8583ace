/* Makes a source of each process: its name, and the time that it recorded. */
#pragma once

#include "merge/chunks/merged.h"

/* Fills the dataset's sources, each chunk's source, shift and period, and the import's span. */
void sources_assign(Import *import);
