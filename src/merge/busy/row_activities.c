#include "merge/busy/row_activities.h"

#include "merge/busy/holdups.h"
#include "merge/busy/idle_places.h"

struct RowActivities {
    const Import *import;
    TimeRanges *wall_ms;   /* by source */
    TimeRanges *pinned_ns; /* by thread */
    RowSetting setting;
    KeyMap idle_places;
};

RowActivities *row_activities_new(Import *import, const Requests *requests)
{
    RowActivities *activities = NEW(RowActivities);
    *activities = (RowActivities){import, wall_coverage_ms(import)};
    activities->pinned_ns = holdups_add(import, requests, activities->wall_ms);
    activities->setting = row_setting_make(import, activities->wall_ms);
    activities->idle_places = idle_places_find(&activities->setting);
    return activities;
}

void row_activities_free(RowActivities *activities)
{
    if (!activities)
        return;
    wall_coverage_free(activities->wall_ms, activities->import);
    for (size_t thread = 0; thread < activities->import->dataset->threads.count; thread++)
        free(activities->pinned_ns[thread].items);
    free(activities->pinned_ns);
    row_setting_release(&activities->setting);
    free(activities->idle_places.slots);
    free(activities);
}

bool row_activities_concern(const RowActivities *activities, const DecodedChunk *chunk,
                            const Piece *piece)
{
    return row_reader_make(&activities->setting, chunk, piece).may_count;
}

static bool is_pinned(const RowActivities *activities, const Rows *rows, size_t row)
{
    const TimeRanges *pinned = &activities->pinned_ns[rows->column[COLUMN_THREAD][row]];
    int64_t middle = row_middle_ns(rows, row);
    size_t next = pinned->count ? ranges_first_after(pinned, middle) : 0;
    return next < pinned->count && pinned->items[next].from <= middle;
}

/* async-profiler gives a virtual thread's request to its carrier, which goes back to its pool
 * whenever the request waits. */
static bool is_between_tasks(Place place)
{
    return place.manner == MANNER_FETCH && place.origin == ORIGIN_TASK && !place.depth;
}

static bool is_idle(const RowActivities *activities, uint32_t thread, Place place,
                    const Request *within)
{
    return within && !within->is_interleaved
               ? is_between_tasks(place)
               : idle_places_have(&activities->idle_places, thread, place);
}

void row_activities_find(RowActivities *activities, const DecodedChunk *chunk, const Piece *piece,
                         const Rows *rows, Request *const *within, uint8_t *out)
{
    if (piece->rule->target == CONTEXT_HOLDUPS) {
        memset(out, holdups_are_pauses(piece) ? ACTIVITY_GC : ACTIVITY_PINNED, rows->count);
        return;
    }
    RowReader reader = row_reader_make(&activities->setting, chunk, piece);
    for (size_t i = 0; i < rows->count; i++) {
        if (!row_counts(&reader, rows, i) || is_pinned(activities, rows, i)) {
            out[i] = ACTIVITY_NONE;
            continue;
        }
        Wait wait = row_wait(&reader, rows, i);
        uint32_t thread = (uint32_t)rows->column[COLUMN_THREAD][i];
        out[i] = is_idle(activities, thread, wait.place, within ? within[i] : NULL) ? ACTIVITY_IDLE
                                                                                    : wait.activity;
    }
}
