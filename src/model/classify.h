/* --classify: says what the JVM was doing in a stack, in the categories that jfrconv has. */
#pragma once

#include "model/stack_table.h"

/* Adds a copy of each stack under a root such as "[gc]". Returns the copies' ids by the
 * originals'; free the array. */
StackId *classify_stacks(StackTable *stacks, Symbols *symbols);
