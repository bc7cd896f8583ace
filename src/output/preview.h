/* The totals that a page opens on, so that its first picture need not wait for millions of rows.
 * They are rows themselves, and hold the profile's first measure. */
#pragma once

#include "output/block.h"

/* The time that one row by time covers, or 0 when the profile gets no preview. */
int64_t preview_grain_ms(const Dataset *dataset, const Profile *profile);

void preview_by_time(Block *block, const Dataset *dataset, const Profile *profile);
void preview_by_stack(Block *block, const Dataset *dataset, const Profile *profile);
