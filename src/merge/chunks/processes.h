/* Works out which chunks one process wrote. Runs of chunks join on evidence, and otherwise stay
 * apart: replicas in containers have the same pid, the same thread ids, and start together. */
#pragma once

#include "merge/chunks/merged.h"

/* Sets each chunk's source, counting from 0 in order of first appearance. Returns how many. */
size_t processes_find(Import *import);
