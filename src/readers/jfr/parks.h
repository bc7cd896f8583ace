/* A virtual thread's park leaves an event only if it is pinned, or if the JDK traces the methods
 * that park. Neither event names what it waits for, so its stack has to. */
#pragma once

#include "readers/jfr/resolver.h"

typedef struct Park {
    FrameId lock;       /* the leaf for a lock's class, or NO_ID for any other wait */
    bool is_pinned;     /* it parks the carrier */
    bool has_own_event; /* it is part of a sleep, or of waiting for a socket */
} Park;

bool parks_are_made_by(Resolver *resolver, unsigned worker, uint64_t method_key);

/* NULL when the chunk does not define the stack. Valid until the worker's next call. */
const Park *park_of(Resolver *resolver, unsigned worker, uint64_t stack_key);

/* Whether a setting of jdk.MethodTrace's filter takes in every park. */
bool parks_are_traced_by(Text filter);
