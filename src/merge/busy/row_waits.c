#include "merge/busy/row_waits.h"

/* clang-format off */
static const struct {
    const char *type;
    Manner manner;
    bool unmounts;
} EVENT_WAITS[] = {
    {"jdk.ThreadSleep",      MANNER_SLEEP,  .unmounts = true},
    {"jdk.JavaMonitorWait",  MANNER_SIGNAL, .unmounts = true},
    {"jdk.JavaMonitorEnter", MANNER_WORK,   .unmounts = true},
    {"jdk.SocketRead",       MANNER_SOCKET, .unmounts = true},
    {"jdk.FileRead",         MANNER_STREAM},
};
/* clang-format on */

RowSetting row_setting_make(const Import *import, const TimeRanges *wall_ms)
{
    RowSetting setting = {import, wall_ms, stack_roles_new(import),
                          NEW_ARRAY(bool, import->dataset->threads.count)};
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        for (size_t i = 0; chunk->has_virtual_threads && i < chunk->threads.count; i++)
            setting.is_virtual[chunk->threads.items[i].final_id] |=
                chunk->threads.items[i].is_virtual;
    }
    return setting;
}

void row_setting_release(RowSetting *setting)
{
    stack_roles_free(setting->roles);
    free(setting->is_virtual);
}

static bool covers_whole(const TimeRanges *wall_ms, const DecodedChunk *chunk)
{
    TimeRange own = range_in_ms(decoded_range_ns(chunk));
    size_t next = ranges_first_after(wall_ms, own.from);
    return next < wall_ms->count && wall_ms->items[next].from <= own.from &&
           wall_ms->items[next].to >= own.to;
}

RowReader row_reader_make(const RowSetting *setting, const DecodedChunk *chunk, const Piece *piece)
{
    RowReader reader = {setting, &setting->wall_ms[chunk->merged->source], piece->rule->target};
    reader.unmounts =
        piece->rule->when == WHEN_TRACED_LOCK || piece->rule->when == WHEN_TRACED_WAIT;
    for (size_t i = 0; i < LENGTH(EVENT_WAITS); i++) {
        if (!text_is(piece->type, EVENT_WAITS[i].type))
            continue;
        reader.has_manner = true;
        reader.manner = EVENT_WAITS[i].manner;
        reader.unmounts = EVENT_WAITS[i].unmounts && chunk->has_virtual_threads;
    }
    reader.may_count =
        piece_tells_time(chunk, piece) &&
        (reader.kind == PROFILE_WALL || reader.unmounts || !covers_whole(reader.wall_ms, chunk));
    return reader;
}

Wait row_wait(const RowReader *reader, const Rows *rows, size_t row)
{
    StackRoles *roles = reader->setting->roles;
    StackId stack = (StackId)rows->column[COLUMN_STACK][row];
    const int64_t *states = rows->column[COLUMN_STATE];
    bool is_wall = reader->kind == PROFILE_WALL;
    if (reader->kind == PROFILE_CPU || (is_wall && (!states || states[row] <= STATE_RUNNABLE))) {
        Activity activity = stack_running(roles, stack);
        if (!is_wall || activity != ACTIVITY_WAIT)
            return (Wait){{MANNER_WORK}, activity == ACTIVITY_GC ? ACTIVITY_GC : ACTIVITY_RUNNING};
    }
    Wait wait = stack_waiting(roles, stack);
    if (reader->has_manner && wait.place.manner != MANNER_FETCH)
        wait.place.manner = reader->manner;
    if (reader->kind == PROFILE_LOCK || reader->kind == PROFILE_IO)
        wait.activity = reader->kind == PROFILE_LOCK ? ACTIVITY_LOCK : ACTIVITY_IO;
    /* A sampler sees a virtual thread only on its carrier. */
    if (is_wall && wait.is_virtual &&
        (wait.activity == ACTIVITY_WAIT || wait.activity == ACTIVITY_LOCK))
        wait.activity = ACTIVITY_PINNED;
    return wait;
}
