/* What a row says of its thread: its stack, put right by its event's type and its sampled state. */
#pragma once

#include "merge/busy/members.h"
#include "merge/busy/stack_roles.h"

/* What is needed to read any row. */
typedef struct {
    const Import *import;
    const TimeRanges *wall_ms; /* by source */
    StackRoles *roles;
    bool *is_virtual; /* by thread */
} RowSetting;

/* Borrows `wall_ms`. No stack or symbol may be added while it lives. */
RowSetting row_setting_make(const Import *import, const TimeRanges *wall_ms);
void row_setting_release(RowSetting *setting);

/* What all rows of a piece have in common. */
typedef struct {
    const RowSetting *setting;
    const TimeRanges *wall_ms;
    unsigned kind;
    bool has_manner; /* the JDK leaves the frames that would tell it out of some events' stacks */
    Manner manner;
    bool unmounts;  /* a virtual thread leaves its carrier for such a wait */
    bool may_count; /* false if row_counts() is false for every row */
} RowReader;

RowReader row_reader_make(const RowSetting *setting, const DecodedChunk *chunk, const Piece *piece);

static inline int64_t row_middle_ns(const Rows *rows, size_t row)
{
    return rows->column[COLUMN_START][row] + rows->column[COLUMN_SPAN][row] / 2;
}

/* False where wall-clock samples tell of the row's time. They miss unmounted virtual threads. */
static inline bool row_counts(const RowReader *reader, const Rows *rows, size_t row)
{
    return reader->kind == PROFILE_WALL ||
           !wall_covers(reader->wall_ms, row_middle_ns(rows, row)) ||
           (reader->unmounts && reader->setting->is_virtual[rows->column[COLUMN_THREAD][row]]);
}

/* For a thread that runs, the activity is ACTIVITY_RUNNING or ACTIVITY_GC, and the manner
 * MANNER_WORK. */
Wait row_wait(const RowReader *reader, const Rows *rows, size_t row);
