/* When busy threads are held up, tells the victims from the threads that they wait for. */
#pragma once

#include "analysis/signals/scene.h"

/* Whether threads queue for connections, permits or a pool's workers, beyond what is usual. */
bool holdup_is_for_pool(const Scene *scene);

/* The code of the threads that such victims probably wait for; none if no added work shows. */
Suspects holdup_holders(const Scene *scene, Hold victims);

/* Fills in all but the occurrences. The kind becomes pool exhaustion, lock contention, or a shift
 * where the threads wait in calls of their own. */
void holdup_explain(Finding *finding, const Scene *scene);
