/* Tells the threads of all chunks apart, and names each once. */
#pragma once

#include "merge/chunks/merged.h"

/* Fills the dataset's threads, and the final id of each chunk's. Chunks know their sources. */
void threads_number(Import *import);
