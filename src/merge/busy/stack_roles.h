/* What a stack alone says of its thread's activity. */
#pragma once

#include "merge/chunks/merged.h"
#include "model/activities.h"

/* How a thread waits, from the surest sign of having no work to none. */
typedef enum {
    MANNER_FETCH, /* a pool's own wait for a task, a selector, an acceptor */
    MANNER_QUEUE,
    MANNER_SIGNAL, /* a condition, a latch, a bare park */
    MANNER_SLEEP,
    MANNER_JOIN, /* for a result */
    MANNER_SOCKET,
    MANNER_STREAM, /* a file, or a pipe */
    MANNER_WORK,
} Manner;

typedef enum { ORIGIN_THREAD, ORIGIN_MAIN, ORIGIN_TASK } Origin;

enum { DEEPEST_PLACE = 7 };

/* Where a thread waits. */
typedef struct {
    uint8_t manner : 3;
    uint8_t depth : 3; /* the application's calls since the origin, without wrappers and helpers */
    uint8_t origin : 2;
} Place;

typedef struct {
    Place place;
    uint8_t activity : 3; /* unless it waits for work */
    uint8_t is_virtual : 1;
} Wait;

typedef struct StackRoles StackRoles;

/* No stack or symbol may be added while it lives. */
StackRoles *stack_roles_new(const Import *import);
void stack_roles_free(StackRoles *roles);

/* These work from any thread, and look at each stack once. */

/* For a thread that was sampled as running: ACTIVITY_RUNNING or ACTIVITY_GC, or ACTIVITY_WAIT where
 * its last frames say otherwise. */
Activity stack_running(StackRoles *roles, StackId stack);
/* For one that is not running. */
Wait stack_waiting(StackRoles *roles, StackId stack);
