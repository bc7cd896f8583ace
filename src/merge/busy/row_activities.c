#include "merge/busy/row_activities.h"

#include "merge/busy/holdups.h"
#include "merge/busy/members.h"
#include "merge/busy/stack_roles.h"

struct RowActivities {
    const Import *import;
    TimeRanges *wall_ms;   /* by source */
    TimeRanges *pinned_ns; /* by thread */
    StackRoles *roles;
};

RowActivities *row_activities_new(Import *import, const Requests *requests)
{
    RowActivities *activities = NEW(RowActivities);
    *activities = (RowActivities){import, wall_coverage_ms(import)};
    activities->pinned_ns = holdups_add(import, requests, activities->wall_ms);
    activities->roles = stack_roles_new(import);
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
    stack_roles_free(activities->roles);
    free(activities);
}

bool row_activities_concern(const RowActivities *activities, const DecodedChunk *chunk,
                            const Piece *piece)
{
    const TimeRanges *wall_ms = &activities->wall_ms[chunk->merged->source];
    TimeRange own = range_in_ms(decoded_range_ns(chunk));
    size_t next = ranges_first_after(wall_ms, own.from);
    bool has_wall = next < wall_ms->count && wall_ms->items[next].from <= own.from &&
                    wall_ms->items[next].to >= own.to;
    return piece_tells_time(chunk, piece) && (!has_wall || piece->rule->target == PROFILE_WALL);
}

static bool is_pinned(const RowActivities *activities, const Rows *rows, size_t row)
{
    const TimeRanges *pinned = &activities->pinned_ns[rows->column[COLUMN_THREAD][row]];
    int64_t middle = rows->column[COLUMN_START][row] + rows->column[COLUMN_SPAN][row] / 2;
    size_t next = pinned->count ? ranges_first_after(pinned, middle) : 0;
    return next < pinned->count && pinned->items[next].from <= middle;
}

static Activity of_wall_sample(StackRole role, ThreadState state, bool may_idle)
{
    if (state == STATE_NONE || state == STATE_DEFAULT || state == STATE_RUNNABLE)
        return role.running;
    return may_idle && role.awaits_work ? ACTIVITY_IDLE : role.held;
}

static Activity of_duration(StackRole role, unsigned kind, bool may_idle)
{
    if (may_idle && role.awaits_work)
        return ACTIVITY_IDLE;
    return kind == PROFILE_LOCK ? ACTIVITY_LOCK : kind == PROFILE_IO ? ACTIVITY_IO : role.held;
}

void row_activities_find(RowActivities *activities, const DecodedChunk *chunk, const Piece *piece,
                         const Rows *rows, Request *const *within, uint8_t *out)
{
    unsigned kind = piece->rule->target;
    if (kind == CONTEXT_HOLDUPS) {
        memset(out, holdups_are_pauses(piece) ? ACTIVITY_GC : ACTIVITY_PINNED, rows->count);
        return;
    }
    const TimeRanges *wall_ms = &activities->wall_ms[chunk->merged->source];
    const int64_t *states = rows->column[COLUMN_STATE];
    for (size_t i = 0; i < rows->count; i++) {
        if (kind != PROFILE_WALL && (wall_covers(wall_ms, rows->column[COLUMN_START][i] + rows->column[COLUMN_SPAN][i] / 2) ||
                                     is_pinned(activities, rows, i))) {
            out[i] = ACTIVITY_NONE;
            continue;
        }
        StackRole role = stack_role(activities->roles, (StackId)rows->column[COLUMN_STACK][i]);
        bool may_idle = !within || !within[i] || within[i]->is_interleaved;
        out[i] = (uint8_t)(kind == PROFILE_CPU ? role.running
                           : kind == PROFILE_WALL
                               ? of_wall_sample(role, states ? states[i] : STATE_NONE, may_idle)
                               : of_duration(role, kind, may_idle));
    }
}
