/* The kinds of table, and the states of a sampled thread. */
#pragma once

#include "base/text.h"
#include "model/measure.h"

/* In order of preference: text formats and the page start with the first that is present. */
typedef enum {
    PROFILE_CPU,
    PROFILE_CPU_TIME,
    PROFILE_WALL,
    PROFILE_ALLOC,
    PROFILE_LIVE,
    PROFILE_LOCK,
    PROFILE_WAIT,
    PROFILE_IO,
    PROFILE_EXCEPTIONS,
    PROFILE_NATIVEMEM,
    PROFILE_NATIVELOCK,
    PROFILE_TRACE,
    PROFILE_BUSY,
    PROFILE_REQUESTS,
    PROFILE_DUMPS,
    PROFILE_EVENT, /* one profile for each event type */
    PROFILE_KIND_COUNT,
    /* The context: tables that tell what the JVM did meanwhile. No filter but time applies. */
    CONTEXT_PAUSES = PROFILE_KIND_COUNT,
    CONTEXT_SAFEPOINTS,
    CONTEXT_LOAD,
    CONTEXT_HEAP,
    CONTEXT_COLLECTIONS,
    CONTEXT_STOPS, /* whole safepoints: a VM operation, and the wait for all threads before it */
    CONTEXT_STALLS,
    CONTEXT_PINNING,
    CONTEXT_EXPLICIT_GC,
    CONTEXT_THREAD_LOAD,
    CONTEXT_CONTAINER_CPU,
    CONTEXT_THROTTLING,
    CONTEXT_THREADS,
    CONTEXT_RESIDENT,
    CONTEXT_HOLDUPS, /* only for busy time, so filters do apply; see holdups.h */
    TABLE_KIND_COUNT
} TableKind;

/* A bit for each TableKind. */
typedef uint64_t TargetSet;
#define TARGET_BIT(kind) ((TargetSet)1 << (kind))
/* Those with a flag of their own, whose events are understood and so can be estimated from. */
#define BUILTIN_PROFILES ((TARGET_BIT(PROFILE_KIND_COUNT) - 1) & ~TARGET_BIT(PROFILE_EVENT))

/* The tables whose rows make up busy time. */
#define BUSY_MEMBERS                                                                               \
    (TARGET_BIT(PROFILE_CPU) | TARGET_BIT(PROFILE_WALL) | TARGET_BIT(PROFILE_LOCK) |               \
     TARGET_BIT(PROFILE_WAIT) | TARGET_BIT(PROFILE_IO) | TARGET_BIT(CONTEXT_HOLDUPS))

enum { MEASURE_LIMIT = 4 };

typedef struct {
    const char *flag, *title;
    const char *description;                    /* of its rows, for messages */
    const char *how_to_record;                  /* for when the input lacks it */
    Spread spread;                              /* what a row's span means */
    const Measure *measures[MEASURE_LIMIT + 1]; /* the page's default first; ends in NULL */
    bool is_track;   /* context that the page draws along its time axis */
    bool has_stacks; /* context whose rows have them, as all profiles' do */
} TableTraits;

extern const TableTraits TABLE_TRAITS[TABLE_KIND_COUNT];

/* Each takes a TableKind, or any other target of a rule, for which it is false. */
static inline bool kind_is_profile(unsigned kind)
{
    return kind < PROFILE_KIND_COUNT;
}

static inline bool kind_is_context(unsigned kind)
{
    return kind < TABLE_KIND_COUNT && !kind_is_profile(kind);
}

static inline bool kind_is_track(unsigned kind)
{
    return kind_is_context(kind) && TABLE_TRAITS[kind].is_track;
}

static inline bool kind_has_stacks(unsigned kind)
{
    return kind_is_profile(kind) || (kind_is_context(kind) && TABLE_TRAITS[kind].has_stacks);
}

/* It tells again of what other profiles hold, so no format of one profile takes it unasked. */
static inline bool kind_is_derived(unsigned kind)
{
    return kind == PROFILE_BUSY || kind == PROFILE_REQUESTS || kind == CONTEXT_HOLDUPS;
}

/* Filters apply to its rows. */
static inline bool kind_is_filtered(unsigned kind)
{
    return kind_is_profile(kind) || kind == CONTEXT_HOLDUPS;
}

/* Its rows explain those of other tables, and are no activity of their own. Links name threads by
 * number, so a thread that only such tables name is numbered after all others. */
static inline bool kind_is_supplement(unsigned kind)
{
    return kind == PROFILE_DUMPS || kind_is_derived(kind) ||
           (kind_is_context(kind) && !kind_is_track(kind));
}

static inline bool kind_is_builtin_profile(unsigned kind)
{
    return BUILTIN_PROFILES & TARGET_BIT(kind);
}

static inline bool kind_is_cpu(unsigned kind)
{
    return kind == PROFILE_CPU || kind == PROFILE_CPU_TIME;
}

/* Its rows are samples that a timer took at an interval. */
static inline bool kind_is_timed(unsigned kind)
{
    return kind_is_cpu(kind) || kind == PROFILE_WALL;
}

typedef enum {
    STATE_NONE,
    STATE_DEFAULT,
    STATE_RUNNABLE,
    STATE_SLEEPING,
    STATE_COUNT = 15
} ThreadState;

extern const char *const THREAD_STATE_NAMES[STATE_COUNT];

/* The first state whose name starts so, with or without "STATE_", in any case; else STATE_NONE. */
ThreadState thread_state_starting(Text name);
