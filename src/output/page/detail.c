#include "output/page/detail.h"

#include "model/units.h"

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
static const int64_t GRAINS_MS[] = {SECOND_MS,      5 * SECOND_MS, 15 * SECOND_MS, 30 * SECOND_MS,
                                    MINUTE_MS,      2 * MINUTE_MS, 5 * MINUTE_MS,  10 * MINUTE_MS,
                                    30 * MINUTE_MS, HOUR_MS,       3 * HOUR_MS,    12 * HOUR_MS};
static const double RARE_SHARES[] = {1e-6, 1e-5, 1e-4, 1e-3};
/* Stacks are cut before time is left with fewer cells than this. */
enum { FEWEST_CELLS = 24 };
/* The time around findings may take this much of the page, at about so many bytes a row. */
#define FINE_SHARE 0.2
#define BYTES_PER_ROW 4.0
#define LEAST_MARGIN_MS (2 * SECOND_MS)

static int64_t whole_buckets(const Dataset *dataset, int64_t ms)
{
    return ceiling_divide(ms, dataset->resolution_ms) * dataset->resolution_ms;
}

/* An estimate, from when each segment's rows start. */
static double rows_within(const Dataset *dataset, TimeRange ms)
{
    double rows = 0;
    for (size_t p = 0; p < dataset->profiles.count; p++) {
        const Table *profile = &dataset->profiles.items[p];
        for (size_t s = 0; s < profile->segments.count; s++) {
            ValueRange starts = segment_range(profile->segments.items[s], COLUMN_START);
            TimeRange own = {starts.least, starts.most + 1};
            rows += (double)profile->segments.items[s]->count *
                    (double)range_length(range_overlap(own, ms)) / (double)range_length(own);
        }
    }
    return rows;
}

/* An occurrence, and some of the time before and after it. One that costs too much keeps its start.
 */
static TimeRange surroundings(const Dataset *dataset, TimeRange ms, double most_rows)
{
    int64_t margin = LEAST_MARGIN_MS + LESSER(range_length(ms), MINUTE_MS);
    TimeRange around = {ms.from - margin, ms.to + margin};
    double rows = rows_within(dataset, around);
    if (rows > most_rows) {
        int64_t length = (int64_t)((double)range_length(around) * most_rows / rows);
        around.from = ms.from - LESSER(margin, length / 4);
        around.to = around.from + length;
    }
    around = (TimeRange){whole_buckets(dataset, around.from), whole_buckets(dataset, around.to)};
    return range_overlap(around, dataset->axis_ms);
}

/* Each finding's first occurrence, then each one's second, and so on while there is room. */
static TimeRanges choose_fine_times(const Dataset *dataset, const Findings *findings, double rows)
{
    enum { MOST_TURNS = 100 };
    TimeRanges fine = {0};
    double most_each = rows / (double)GREATER(findings->list.count, 1);
    for (size_t turn = 0; turn < MOST_TURNS; turn++) {
        for (size_t f = 0; f < findings->list.count; f++) {
            const Finding *finding = &findings->list.items[f];
            if (turn >= finding->occurrences.count)
                continue;
            TimeRange around =
                surroundings(dataset, finding->occurrences.items[turn].ms, most_each);
            double cost = rows_within(dataset, around);
            if (range_length(around) && (!turn || cost <= rows)) {
                VEC_PUSH(&fine, around);
                rows -= cost;
            }
        }
    }
    ranges_unite(&fine, 0);
    return fine;
}

static int64_t recorded_length_ms(const Dataset *dataset)
{
    return LESSER(dataset_recorded_ms(dataset), range_length(dataset->axis_ms));
}

Ladder ladder_make(const Dataset *dataset, const Findings *findings, int64_t max_bytes)
{
    Ladder ladder = {0};
    Detail detail = {.fine_ms = choose_fine_times(dataset, findings,
                                                  FINE_SHARE * (double)max_bytes / BYTES_PER_ROW)};
    int64_t longest_ms = recorded_length_ms(dataset) / FEWEST_CELLS;
    for (size_t i = 0; i < LENGTH(GRAINS_MS) && (!i || GRAINS_MS[i] <= longest_ms); i++) {
        detail.grain_ms = whole_buckets(dataset, GRAINS_MS[i]);
        VEC_PUSH(&ladder, detail);
    }
    for (size_t i = 0; i < LENGTH(RARE_SHARES); i++) {
        detail.rare_share = RARE_SHARES[i];
        VEC_PUSH(&ladder, detail);
    }
    detail.fine_ms = (TimeRanges){0};
    VEC_PUSH(&ladder, detail);
    return ladder;
}

void ladder_release(Ladder *ladder)
{
    if (ladder->count)
        free(ladder->items[0].fine_ms.items);
    free(ladder->items);
}

void detail_describe(Buffer *out, const Detail *detail, int64_t max_bytes)
{
    buffer_string(out, "To fit ");
    units_append(out, (double)max_bytes, UNIT_BYTES);
    buffer_string(out, ", stacks are kept in steps of ");
    units_append(out, (double)detail->grain_ms * MS_NS, UNIT_NS);
    buffer_string(out, " and threads by pool");
    if (detail->rare_share)
        buffer_printf(out, ", and call paths under %g%% end in " RARE_STACKS,
                      100 * detail->rare_share);
    buffer_printf(out,
                  "%s. Totals are exact. For the detail, convert a part with --from and --to, "
                  "or raise --max-size.",
                  detail->fine_ms.count ? ", except where the findings first occur" : "");
}
