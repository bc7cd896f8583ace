/* Settles the stacks, classes and threads that a chunk names and does not define. */
#pragma once

#include "merge/chunks/merged.h"

/* async-profiler's keys persist through a run, so its chunks without constants borrow from all
 * earlier ones. What is still missing then counts as null. */
void gaps_close(Import *import);
