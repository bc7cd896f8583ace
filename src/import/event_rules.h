/* Which events make which profile, and with what weight. A new kind of event is a new row. */
#pragma once

#include "profile/kinds.h"

/* Where a rule's rows go: a ProfileKind, or one of these, which only inform the profiles. */
typedef enum {
    TARGET_CPU_OR_WALL = TRACK_KIND_END, /* settled once the whole run is known */
    TARGET_FREE,
    TARGET_SPAN, /* for --latency and --tag */
    TARGET_THREAD_START,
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
    QUIRK_COUNTS_ERRORS,   /* the other events for these classes are echoes */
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
    const char *fallback;             /* for the amount, when that is 0 */
    const char *scale, *second_scale; /* floats; the first multiplies the amount */
    const char *leaf;                 /* a class, or the name of one */
    const char *tag;
} EventRule;

extern const EventRule EVENT_RULES[];
extern const size_t EVENT_RULE_COUNT;
extern const EventRule ANY_EVENT_RULE, PERF_EVENT_RULE;

/* For an event of perf that samples the CPU; NULL for others. With an amount, periods are time. */
const EventRule *event_rule_for_perf(Text event);

/* The first rule for an event type and a target, or NULL. TARGET_LIMIT matches any target. */
const EventRule *event_rule_find(Text type, unsigned target);

/* Whether parking on this class is waiting for a lock, not for work. */
bool is_lock_class(Text name);
