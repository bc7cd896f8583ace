#include "analysis/signals/subject.h"

#include "base/sort.h"
#include "model/units.h"

enum {
    SHORTEST_SUBJECT_MS = 6000,
    SAMPLE_ROWS = 20000,
    SAMPLE_ROWS_PER_HOUR = 2000,
    SAMPLE_ROWS_PER_SOURCE = 2000,
    HOUR_MS = 3600000,
    /* Warm-up lasts while classes are loaded, with no longer lull than this. */
    LOADING_LULL_MS = 6000,
    LOADING_BIN_MS = 1000,
    LONGEST_WARM_UP_MS = 180000,
    AFTER_LOADING_MS = 2000,
    SHORTEST_WARM_UP_MS = 4000,
};
#define LOADING_SHARE 0.08
#define USUAL_INTERVAL_S 0.02
#define LEAST_BUSY_THREADS 0.5

static void list_subjects(Inquest *inquest)
{
    const Dataset *dataset = inquest->dataset;
    for (uint32_t s = 0; s < dataset->sources.count; s++) {
        const TimeRanges *periods = &dataset->sources.items[s].periods_ms;
        for (size_t i = 0; i < periods->count; i++)
            if (range_length(periods->items[i]) >= SHORTEST_SUBJECT_MS)
                VEC_PUSH(
                    &inquest->subjects,
                    (Subject){{s, periods->items[i]}, periods->items[i], i + 1 == periods->count});
    }
}

const Subject *subject_at(const Inquest *inquest, Stretch own)
{
    const Subject *all = inquest->subjects.items;
    size_t at;
    BISECT(at, inquest->subjects.count,
           all[at].span.source < own.source ||
               (all[at].span.source == own.source && all[at].span.ms.to <= own.ms.from));
    return at < inquest->subjects.count && all[at].span.source == own.source &&
                   all[at].span.ms.from < own.ms.to
               ? &all[at]
               : NULL;
}

double seconds_per_unit(const Inquest *inquest, Signal signal, uint32_t source)
{
    const Table *table = inquest->tables[signal];
    if (evidence_measure(table)->unit == UNIT_NS)
        return 1.0 / SECOND_NS;
    if (!kind_is_timed(table->kind))
        return 1;
    int64_t interval_ns = inquest->dataset->sources.items[source].interval_ns[table->kind];
    return interval_ns ? (double)interval_ns / SECOND_NS : USUAL_INTERVAL_S;
}

bool is_applications(Inquest *inquest, Signal signal, const Clue *clue)
{
    bool is_busy = inquest->tables[signal]->kind == PROFILE_BUSY;
    return inquest->survey->is_application[clue->thread] &&
           (!is_busy ||
            (activity_of(inquest, clue) == ACTIVITY_RUNNING) == (signal != SIGNAL_HELD)) &&
           !(marks_of_stack(&inquest->marks, clue->stack) & (MARK_RECORDER | MARK_COMPILER));
}

/* The evidence that a row joins, or NULL. */
static Evidence *place_of(Inquest *inquest, Subject *subject, Signal signal, const Clue *clue)
{
    const Survey *survey = inquest->survey;
    if (signal == SIGNAL_RUNNING &&
        (survey->is_collector[clue->thread] || survey->collects_concurrently[clue->thread]))
        return &subject->collecting;
    bool is_jvms = signal == SIGNAL_PAUSED || signal == SIGNAL_COLLECTIONS;
    return is_jvms || is_applications(inquest, signal, clue) ? &subject->samples[signal] : NULL;
}

static void take_samples(Inquest *inquest, Signal signal)
{
    const Table *table = inquest->tables[signal];
    size_t hours = (size_t)(dataset_recorded_ms(inquest->dataset) / HOUR_MS);
    const Measure *measure = evidence_measure(table);
    for (size_t i = 0; signal == SIGNAL_UNFREED && i < table->measure_count; i++)
        measure =
            table->measures[i]->base == COLUMN_UNRELEASED_BYTES ? table->measures[i] : measure;
    if (signal == SIGNAL_UNFREED && measure->base != COLUMN_UNRELEASED_BYTES)
        return;
    Evidence all =
        evidence_sample(inquest->dataset, table, measure,
                        SAMPLE_ROWS + SAMPLE_ROWS_PER_HOUR * hours +
                            SAMPLE_ROWS_PER_SOURCE * (inquest->dataset->sources.count - 1));
    for (size_t i = 0; i < all.count; i++) {
        Clue clue = all.items[i];
        Subject *subject = (Subject *)subject_at(
            inquest, (Stretch){inquest->dataset->threads.items[clue.thread].source, clue.ms});
        if (!subject)
            continue;
        clue.weight *= seconds_per_unit(inquest, signal, subject->span.source);
        Evidence *place = place_of(inquest, subject, signal, &clue);
        if (!place && signal == SIGNAL_HELD && is_applications(inquest, SIGNAL_READY, &clue))
            place = &subject->samples[SIGNAL_READY];
        if (place)
            VEC_PUSH(place, clue);
    }
    free(all.items);
}

