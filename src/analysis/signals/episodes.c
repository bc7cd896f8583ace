#include "analysis/signals/episodes.h"

enum {
    NARROWEST_BINS = 4,
    WIDEST_BINS = 8192,
    /* Load swings look like long episodes, so those need more contrast and more neighbours. */
    LONG_BINS = 100,
    SHORTEST_EPISODE_BINS = 3,
    NEIGHBOURS = 16, /* windows on each side */
    FEWEST_NEIGHBOURS = 3,
    REACH = 10, /* how many windows an episode may extend to each side */
    WARM_UP_MS = 4000,
    /* A recording's last moments are incomplete, so what runs into its end must be longer. */
    SHORTEST_FINAL_MS = 3000,
};
#define NOISE_SIGMAS 4.2
/* In units of the neighbours' 70th percentile less their median, about half a sigma each. */
#define SPREADS 7.0

typedef struct {
    const Series *series;
    EpisodeRule rule;
    double sign;
    bool *is_taken;
    size_t width;
} Search;

static double window_sum(const Search *s, size_t at)
{
    return series_sum(s->series, at, at + s->width);
}

/* The window next to the one at `at` is left out on each side: the episode may reach into it. */
static size_t neighbours_before(const Search *s, size_t at)
{
    return at < s->width ? 0 : LESSER(at / s->width - 1, NEIGHBOURS);
}

static size_t neighbours_after(const Search *s, size_t at)
{
    size_t windows = (s->series->count - at) / s->width;
    return windows < 2 + FEWEST_NEIGHBOURS ? 0 : LESSER(windows - 2, NEIGHBOURS);
}

/* Whether `value` in `bins` from `at` differs enough from `usual`, and by more than chance. */
static bool stands_out(const Search *s, size_t at, size_t bins, double value, double usual,
                       double ratio)
{
    const double *squares = s->series->squares;
    double excess = s->sign * (value - usual);
    double variance = !squares ? 0 : s->sign < 0 ? usual : squares[at + bins] - squares[at];
    if (squares == s->series->sums && s->sign > 0)
        variance = (variance + usual) / 2 + 2;
    return s->sign * (value - ratio * usual) > 0 && excess > s->rule.least_excess * (double)bins &&
           excess * excess >= NOISE_SIGMAS * NOISE_SIGMAS * variance;
}

/* A quick test against the mean before the window, which nearly all windows fail. */
static bool is_promising(const Search *s, size_t at, double value)
{
    size_t before = neighbours_before(s, at), end = at - s->width, half = s->width / 2;
    if (before < (s->width > LONG_BINS ? NEIGHBOURS / 2 : FEWEST_NEIGHBOURS))
        return false;
    double mean = series_sum(s->series, end - before * s->width, end) / (double)before;
    bool is_last = at + half + s->width > s->series->count;
    return s->sign * (value - (1 + (s->rule.ratio - 1) / 2) * mean) > 0 &&
           stands_out(s, at, s->width, value, s->sign > 0 ? mean / 2 : mean * 1.5, 1) &&
           s->sign * (value - window_sum(s, at - half)) >= 0 &&
           (is_last || s->sign * (value - window_sum(s, at + half)) >= 0) &&
           !memchr(s->is_taken + at, true, s->width);
}

/* For a few dozen, this is several times faster than qsort. */
static void sort_values(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

/* The median on the side where it is nearer to the episode, and the spread of both sides. */
static double usual_level(const Search *s, size_t at, double *spread)
{
    double values[2 * NEIGHBOURS] = {0};
    size_t before = neighbours_before(s, at), count = before + neighbours_after(s, at);
    for (size_t i = 0; i < count; i++)
        values[i] = s->sign * window_sum(s, i < before ? at - (i + 2) * s->width
                                                       : at + (i - before + 2) * s->width);
    sort_values(values, before);
    sort_values(values + before, count - before);
    double usual = values[before / 2];
    if (count > before)
        usual = GREATER(usual, values[(before + count) / 2]);
    sort_values(values, count);
    *spread = values[count * 7 / 10] - values[count / 2];
    return s->sign * usual;
}

/* How many bins from `from` on, going by `step`, gain the most over `threshold`. */
static size_t best_reach(const Search *s, size_t from, int step, double threshold)
{
    size_t best = 0;
    double gain = 0, best_gain = 0;
    for (size_t n = 1, bin = from;
         n <= REACH * s->width && bin < s->series->count && !s->is_taken[bin];
         n++, bin += (size_t)step) {
        gain += s->sign * (series_sum(s->series, bin, bin + 1) - threshold);
        if (gain > best_gain) {
            best_gain = gain;
            best = n;
        }
    }
    return best;
}

static void examine(Search *s, size_t at, double value, Episodes *found)
{
    const Series *series = s->series;
    double spread, usual = usual_level(s, at, &spread), width = (double)s->width;
    if (!stands_out(s, at, s->width, value, usual, s->rule.ratio) ||
        s->sign * (value - usual) < SPREADS * spread * (s->sign > 0 ? 1 : 0.5))
        return;
    /* Waiters pile up, so a duration's episode starts low. */
    double threshold = (usual + (value - usual) * (series->squares ? 0.45 : 0.25)) / width;
    size_t middle = at + s->width / 2;
    size_t first = middle - best_reach(s, middle - 1, -1, threshold),
           end = middle + best_reach(s, middle, 1, threshold);
    memset(s->is_taken + first, true, end - first);
    TimeRange ms = {series->span.ms.from + (int64_t)first * series->bin_ms,
                    series->span.ms.from + (int64_t)end * series->bin_ms};
    double sum = series_sum(series, first, end), bins = (double)(end - first);
    bool is_final = series->span.ms.to - ms.to < 1000;
    if (end - first >= SHORTEST_EPISODE_BINS && ms.from - series->span.ms.from >= WARM_UP_MS &&
        (!is_final || range_length(ms) >= SHORTEST_FINAL_MS) &&
        stands_out(s, first, end - first, sum, usual / width * bins,
                   s->rule.ratio * (bins > LONG_BINS ? s->rule.ratio : 1)))
        VEC_PUSH(found,
                 (Episode){{series->span.source, ms}, sum / bins, usual / width, series->bin_ms});
}

/* Narrow windows go first, as they see an episode's level undiluted. */
void episodes_find(const Series *series, EpisodeRule rule, Episodes *found)
{
    Search s = {series, rule, rule.ratio > 1 ? 1 : -1, NEW_ARRAY(bool, series->count)};
    for (s.width = NARROWEST_BINS; s.width <= WIDEST_BINS; s.width *= 2) {
        for (size_t at = 0; at + s.width <= series->count; at += s.width / 2) {
            double value = window_sum(&s, at);
            if ((value > 0 || s.sign < 0) && is_promising(&s, at, value))
                examine(&s, at, value, found);
        }
    }
    free(s.is_taken);
}
