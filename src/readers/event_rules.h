/* Which events make which profile, and with what weight. A new kind of event is a new row. */
#pragma once

#include "model/kinds.h"

/* Where a rule's rows go: a TableKind, or one of these, which only inform the profiles. */
typedef enum {
    TARGET_CPU_OR_WALL = TABLE_KIND_COUNT, /* settled once the whole run is known */
    TARGET_FREE,
    TARGET_THREAD_START,
    /* What the recorder counted but did not keep; see exceptions.h and timers.h. */
    TARGET_THROWN,
    TARGET_LOST_SAMPLES,
    TARGET_WALL_POOL,
    TARGET_LIMIT
} Target;
_Static_assert(TARGET_LIMIT <= 64, "each target needs a bit in a TargetSet");

typedef enum {
    WHEN_ALWAYS,
    WHEN_JDK,
    WHEN_NOT_JDK,
    WHEN_MAIN_ENGINE, /* async-profiler 3.0+, in the default state */
    WHEN_WALL_ENGINE, /* async-profiler 3.0+, in any other */
    WHEN_OLD_ASPROF,  /* no default state to tell the two apart */
    WHEN_LOCK_PARK,
    WHEN_IDLE_PARK,
    WHEN_TRACED_LOCK, /* the JDK traced a virtual thread's park; see parks.h */
    WHEN_TRACED_WAIT,
    WHEN_TRACED_CALL, /* it traced any other method */
    WHEN_FLAGGED,     /* the field named as `flag` is true */
    WHEN_LASTING,     /* it has a duration */
} Condition;

typedef enum {
    QUIRK_NONE,
    QUIRK_FIRST_WEIGHT,   /* a thread's first weight reaches back before the recording */
    QUIRK_REPEATED,       /* each dump reports the same object again */
    QUIRK_RUNNING_TOTALS, /* its amounts count from some time long before */
} Quirk;

/* A field, and the column that it is added to, in that column's unit. A field of a struct is named
 * as in "heapSpace.reservedSize". Events with a COLUMN_JOIN_ID make rows together; see joins.h. */
typedef struct {
    const char *field;
    Column column;
} ValueRule;

enum { RULE_VALUE_LIMIT = 4 };

typedef struct {
    const char *type; /* NULL in the rule for any event type */
    unsigned target;
    /* Families measure the same thing. Per source and period, the lowest with rows counts.
     * 0 always counts. */
    unsigned family;
    Condition when;
    Quirk quirk;
    /* Field names; see jfr_field_named(). */
    const char *start;  /* "startTime" unless given */
    const char *thread; /* the sampled thread or the event's own, unless given */
    const char *span, *count, *flag;
    ValueRule values[RULE_VALUE_LIMIT];
    const char *scale; /* a float that multiplies the bytes */
    const char *leaf;  /* a class, the name of one, or a method */
    const char *tag;
    const char *only_tag; /* the value that `tag` must have, if any */
    const char *name;     /* of a request; without it, a JVM's own is named by its stack */
    const char *dump;     /* the text of a thread dump, which gives a row for each thread */
} EventRule;

extern const EventRule EVENT_RULES[];
extern const size_t EVENT_RULE_COUNT;
extern const EventRule ANY_EVENT_RULE, ANY_REQUEST_RULE, PERF_EVENT_RULE;
/* Apart from the others, as jdk.MethodTrace's settings say nothing of locks and waits. */
extern const EventRule TRACED_PARK_RULES[2];

/* The first rule for an event type and a target, or NULL. */
const EventRule *event_rule_find(Text type, unsigned target);

/* Those that have a rule for an event type. */
TargetSet event_rule_targets(Text type);

/* Whether parking on this class is waiting for a lock, not for work. */
bool is_lock_class(Text name);
