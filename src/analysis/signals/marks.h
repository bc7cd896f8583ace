/* What the functions in a stack tell of a cause. */
#pragma once

#include "model/dataset.h"

typedef enum {
    MARK_POOL = 1 << 0,   /* takes a connection or a permit */
    MARK_QUEUE = 1 << 1,  /* takes from a queue, or puts into one */
    MARK_FUTURE = 1 << 2, /* waits for another thread's result */
    MARK_LOCK = 1 << 3,   /* of java.util.concurrent */
    MARK_TRANSFER = 1 << 4,
    MARK_TASK = 1 << 5, /* a pool's thread, or a virtual one */
    MARK_AWAITS_WORK = 1 << 6,
    MARK_SYSTEM_GC = 1 << 7,
    MARK_SLEEP = 1 << 8,
    MARK_ALLOCATION_STALL = 1 << 9,
    MARK_LOADS_CLASS = 1 << 10,
    MARK_DEFINES_CLASS = 1 << 11,
    MARK_STARTS_THREAD = 1 << 12,
    MARK_THROWS = 1 << 13,
    MARK_RECORDER = 1 << 14,
    MARK_COMPILER = 1 << 15,
    MARK_LIMIT = 1 << 16,
} Mark;

typedef uint32_t MarkSet;

/* One thread at a time may use it. */
typedef struct {
    const Dataset *dataset;
    MarkSet *of_function, *of_stack; /* with MARK_LIMIT once they are known */
} Marks;

Marks marks_make(const Dataset *dataset);
void marks_release(Marks *marks);

MarkSet marks_of_function(Marks *marks, FunctionId function);
MarkSet marks_of_stack(Marks *marks, uint32_t stack);