/* Allocations count too, as the JDK takes few samples of a quiet start. */
static int64_t end_of_loading(Inquest *inquest, const Subject *subject)
{
    enum { BINS = LONGEST_WARM_UP_MS / LOADING_BIN_MS };
    double all[BINS] = {0}, loading[BINS] = {0};
    int64_t start = subject->span.ms.from, end = start;
    const Signal signals[] = {SIGNAL_RUNNING, SIGNAL_ALLOCATED};
    for (size_t s = 0; s < LENGTH(signals); s++) {
        const Evidence *sample = &subject->samples[signals[s]];
        for (size_t i = 0; i < sample->count; i++) {
            int64_t bin = (sample->items[i].ms.from - start) / LOADING_BIN_MS;
            if (bin < 0 || bin >= BINS)
                continue;
            all[bin]++;
            loading[bin] +=
                (marks_of_stack(&inquest->marks, sample->items[i].stack) & MARK_LOADS_CLASS) != 0;
        }
    }
    for (int64_t bin = 0; bin < BINS && start + bin * LOADING_BIN_MS <= end + LOADING_LULL_MS;
         bin++)
        if (loading[bin] > 1 && loading[bin] >= LOADING_SHARE * all[bin])
            end = start + (bin + 1) * LOADING_BIN_MS;
    return end > start ? end + AFTER_LOADING_MS : start;
}

static void settle(Inquest *inquest, Subject *subject)
{
    int64_t started_ms = inquest->dataset->sources.items[subject->span.source].started_ms;
    TimeRange *settled = &subject->settled_ms;
    if (!started_ms || started_ms + LONGEST_WARM_UP_MS > settled->from)
        settled->from = GREATER(end_of_loading(inquest, subject),
                                (started_ms ? started_ms : settled->from) + SHORTEST_WARM_UP_MS);
    /* What loads classes for so long is not warming up. */
    settled->from =
        LESSER(settled->from, subject->span.ms.from + range_length(subject->span.ms) / 2);
    subject->busy_threads = (evidence_weight_in(&subject->samples[SIGNAL_RUNNING], *settled) +
                             evidence_weight_in(&subject->samples[SIGNAL_HELD], *settled)) /
                            seconds_of(*settled);
}

static uint32_t *count_pools(const Dataset *dataset)
{
    uint32_t *sizes = NEW_ARRAY(uint32_t, dataset->threads.count);
    KeyMap counts = {0};
    for (int is_counted = 0; is_counted <= 1; is_counted++) {
        for (size_t i = 0; i < dataset->threads.count; i++) {
            uint64_t key =
                (uint64_t)dataset->threads.items[i].source << 32 | dataset->threads.items[i].pool;
            sizes[i] = key_map_get(&counts, key);
            if (!is_counted)
                key_map_put(&counts, key, sizes[i] == NO_ID ? 1 : sizes[i] + 1);
        }
    }
    free(counts.slots);
    return sizes;
}

static void find_utilities(Inquest *inquest)
{
    KeyMap caller_of = {0};
    FOR_EACH_SUBJECT (subject, inquest) {
        for (Signal signal = SIGNAL_RUNNING; signal <= SIGNAL_ALLOCATED; signal++) {
            for (size_t i = 0; i < subject->samples[signal].count; i++) {
                const Chain *chain =
                    code_chain(inquest->code, subject->samples[signal].items[i].stack);
                for (uint32_t k = 0; k + 1 < chain->count; k++) {
                    FunctionId function = chain->functions[k],
                               caller = key_map_get(&caller_of, function);
                    if (caller == NO_ID)
                        key_map_put(&caller_of, function, chain->functions[k + 1]);
                    else
                        inquest->is_utility[function] |= caller != chain->functions[k + 1];
                }
            }
        }
    }
    free(caller_of.slots);
}

