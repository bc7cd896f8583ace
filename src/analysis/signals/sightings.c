#include "analysis/signals/sightings.h"

static bool shows_life(TableKind kind)
{
    return kind_is_builtin_profile(kind) && kind != PROFILE_WALL && kind != PROFILE_BUSY &&
           kind != PROFILE_DUMPS;
}

int64_t *last_signs_of_life(const Inquest *inquest, const bool *threads, TimeRange ms)
{
    const Dataset *dataset = inquest->dataset;
    int64_t *last_ms = NEW_ARRAY(int64_t, dataset->threads.count);
    bool *is_sought = NEW_ARRAY(bool, dataset->sources.count);
    for (size_t i = 0; i < dataset->threads.count; i++)
        is_sought[dataset->threads.items[i].source] |= threads[i];
    Rows rows = {0};
    for (const Table *table = dataset->profiles.items;
         table < dataset->profiles.items + dataset->profiles.count; table++) {
        for (size_t s = 0; shows_life(table->kind) && s < table->segments.count; s++) {
            const Segment *segment = table->segments.items[s];
            if (!is_sought[dataset_source_of(dataset, segment)] ||
                !range_length(range_overlap(segment_time(segment), ms)))
                continue;
            rows.count = 0;
            segment_unpack_columns(segment, &rows,
                                   COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN) |
                                       COLUMN_BIT(COLUMN_THREAD));
            for (size_t i = 0; i < rows.count; i++) {
                int64_t thread = rows.column[COLUMN_THREAD][i],
                        end = rows.column[COLUMN_START][i] + rows.column[COLUMN_SPAN][i];
                if (threads[thread] && rows.column[COLUMN_START][i] < ms.to)
                    last_ms[thread] = GREATER(last_ms[thread], LESSER(end, ms.to));
            }
        }
    }
    rows_release(&rows);
    free(is_sought);
    return last_ms;
}

int64_t last_dump(Evidence *out, const Inquest *inquest, const Subject *subject)
{
    enum { OLDEST_MS = 120000 };
    Stretch end = {subject->span.source,
                   {GREATER(subject->span.ms.from, subject->span.ms.to - OLDEST_MS),
                    subject->span.ms.to + LATE_DUMP_MS}};
    Evidence all = evidence_in(inquest->dataset, inquest->survey->profiles[PROFILE_DUMPS], &end, 1);
    int64_t last_ms = 0;
    for (size_t i = 0; i < all.count; i++)
        last_ms = GREATER(last_ms, all.items[i].ms.from);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].ms.from == last_ms)
            VEC_PUSH(out, all.items[i]);
    free(all.items);
    return last_ms;
}
