#include "readers/jfr/reader.h"

#include "formats/jfr/legacy.h"
#include "readers/jfr/chunk_facts.h"
#include "readers/jfr/chunk_times.h"
#include "readers/jfr/events.h"
#include "readers/jfr/lookback.h"

#include <inttypes.h>

struct JfrReader {
    Import *import;
    Side side;
    Feed *feed;
    Lookback *lookback;
    EventScratch *scratch;
    bool list_known_keys;
};

JfrReader *jfr_reader_new(Import *import, Side side, Feed *feed, unsigned intake_count)
{
    JfrReader *reader = NEW(JfrReader);
    *reader = (JfrReader){.import = import,
                          .side = side,
                          .feed = feed,
                          .lookback = lookback_new(import, feed, intake_count),
                          .scratch = event_scratch_new(workers_count(import->workers)),
                          .list_known_keys = feed_may_lack_constants(feed)};
    return reader;
}

void jfr_reader_free(JfrReader *reader)
{
    event_scratch_free(reader->scratch, workers_count(reader->import->workers));
    lookback_free(reader->lookback);
    free(reader);
}

void jfr_reader_set_intake_active(JfrReader *reader, size_t intake, bool is_active)
{
    lookback_set_intake_active(reader->lookback, intake, is_active);
}

static void note(JfrReader *reader, const RawChunk *raw, NoteLevel level, const Error *what)
{
    notes_add(&reader->import->dataset->notes, level, raw->name, raw->extent.offset,
              "the chunk at byte %" PRId64 " %s", raw->extent.offset, what->message);
}

static void note_unreadable(JfrReader *reader, const RawChunk *raw, const Error *cause)
{
    const Extent *extent = &raw->extent;
    bool is_unfinished = !jfr_header_has_offsets(&extent->header);
    reader->import->unflushed_chunks += is_unfinished;
    Error what;
    if (is_unfinished)
        error_set(&what, "is unfinished, and nothing readable had been flushed to it");
    else if (extent->is_cut)
        error_set(&what, "is lost: it is cut short, at %" PRId64 " of %" PRId64 " bytes",
                  extent->size, extent->header.size);
    else
        error_set(&what, "is lost (%" PRId64 " bytes, %.1f s): %s", extent->size,
                  (double)extent->header.duration_ns / SECOND_NS, cause->message);
    note(reader, raw, is_unfinished ? NOTE_REMARK : NOTE_DAMAGE, &what);
}

static void note_losses(JfrReader *reader, const OpenChunk *open, size_t malformed_events)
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
        note(reader, &open->raw, NOTE_REMARK, &what);
        return;
    }
    note(reader, &open->raw, NOTE_DAMAGE, &what);
}

void jfr_reader_add(JfrReader *reader, RawChunk raw, size_t intake, unsigned worker)
{
    Import *import = reader->import;
    OpenChunk open = {.raw = raw};
    Error cause = {""};
    if (raw.extent.header.ticks_per_second > 0)
        open.chunk =
            (jfr_header_is_legacy(&raw.extent.header) ? jfr_legacy_chunk_new : jfr_chunk_new)(
                &raw.extent.header, raw.data, (size_t)raw.extent.size, &cause);
    if (!open.chunk) {
        note_unreadable(reader, &raw, &cause);
        feed_give_back(reader->feed, &raw);
        return;
    }
    DecodedChunk *decoded = open.decoded =
        decoded_chunk_new(reader->side, raw.name, raw.file_number, raw.position);
    decoded->outline = extent_outline(&raw.extent);
    chunk_facts_read(decoded, open.chunk);
    chunk_times_read(decoded, open.chunk);
    open.resolver = resolver_new(import, open.chunk, decoded);
    resolver_mark_threads(open.resolver);
    note_losses(reader, &open,
                events_decode(import, open.chunk, decoded, open.resolver, reader->scratch));
    if (reader->list_known_keys && decoded->producer == PRODUCER_ASPROF)
        resolver_list_known_keys(open.resolver, worker);
    lookback_add(reader->lookback, open, intake, worker);
}
