/* Turns thread dumps into rows: one for each thread in each dump, with the chunk's own threads, and
 * with functions as sampled stacks have them. Nothing else of the text is kept. */
#pragma once

#include "readers/jfr/resolver.h"

/* Replaces `rows` with those of the rule's events at `offsets`. Returns how many are damaged. */
size_t dump_rows_read(Resolver *resolver, unsigned worker, const EventRule *rule,
                      const uint32_t *offsets, size_t count, Rows *rows);
