/* The JVM tells of one collection or one safepoint in several events that share an id, and a chunk
 * can end between them. Here they become one row: that of the first rule in EVENT_RULES, with the
 * greatest value in each column, from the first start to the last end of those that have a span.
 * An event without a span only lends its values, and is no row by itself. */
#pragma once

#include "merge/estimates/period.h"

void joins_apply(const Period *period);
