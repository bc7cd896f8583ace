/* One trouble: when it occurred, what is behind it, and how it reads. */
#pragma once

#include "analysis/signals/contrast.h"

/* Causes come before their effects; see kinds.c. */
typedef enum {
    FINDING_DEADLOCK,
    FINDING_RUNAWAY_THREAD,
    FINDING_THREAD_LEAK,
    FINDING_MEMORY_LEAK,
    FINDING_EXPLICIT_GC,
    FINDING_SAFEPOINT,
    FINDING_ALLOCATION_STALL,
    FINDING_GC_THRASHING,
    FINDING_PINNING,
    FINDING_STUCK_THREADS,
    FINDING_POOL_EXHAUSTION,
    FINDING_REGRESSION,
    FINDING_OUTLIER_SOURCE,
    FINDING_BOTTLENECK,
    FINDING_GC_PAUSE,
    FINDING_LOCK_CONTENTION,
    FINDING_SHIFT,
    FINDING_SLOW_REQUESTS,
    FINDING_CPU_STARVATION,
    FINDING_PROCESS_PAUSE,
    FINDING_STALL,
    FINDING_CPU_SPIKE,
    FINDING_ALLOCATION_SPIKE,
    FINDING_IO_WAIT,
    FINDING_EXCEPTION_SPIKE,
    FINDING_KIND_COUNT
} FindingKind;

/* A bit for each FindingKind. */
typedef uint32_t FindingKinds;
#define FINDING_BIT(kind) ((FindingKinds)1 << (kind))

typedef enum {
    COURSE_SPIKE,   /* it stands out from the time on both sides, and no event states its cause */
    COURSE_PASSING, /* any other that began and ended */
    COURSE_ONGOING, /* it began, and lasts to the end */
    COURSE_STEADY,  /* it was there throughout */
} Course;

typedef struct {
    FindingKind kind;
    Course course;
    const Table *profile;     /* where it is best seen */
    VEC(Stretch) occurrences; /* in order of source and time */
    double period_ms;         /* or 0 */
    VEC(Stretch) moments; /* when the harm was done, where that is only part of the occurrences */
    bool is_diffuse;      /* no code sets it apart */
    bool may_be_older;    /* the readings that show it begin no earlier */
    double harm;          /* about the seconds of threads' work that it cost */
    Suspects suspects;
    const Table *suspects_profile;

    /* From its detector. */
    Buffer what;        /* a clause, such as "work stalls" */
    Buffer details;     /* sentences, each with a space after it */
    Buffer view;        /* keys for its link, each after a "&"; else it is set against the rest */
    const char *advice; /* NULL for its kind's */

    FindingKinds effects; /* of the findings that it has taken in */
    Buffer text, fragment;
} Finding;

typedef VEC(Finding) FindingList;

/* The share of busy time that counts as lost to a trouble that holds no thread up, such as garbage.
 */
#define SIDE_EFFECT_COST 0.1

/* Appends one, which stays in place until the next. */
Finding *finding_add(FindingList *list, FindingKind kind, const Table *profile);
/* Removes the last. */
void finding_withdraw(FindingList *list);
void finding_release(Finding *finding);

/* Joins it to the last one if they are of one source and at most `bridged_ms` apart. */
void finding_add_occurrence(Finding *finding, Stretch span, int64_t bridged_ms);
double finding_length_ms(const Finding *finding);

/* Sets `period_ms` if most occurrences keep one. */
void finding_find_period(Finding *finding);

/* Its own, and those of its effects. */
static inline FindingKinds finding_kinds(const Finding *finding)
{
    return FINDING_BIT(finding->kind) | finding->effects;
}

static inline bool finding_is_ongoing(const Finding *finding)
{
    return finding->course >= COURSE_ONGOING;
}

/* Whether that occurrence is the first in its source. */
static inline bool finding_enters_source(const Finding *finding, size_t index)
{
    return !index ||
           finding->occurrences.items[index].source != finding->occurrences.items[index - 1].source;
}

static inline FunctionId finding_culprit(const Finding *finding)
{
    return finding->suspects.count ? finding->suspects.functions[0] : NO_ID;
}

/* Appends text with these in it, each of which takes the next argument:
 * {s} seconds, {bytes}, {count}, {level} with one decimal, and {share} of 1, all doubles;
 * {function}, a FunctionId; {text}, a Text; and {string}. {ONE|MANY} takes none, and follows the
 * number before it. */
void phrase(Buffer *out, const Dataset *dataset, const char *format, ...);

/* Appends "&KEY=VALUE" to a link, with the value escaped. */
void link_append(Buffer *out, const char *key, Text value);

/* Appends `lead` and the culprit's name, if there is one. */
void finding_name_culprit(Finding *finding, const Dataset *dataset, const char *lead);
