#include "analysis/signals/rhythm.h"

#include <math.h>

enum { TRIED_SPANS = 40, TRIED_GAPS = 4, MOST_MISSED = 2, FEWEST_LINKS = 2, SURE_LINKS = 5 };
/* Starts are known to about 100 ms, and timers drift. */
#define SLACK_MS 150.0
#define SLACK_SHARE 0.015

typedef struct {
    size_t links, direct_links, beats;
    double length_ms;
} Fit;

/* Links each span to one that starts a period later, or a few if some were missed. */
static Fit try_period(const Stretch *spans, size_t count, double period, bool *is_linked)
{
    Fit fit = {0};
    double slack = LESSER(SLACK_MS + SLACK_SHARE * period, period / 8);
    memset(is_linked, 0, count * sizeof *is_linked);
    size_t cursors[MOST_MISSED + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t beats = 1; beats <= MOST_MISSED + 1; beats++) {
            double due = (double)spans[i].ms.from + (double)beats * period;
            size_t *next = &cursors[beats - 1];
            while (*next <= i || (*next < count && spans[*next].source == spans[i].source &&
                                  (double)spans[*next].ms.from < due - slack))
                ++*next;
            if (*next >= count || spans[*next].source != spans[i].source ||
                (double)spans[*next].ms.from > due + slack)
                continue;
            is_linked[i] = is_linked[*next] = true;
            fit.links++;
            fit.direct_links += beats == 1;
            fit.beats += beats;
            fit.length_ms += (double)(spans[*next].ms.from - spans[i].ms.from);
            break;
        }
    }
    return fit;
}

/* A beat that ran into a stray episode starts too early, but is under way when it is due. */
static void admit_early_beats(const Stretch *spans, size_t count, double period, bool *keeps_it)
{
    const Stretch *beat = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!keeps_it[i] && beat && beat->source == spans[i].source) {
            double beats = ceil((double)(spans[i].ms.from - beat->ms.from) / period);
            keeps_it[i] = beats <= MOST_MISSED + 1 &&
                          (double)beat->ms.from + beats * period < (double)spans[i].ms.to &&
                          (double)range_length(spans[i].ms) < period / 2;
        } else if (keeps_it[i]) {
            beat = &spans[i];
        }
    }
}

double rhythm_find(const Stretch *spans, size_t count, bool *keeps_it)
{
    Fit best = {0};
    for (size_t i = 0; i < count; i += count / TRIED_SPANS + 1) {
        for (size_t j = i + 1;
             j <= i + TRIED_GAPS && j < count && spans[j].source == spans[i].source; j++) {
            Fit fit =
                try_period(spans, count, (double)(spans[j].ms.from - spans[i].ms.from), keeps_it);
            if (fit.direct_links > best.direct_links)
                best = fit;
        }
    }
    /* Random times give a few links too, but not for nearly all of a few, or half of many. */
    if (best.direct_links < FEWEST_LINKS || 2 * best.direct_links + 1 < count ||
        (best.direct_links < SURE_LINKS && best.direct_links + 2 < count))
        return 0;
    /* Where many beats were missed, a multiple of the period can have the most direct links. */
    double longest = best.length_ms / (double)best.beats, period = longest;
    for (size_t parts = 2; parts <= MOST_MISSED + 1; parts++) {
        Fit fit = try_period(spans, count, longest / (double)parts, keeps_it);
        if (fit.direct_links >= FEWEST_LINKS && 4 * fit.direct_links >= fit.links &&
            4 * fit.links >= 3 * best.links)
            period = fit.length_ms / (double)fit.beats;
    }
    best = try_period(spans, count, period, keeps_it);
    admit_early_beats(spans, count, period, keeps_it);
    return best.links ? best.length_ms / (double)best.beats : 0;
}
