/* Finds where each thread waits for work. A sleep or a read looks the same in a loop that has
 * nothing to do as in the work that the loop calls; the thread's other waits tell them apart. */
#pragma once

#include "merge/busy/row_waits.h"

/* Looks at every row that waits. Free the result's `slots`. */
KeyMap idle_places_find(const RowSetting *setting);

bool idle_places_have(const KeyMap *places, uint32_t thread, Place place);
