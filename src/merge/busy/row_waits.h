/* What a row says of its thread: its stack, put right by its event's type and its sampled state. */
#pragma once

#include "merge/busy/stack_roles.h"

/* What all rows of a piece have in common. */
typedef struct {
    StackRoles *roles;
    unsigned kind;
    bool has_manner; /* the JDK leaves the frames that would tell it out of some events' stacks */
    Manner manner;
} RowReader;

RowReader row_reader_make(StackRoles *roles, const Piece *piece);

/* For a thread that runs, the activity is ACTIVITY_RUNNING or ACTIVITY_GC, and the manner
 * MANNER_WORK. */
static inline Wait row_wait(const RowReader *reader, const Rows *rows, size_t row)
{
    StackId stack = (StackId)rows->column[COLUMN_STACK][row];
    const int64_t *states = rows->column[COLUMN_STATE];
    bool is_wall = reader->kind == PROFILE_WALL;
    if (reader->kind == PROFILE_CPU || (is_wall && (!states || states[row] <= STATE_RUNNABLE))) {
        Activity activity = stack_running(reader->roles, stack);
        if (!is_wall || activity != ACTIVITY_WAIT)
            return (Wait){{MANNER_WORK}, activity == ACTIVITY_GC ? ACTIVITY_GC : ACTIVITY_RUNNING};
    }
    Wait wait = stack_waiting(reader->roles, stack);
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
