/* Which events must be read besides those of the profiles that are wanted. */
#pragma once

#include "readers/event_rules.h"
#include "readers/options.h"

/* `has_endpoints` says that the chunk is Datadog's, whose endpoints take their time from samples.
 */
TargetSet with_companions(TargetSet targets, const ImportOptions *options, bool has_endpoints);
