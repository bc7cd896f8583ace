#include "merge/reading.h"

#include "readers/jfr/reader.h"
#include "readers/perf/reader.h"

typedef struct {
    Import *import;
    Feed *feed;
    JfrReader *jfr;
    PerfReader *perf;
} Reading;

static void run_intake(void *context, size_t intake, unsigned worker)
{
    Reading *reading = context;
    jfr_reader_set_intake_active(reading->jfr, intake, true);
    for (RawChunk raw; feed_next(reading->feed, &raw);) {
        if (reading->import->options->show_progress)
            reading->import->options->show_progress(raw.progress_bytes,
                                                    feed_total_bytes(reading->feed));
        if (raw.is_perf_text) {
            perf_reader_add(reading->perf, &raw);
            feed_give_back(reading->feed, &raw);
        } else {
            jfr_reader_add(reading->jfr, raw, intake, worker);
        }
    }
    jfr_reader_set_intake_active(reading->jfr, intake, false);
}

bool read_chunks(Import *import, Side side, Error *err)
{
    const StringList *inputs = &import->options->inputs;
    Feed *feed = feed_new(inputs->items + side, import->options->compares ? 1 : inputs->count,
                          &import->dataset->notes, err);
    if (!feed)
        return false;
    /* Workers beyond the intakes help with the slices of the chunks in work. */
    unsigned intakes = LESSER(workers_count(import->workers), feed_intake_limit(feed));
    Reading reading = {import, feed, jfr_reader_new(import, side, feed, intakes),
                       perf_reader_new(import, side)};
    workers_run(import->workers, intakes, run_intake, &reading);
    jfr_reader_free(reading.jfr);
    perf_reader_finish(reading.perf);
    bool usable = feed_check(feed, err);
    feed_free(feed);
    return usable;
}
