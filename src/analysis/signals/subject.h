/* One unbroken period of one source, with samples of what it did. Lasting troubles are sought in
 * these, so their cost does not grow with the recording. */
#pragma once

#include "analysis/signals/marks.h"
#include "analysis/signals/survey.h"
#include "model/activities.h"

/* Times weigh seconds. The recorder's work is left out, and so are the JVM's threads from the
 * application's signals. */
typedef enum {
    SIGNAL_RUNNING,
    SIGNAL_HELD, /* busy, but not running */
    SIGNAL_ALLOCATED,
    SIGNAL_THROWN,
    SIGNAL_READY,     /* running as busy time has it, which includes waiting for a core */
    SIGNAL_SURVIVING, /* live objects, at the time of their allocation */
    SIGNAL_UNFREED,   /* the same for native memory */
    SIGNAL_REQUESTS,
    SIGNAL_STALLED,
    SIGNAL_SYSTEM_GC,
    /* The JVM's. */
    SIGNAL_PAUSED,
    SIGNAL_COLLECTIONS,
    SIGNAL_COUNT
} Signal;

typedef struct {
    Stretch span;
    TimeRange settled_ms; /* the same, after any warm-up */
    bool is_last;         /* of its source */
    Evidence samples[SIGNAL_COUNT];
    Evidence collecting; /* seconds that the collector's threads ran */
    double busy_threads; /* on average, once settled */
} Subject;

/* All that the detectors are given. */
typedef struct {
    Survey *survey;
    const Dataset *dataset;
    Code *code;
    Marks marks;
    Contrast *contrast;
    uint8_t *activity_of_set;
    uint32_t *pool_sizes; /* by thread: how many threads its source has in its pool */
    bool *is_utility;     /* by function: several of the application's functions call it */
    const Table *tables[SIGNAL_COUNT]; /* that the samples are of; NULL where there is none */
    VEC(Subject) subjects;             /* of both sides, in order of source and time */
} Inquest;

Inquest inquest_make(Survey *survey);
void inquest_release(Inquest *inquest);

static inline Activity activity_of(const Inquest *inquest, const Clue *clue)
{
    return (Activity)inquest->activity_of_set[clue->labels];
}

static inline bool is_on_side(const Inquest *inquest, uint32_t source)
{
    return inquest->dataset->sources.items[source].side == inquest->survey->side;
}

#define FOR_EACH_SUBJECT(subject, inquest)                                                         \
    for (const Subject *(subject) = (inquest)->subjects.items;                                     \
         (subject) && (subject) < (inquest)->subjects.items + (inquest)->subjects.count;           \
         (subject)++)

/* What a second in which the whole source stands still costs, in seconds of threads' work. */
double cost_of_standstill(const Inquest *inquest, uint32_t source);

static inline double seconds_of(TimeRange ms)
{
    return (double)range_length(ms) / 1000;
}

/* For rows that were taken from the signal's table itself: whether one belongs to the signal, and
 * what to multiply its weight by. */
bool is_applications(Inquest *inquest, Signal signal, const Clue *clue);
double seconds_per_unit(const Inquest *inquest, Signal signal, uint32_t source);

/* NULL for a time that is in none. */
const Subject *subject_at(const Inquest *inquest, Stretch time);

/* Replaces `rows` with those of the table's segments that reach into the subject. It may be NULL.
 */
void subject_unpack(const Inquest *inquest, const Subject *subject, const Table *table, Rows *rows,
                    ColumnSet columns);

/* The subjects of one source follow each other, and this is the first. */
const Subject *subject_first_of_source(const Inquest *inquest, const Subject *subject);

/* The table of an event type that no profile stands for, or NULL. */
const Table *inquest_events(const Inquest *inquest, const char *type);

/* A recording's last moments are incomplete. */
static inline bool lasts_to_end(const Subject *subject, TimeRange ms, int64_t slack_ms)
{
    enum { INCOMPLETE_MS = 2500 };
    return ms.to + INCOMPLETE_MS + slack_ms >= subject->span.ms.to;
}
