/* Reads the events of one type, one after another. For the few that describe a chunk. */
#pragma once

#include "formats/jfr/chunk.h"

typedef struct {
    const JfrChunk *chunk;
    const JfrEvents *events;
    size_t next;
    JfrPlan plan;
    JfrValues values; /* of the last event; 0 where a slot is unbound */
} JfrEventReader;

/* Returns the plan, for binding fields. `type` may be NULL. */
static inline JfrPlan *jfr_event_reader_start(JfrEventReader *reader, const JfrChunk *chunk,
                                              const JfrType *type)
{
    *reader = (JfrEventReader){chunk, jfr_chunk_events(chunk, type)};
    jfr_plan_init(&reader->plan, type);
    return &reader->plan;
}

/* False at the end. Passes over damaged events. */
static inline bool jfr_event_reader_next(JfrEventReader *reader)
{
    while (reader->next < reader->events->count) {
        Cursor in = jfr_event_payload(reader->chunk, reader->events->items[reader->next++]);
        jfr_plan_read(&reader->plan, &in, reader->values);
        if (!in.failed)
            return true;
    }
    return false;
}
