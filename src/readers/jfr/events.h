/* Decodes the wanted events of a chunk into rows, its slices in parallel. */
#pragma once

#include "readers/jfr/resolver.h"

/* Space for each worker, kept from chunk to chunk. */
typedef struct EventScratch EventScratch;

EventScratch *event_scratch_new(unsigned worker_count);
void event_scratch_free(EventScratch *scratch, unsigned worker_count);

/* Fills the decoded chunk's pieces. Returns how many events were too short for their fields. */
size_t events_decode(Import *import, const JfrChunk *chunk, DecodedChunk *decoded,
                     Resolver *resolver, EventScratch *scratch);
