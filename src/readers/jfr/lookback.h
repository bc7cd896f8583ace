/* An event that spans a rotation can name a stack, class or thread that only the chunk before it
 * defines. This keeps a chunk's constants until its successor has been served, whichever of the
 * two is decoded first. Keys are never shared otherwise. */
#pragma once

#include "input/feed.h"
#include "readers/jfr/resolver.h"

typedef struct {
    RawChunk raw;
    JfrChunk *chunk;
    Resolver *resolver;
    DecodedChunk *decoded;
} OpenChunk;

typedef struct Lookback Lookback;

Lookback *lookback_new(Import *import, Feed *feed, unsigned intake_count);
void lookback_free(Lookback *lookback);
void lookback_set_intake_active(Lookback *lookback, size_t intake, bool is_active);

/* Takes over a chunk whose events are decoded, and adds it to the import's chunks. */
void lookback_add(Lookback *lookback, OpenChunk open, size_t intake, unsigned worker);
