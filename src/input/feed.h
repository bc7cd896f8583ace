/* Turns the inputs that a user names into a sequence of chunks. A chunk comes again only in a
 * better copy, or in a whole one of another size. Plain files are scanned ahead; compressed files,
 * archives and pipes are streamed. */
#pragma once

#include "input/splitter.h"

typedef struct {
    Extent extent;
    const uint8_t *data;
    Slab slab;        /* holds the data, unless that is mapped */
    const char *name; /* of its file, for messages; lives as long as the feed */
    size_t file_number;
    int64_t position; /* how many bytes the feed gave before it */
    bool is_last;     /* no chunk that is still to come can follow it */
    bool
        is_perf_text; /* whole samples of `perf script`; the extent has only an offset and a size */
    int64_t progress_bytes; /* how much of the files has been read, as they are on disk */
} RawChunk;

typedef struct Feed Feed;

/* An input is a file, a directory or "-". Returns NULL when one of them cannot be used. */
Feed *feed_new(const char *const *inputs, size_t input_count, Notes *notes, Error *err);
void feed_free(Feed *feed);

/* How many chunks may be in work at once, so that memory stays moderate. */
unsigned feed_intake_limit(const Feed *feed);
/* Of all files, as they are on disk; 0 when a pipe is among them. */
int64_t feed_total_bytes(const Feed *feed);
/* False when every chunk is known to be whole. */
bool feed_may_lack_constants(const Feed *feed);

/* Safe from any thread. False at the end. Give each chunk back. */
bool feed_next(Feed *feed, RawChunk *chunk);
void feed_give_back(Feed *feed, RawChunk *chunk);

/* Once, after the last chunk: notes the files left out, and fails when an input held no recording.
 */
bool feed_check(Feed *feed, Error *err);
