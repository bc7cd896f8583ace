/* Which events make which profile, and with what weight. A new kind of event is a new row. */
#pragma once

#include "profile/kinds.h"

/* Where a rule's rows go: a ProfileKind, or one of these, which only inform the profiles. */
typedef enum {
    TARGET_CPU_OR_WALL = TRACK_KIND_END, /* settled once the whole run is known */
    TARGET_FREE,
    TARGET_SPAN, /* for --latency and --tag */
    TARGET_THREAD_START,
    /* What the recorder counted but did not keep; see exceptions.h and timers.h. */
    TARGET_THROWN,
    TARGET_LOST_SAMPLES,
    TARGET_WALL_POOL,
    TARGET_LIMIT
} Target;

typedef enum {
    WHEN_ALWAYS,
    WHEN_JDK,
    WHEN_MAIN_ENGINE, /* async-profiler 3.0+, in the default state */
    WHEN_WALL_ENGINE, /* async-profiler 3.0+, in any other */
    WHEN_OLD_ASPROF,  /* no default state to tell the two apart */
    WHEN_LOCK_PARK,
    WHEN_IDLE_PARK,
    WHEN_FLAGGED, /* the field named as `extra` is true */
} Condition;

typedef enum {
    QUIRK_NONE,
    QUIRK_AMOUNT_IS_TIME,  /* in the unit that the field declares */
    QUIRK_AMOUNT_IS_LOAD,  /* the sum of `scale` and `second_scale`, as shares of all CPUs */
    QUIRK_EXTRA_IS_THREAD, /* kept as the thread's id plus one; 0 for none */
    QUIRK_FIRST_WEIGHT,    /* a thread's first weight reaches back before the recording */
    QUIRK_REPEATED,        /* each dump reports the same object again */
    QUIRK_EXTRA_IS_SIZE,   /* of the sampled object, which tells how likely it was to be chosen */
} Quirk;

typedef struct {
    const char *type; /* NULL in the rule for any event type */
    unsigned target;
    /* Families measure the same thing. Per source and period, the lowest with rows counts.
     * 0 always counts. */
    unsigned family;
    Condition when;
    Quirk quirk;
    /* Field names; see jfr_field_named(). */
    const char *start; /* "startTime" unless given */
    const char *span, *count, *amount, *extra;
    const char *scale, *second_scale; /* floats; the first multiplies the amount */
    const char *leaf;                 /* a class, the name of one, or a method */
    const char *tag;
} EventRule;

extern const EventRule EVENT_RULES[];
extern const size_t EVENT_RULE_COUNT;
extern const EventRule ANY_EVENT_RULE, PERF_EVENT_RULE;

/* The first rule for an event type and a target, or NULL. */
const EventRule *event_rule_find(Text type, unsigned target);

/* Those that have a rule for an event type. */
ProfileSet event_rule_targets(Text type);

/* Whether parking on this class is waiting for a lock, not for work. */
bool is_lock_class(Text name);
