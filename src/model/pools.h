/* Gathers threads into pools by their names. */
#pragma once

#include "model/dataset.h"

/* Threads of a pool differ in their last number: pool-1-thread-7 is in pool-1-thread-*. Fills
 * `pools`, and each thread's `pool`. */
void pools_assign(Dataset *dataset);