Inquest inquest_make(Survey *survey)
{
    const Dataset *dataset = survey->dataset;
    const Table *const *profiles = survey->profiles, *busy = profiles[PROFILE_BUSY];
    const Table *cpu = profiles[PROFILE_CPU] ? profiles[PROFILE_CPU] : profiles[PROFILE_CPU_TIME];
    Inquest inquest = {survey,
                       dataset,
                       survey->code,
                       marks_make(dataset),
                       contrast_new(dataset, survey->code, NULL),
                       activities_of_sets(&dataset->labels),
                       count_pools(dataset),
                       NEW_ARRAY(bool, dataset->functions.count),
                       {
                           [SIGNAL_RUNNING] = cpu ? cpu : busy,
                           [SIGNAL_HELD] = busy,
                           [SIGNAL_READY] = busy,
                           [SIGNAL_ALLOCATED] = profiles[PROFILE_ALLOC],
                           [SIGNAL_THROWN] = profiles[PROFILE_EXCEPTIONS],
                           [SIGNAL_SURVIVING] = profiles[PROFILE_LIVE],
                           [SIGNAL_UNFREED] = profiles[PROFILE_NATIVEMEM],
                           [SIGNAL_REQUESTS] = profiles[PROFILE_REQUESTS],
                           [SIGNAL_STALLED] = profiles[CONTEXT_STALLS],
                           [SIGNAL_SYSTEM_GC] = profiles[CONTEXT_EXPLICIT_GC],
                           [SIGNAL_PAUSED] = profiles[CONTEXT_PAUSES],
                           [SIGNAL_COLLECTIONS] = profiles[CONTEXT_COLLECTIONS],
                       }};
    list_subjects(&inquest);
    for (Signal signal = SIGNAL_RUNNING; signal < SIGNAL_COUNT; signal++)
        if (inquest.tables[signal] && signal != SIGNAL_READY && inquest.subjects.count)
            take_samples(&inquest, signal);
    for (size_t i = 0; i < inquest.subjects.count; i++)
        settle(&inquest, &inquest.subjects.items[i]);
    find_utilities(&inquest);
    return inquest;
}

void inquest_release(Inquest *inquest)
{
    for (size_t i = 0; i < inquest->subjects.count; i++) {
        for (Signal signal = SIGNAL_RUNNING; signal < SIGNAL_COUNT; signal++)
            free(inquest->subjects.items[i].samples[signal].items);
        free(inquest->subjects.items[i].collecting.items);
    }
    free(inquest->subjects.items);
    free(inquest->activity_of_set);
    free(inquest->pool_sizes);
    free(inquest->is_utility);
    contrast_free(inquest->contrast);
    marks_release(&inquest->marks);
}

double cost_of_standstill(const Inquest *inquest, uint32_t source)
{
    const Subject *all = inquest->subjects.items;
    size_t at;
    BISECT(at, inquest->subjects.count, all[at].span.source < source);
    bool is_known = at < inquest->subjects.count && all[at].span.source == source;
    return GREATER(is_known ? all[at].busy_threads : 0, LEAST_BUSY_THREADS);
}

void subject_unpack(const Inquest *inquest, const Subject *subject, const Table *table, Rows *rows,
                    ColumnSet columns)
{
    rows->count = 0;
    for (size_t s = 0; table && s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        TimeRange time = segment_time(segment);
        if (time.from <= subject->span.ms.to && time.to >= subject->span.ms.from &&
            dataset_source_of(inquest->dataset, segment) == subject->span.source)
            dataset_unpack(inquest->dataset, segment, rows, columns);
    }
}

const Subject *subject_first_of_source(const Inquest *inquest, const Subject *subject)
{
    return subject_at(inquest, (Stretch){subject->span.source, {INT64_MIN, INT64_MAX}});
}

const Table *inquest_events(const Inquest *inquest, const char *type)
{
    const TableList *profiles = &inquest->dataset->profiles;
    for (size_t i = 0; i < profiles->count; i++)
        if (profiles->items[i].kind == PROFILE_EVENT && text_is(profiles->items[i].key, type))
            return &profiles->items[i];
    return NULL;
}
