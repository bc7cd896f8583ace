/* The time of a finding in one subject, set against the rest of that subject. */
#pragma once

#include "analysis/signals/growth.h"
#include "analysis/signals/selection.h"

typedef struct {
    Inquest *inquest;
    const Subject *subject;
    VEC(Stretch) times, rest; /* the rest has no warm-up, and is empty for a steady trouble */
    double seconds, rest_seconds;
} Scene;

/* Of the finding's occurrences that lie in the subject. */
Scene scene_make(Inquest *inquest, const Subject *subject, const Finding *finding);
void scene_release(Scene *scene);

/* Weights in each second: for times, a number of threads. */
typedef struct {
    double during, usual;
} Level;

static inline double level_excess(Level level)
{
    return level.during - level.usual;
}

/* Bounded, as a part can be the whole. */
static inline double odds(double part, double whole)
{
    return part / GREATER(whole - part, whole / 20);
}

/* Below, the criteria's own times are ignored. */
Level scene_level(const Scene *scene, Signal signal, Criteria criteria);
/* Appends to `out`. */
void scene_select(Evidence *out, const Scene *scene, Signal signal, Criteria criteria);
Suspects scene_blame(const Scene *scene, Signal signal, Criteria criteria);

/* Whether a function's share of a signal is much as at other times. `function` may be NULL. */
bool scene_has_same_mix(const Scene *scene, Signal signal, const FunctionId *function);

/* Appends ", against N at other times" if there are other times. */
void scene_phrase_usual(Buffer *out, const Scene *scene, const char *slot, double usual);

/* Adds an occurrence and sets the course. One that comes within `slack_ms` of the subject's end
 * lasts to it, and likewise for the start. */
void finding_cover(Finding *finding, const Subject *subject, TimeRange ms, int64_t slack_ms);
/* The same for one or more. */
void finding_cover_all(Finding *finding, const Subject *subject, const TimeRanges *times);
/* The same for a leak, with its harm. It may have begun in earlier subjects of the source. */
void finding_cover_growth(Finding *finding, const Inquest *inquest, const Subject *subject,
                          Growth growth);

/* Appends the times of some clues of the subject. */
void finding_add_moments(Finding *finding, const Subject *subject, const Evidence *clues);

/* Makes suspects of the code that allocates most beyond what is usual. */
void finding_blame_allocation(Finding *finding, const Scene *scene);

/* Adds a sentence with the value that a field has for most of the finding's time, if it has one. */
void finding_tell_value(Finding *finding, Inquest *inquest, TableKind table, const char *field,
                        const char *sentence);
