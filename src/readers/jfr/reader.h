/* Turns JFR chunks into decoded ones, several at a time, and notes what was lost. */
#pragma once

#include "input/feed.h"
#include "readers/import_state.h"

typedef struct JfrReader JfrReader;

/* An intake is a loop that takes chunks from the feed, one after another. */
JfrReader *jfr_reader_new(Import *import, Side side, Feed *feed, unsigned intake_count);
void jfr_reader_free(JfrReader *reader);
void jfr_reader_set_intake_active(JfrReader *reader, size_t intake, bool is_active);

/* Adds the chunk to the import's, and gives `raw` back to the feed, now or later. */
void jfr_reader_add(JfrReader *reader, RawChunk raw, size_t intake, unsigned worker);
