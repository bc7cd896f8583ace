#include "merge/reading.h"

#include "formats/jfr/legacy.h"
#include "readers/jfr/chunk_facts.h"
#include "readers/jfr/chunk_times.h"
#include "readers/jfr/events.h"
#include "readers/jfr/lookback.h"
#include "readers/perf/reader.h"

#include <inttypes.h>

typedef struct {
    Import *import;
    Feed *feed;
    Lookback *lookback;
    EventScratch *scratch;
    bool list_known_keys;
    Side side;
    PerfReader *perf;
} Reading;

static void note(Reading *reading, const RawChunk *raw, NoteLevel level, const Error *what)
{
    notes_add(&reading->import->dataset->notes, level, raw->name, raw->extent.offset,
              "the chunk at byte %" PRId64 " %s", raw->extent.offset, what->message);
}

static void note_unreadable(Reading *reading, const RawChunk *raw, const Error *cause)
{
    const Extent *extent = &raw->extent;
    bool is_unfinished = !jfr_header_has_offsets(&extent->header);
    reading->import->unflushed_chunks += is_unfinished;
    Error what;
    if (is_unfinished)
        error_set(&what, "is unfinished, and nothing readable had been flushed to it");
    else if (extent->is_cut)
        error_set(&what, "is lost: it is cut short, at %" PRId64 " of %" PRId64 " bytes",
                  extent->size, extent->header.size);
    else
        error_set(&what, "is lost (%" PRId64 " bytes, %.1f s): %s", extent->size,
                  (double)extent->header.duration_ns / SECOND_NS, cause->message);
    note(reading, raw, is_unfinished ? NOTE_REMARK : NOTE_DAMAGE, &what);
}

static void note_losses(Reading *reading, const OpenChunk *open, size_t malformed_events)
{
    const Extent *extent = &open->raw.extent;
    int64_t unread = (int64_t)open->chunk->unread_bytes;
    Error what;
    if (extent->is_cut) {
        error_set(&what,
                  "is cut short, at %" PRId64 " of %" PRId64
                  " bytes: its later events are lost, and so are the stacks that were defined "
                  "after the cut",
                  extent->size, extent->header.size);
    } else if (unread && jfr_header_has_offsets(&extent->header)) {
        error_set(&what, "has a damaged record: its last %" PRId64 " bytes are lost", unread);
    } else if (open->chunk->has_broken_constants) {
        error_set(&what, "has lost some stacks or names: %s", open->chunk->constants_error.message);
    } else if (malformed_events) {
        error_set(&what, "has damaged events: %zu are lost", malformed_events);
    } else {
        if (jfr_header_is_finished(&extent->header))
            return;
        error_set(&what, "is unfinished: read what had been flushed%s",
                  jfr_header_has_offsets(&extent->header)
                      ? ""
                      : "; stacks that no earlier chunk defines show as [no stack]");
        note(reading, &open->raw, NOTE_REMARK, &what);
        return;
    }
    note(reading, &open->raw, NOTE_DAMAGE, &what);
}

static void read_chunk(Reading *reading, RawChunk raw, size_t lane, unsigned worker)
{
    Import *import = reading->import;
    OpenChunk open = {.raw = raw};
    Error cause = {""};
    if (raw.extent.header.ticks_per_second > 0)
        open.chunk =
            (jfr_header_is_legacy(&raw.extent.header) ? jfr_legacy_chunk_new : jfr_chunk_new)(
                &raw.extent.header, raw.data, (size_t)raw.extent.size, &cause);
    if (!open.chunk) {
        note_unreadable(reading, &raw, &cause);
        feed_give_back(reading->feed, &raw);
        return;
    }
    DecodedChunk *decoded = open.decoded = NEW(DecodedChunk);
    *decoded = (DecodedChunk){.extent = raw.extent,
                              .side = reading->side,
                              .file_number = raw.file_number * SIDE_COUNT + reading->side,
                              .position = raw.position};
    decoded->file = arena_copy(&decoded->storage, text_of(raw.name));
    chunk_facts_read(decoded, open.chunk);
    chunk_times_read(decoded, open.chunk);
    open.resolver = resolver_new(import, open.chunk, decoded);
    resolver_mark_threads(open.resolver);
    note_losses(reading, &open,
                events_decode(import, open.chunk, decoded, open.resolver, reading->scratch));
    if (reading->list_known_keys && decoded->producer == PRODUCER_ASPROF)
        resolver_list_known_keys(open.resolver, worker);
    lookback_add(reading->lookback, open, lane, worker);
}

static void run_lane(void *context, size_t lane, unsigned worker)
{
    Reading *reading = context;
    lookback_set_lane_active(reading->lookback, lane, true);
    for (RawChunk raw; feed_next(reading->feed, &raw);) {
        if (reading->import->options->show_progress)
            reading->import->options->show_progress(raw.progress_bytes,
                                                    feed_total_bytes(reading->feed));
        if (raw.is_perf_text) {
            perf_reader_add(reading->perf, &raw);
            feed_give_back(reading->feed, &raw);
        } else {
            read_chunk(reading, raw, lane, worker);
        }
    }
    lookback_set_lane_active(reading->lookback, lane, false);
}

bool read_chunks(Import *import, Side side, Error *err)
{
    const StringList *inputs = &import->options->inputs;
    Feed *feed = feed_new(inputs->items + side, import->options->compares ? 1 : inputs->count,
                          &import->dataset->notes, err);
    if (!feed)
        return false;
    /* Workers beyond the lanes help with the slices of the chunks in work. */
    unsigned workers = workers_count(import->workers),
             lanes = LESSER(workers, feed_lane_limit(feed));
    Reading reading = {import,
                       feed,
                       lookback_new(import, feed, lanes),
                       event_scratch_new(workers),
                       feed_may_lack_constants(feed),
                       side,
                       perf_reader_new(import, side)};
    workers_run(import->workers, lanes, run_lane, &reading);
    event_scratch_free(reading.scratch, workers);
    lookback_free(reading.lookback);
    perf_reader_finish(reading.perf);
    bool usable = feed_check(feed, err);
    feed_free(feed);
    return usable;
}
