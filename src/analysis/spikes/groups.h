/* The spikes and stalls that stand out from the time on both sides: grouped, and explained. */
#pragma once

#include "analysis/spikes/spike.h"

/* What comes back on a schedule has a cause that can be found, and will come again. */
#define PERIODIC_WEIGHT 3

/* The few with the most impact. Free `items`, and each one's occurrences. */
Spikes spikes_find(Survey *survey);
