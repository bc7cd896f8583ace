#include "merge/reading.h"

#include "readers/jfr/reader.h"
#include "readers/perf/reader.h"

typedef struct {
    Import *import;
    Feed *feed;
    JfrReader *jfr;
    PerfReader *perf;
} Reading;

static void run_lane(void *context, size_t lane, unsigned worker)
{
    Reading *reading = context;
    jfr_reader_set_lane_active(reading->jfr, lane, true);
    for (RawChunk raw; feed_next(reading->feed, &raw);) {
        if (reading->import->options->show_progress)
            reading->import->options->show_progress(raw.progress_bytes,
                                                    feed_total_bytes(reading->feed));
        if (raw.is_perf_text) {
            perf_reader_add(reading->perf, &raw);
            feed_give_back(reading->feed, &raw);
        } else {
            jfr_reader_add(reading->jfr, raw, lane, worker);
        }
    }
    jfr_reader_set_lane_active(reading->jfr, lane, false);
}

bool read_chunks(Import *import, Side side, Error *err)
{
    const StringList *inputs = &import->options->inputs;
    Feed *feed = feed_new(inputs->items + side, import->options->compares ? 1 : inputs->count,
                          &import->dataset->notes, err);
    if (!feed)
        return false;
    /* Workers beyond the lanes help with the slices of the chunks in work. */
    unsigned lanes = LESSER(workers_count(import->workers), feed_lane_limit(feed));
    Reading reading = {import, feed, jfr_reader_new(import, side, feed, lanes),
                       perf_reader_new(import, side)};
    workers_run(import->workers, lanes, run_lane, &reading);
    jfr_reader_free(reading.jfr);
    perf_reader_finish(reading.perf);
    bool usable = feed_check(feed, err);
    feed_free(feed);
    return usable;
}
