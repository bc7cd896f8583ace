/* HotSpot's thread dump, as jdk.ThreadDump and jstack have it, from JDK 8 on. Any text may go in;
 * what is not understood is passed over. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

#include <stdint.h>

typedef struct {
    Text class_name; /* with dots, and without its module or class loader */
    Text method;
    int64_t line; /* 0 if unknown */
} DumpFrame;

#define DUMP_NOBODY SIZE_MAX

typedef struct {
    Text name;
    int64_t java_id, os_id; /* 0 if not given */
    Text state;             /* such as "WAITING (parking)"; may be empty */
    /* Leaf first. Those of a virtual thread that it carries come before its own. */
    size_t first_frame, frame_count;

    /* What it waits for, if anything. */
    Text lock_class;
    uint64_t lock_address;
    bool waits_for_notify; /* which no holder of the lock keeps it from */
    size_t holder;         /* an index into the threads, or DUMP_NOBODY */
    bool is_deadlocked;
} DumpThread;

/* All zeros is empty. */
typedef struct {
    VEC(DumpThread) threads;
    VEC(DumpFrame) frames;
} ThreadDump;

/* Replaces what `dump` holds. It borrows from `text`. */
void thread_dump_parse(ThreadDump *dump, Text text);
void thread_dump_release(ThreadDump *dump);
