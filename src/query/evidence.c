#include "query/evidence.h"

#include "base/key_map.h"
#include "base/sort.h"

enum { SAMPLE_ROWS = 4000, SAMPLE_MOMENTS = 24, MOMENT_MS = 200 };

const Measure *evidence_measure(const Table *profile)
{
    for (size_t i = 0; kind_is_timed(profile->kind) && i < profile->measure_count; i++)
        if (measure_is_count(profile->measures[i]))
            return profile->measures[i];
    return profile->measures[0];
}

/* The first span of the source that ends after `time`, or one of a later source, or `count`. */
static size_t first_ending_after(const Stretch *spans, size_t count, uint32_t source, int64_t time)
{
    size_t at;
    BISECT(at, count,
           spans[at].source < source || (spans[at].source == source && spans[at].ms.to <= time));
    return at;
}

static int64_t value_or_zero(const Segment *segment, Column column, size_t row)
{
    return segment->columns & COLUMN_BIT(column) ? segment_value(segment, column, row) : 0;
}

/* `rows` has the segment's columns_for(measure). The others are read row by row, as few are taken.
 */
static Clue clue_of(const Dataset *dataset, const Measure *measure, const Segment *segment,
                    const Rows *rows, size_t i, TimeRange range)
{
    int64_t start = rows->column[COLUMN_START][i];
    return (Clue){.stack = dataset->final_stack_ids[segment_value(segment, COLUMN_STACK, i)],
                  .thread = (uint32_t)segment_value(segment, COLUMN_THREAD, i),
                  .owner = (uint32_t)value_or_zero(segment, COLUMN_OWNER, i) - 1,
                  .labels = (uint32_t)value_or_zero(segment, COLUMN_LABELS, i),
                  .ms = {start, start + GREATER(rows->column[COLUMN_SPAN][i], 1)},
                  .weight = (double)measure_value(measure, rows, i, range),
                  .is_deadlocked = value_or_zero(segment, COLUMN_DEADLOCKED, i),
                  .starts_inside = start >= range.from && start < range.to};
}

static ColumnSet columns_for(const Measure *measure)
{
    return COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN) | COLUMN_BIT(measure->base) |
           (measure->factor == COLUMN_NONE ? 0 : COLUMN_BIT(measure->factor));
}

static int compare_clues(const void *left, const void *right)
{
    const Clue *a = left, *b = right;
    int order = a->span != b->span ? ORDER(a->span, b->span) : ORDER(a->stack, b->stack);
    order = order ? order : ORDER(a->thread, b->thread);
    return order ? order : ORDER(a->weight, b->weight);
}

Evidence evidence_in(const Dataset *dataset, const Table *profile, const Stretch *spans,
                     size_t count)
{
    Evidence evidence = {0};
    Rows rows = {0};
    const Measure *measure = profile ? evidence_measure(profile) : NULL;
    for (size_t s = 0; profile && s < profile->segments.count; s++) {
        const Segment *segment = profile->segments.items[s];
        uint32_t source = dataset_source_of(dataset, segment);
        TimeRange time = segment_time(segment);
        size_t first = first_ending_after(spans, count, source, time.from), end = first;
        while (end < count && spans[end].source == source && spans[end].ms.from < time.to)
            end++;
        if (first == end)
            continue;
        rows.count = 0;
        segment_unpack_columns(segment, &rows, columns_for(measure));
        /* Most rows lie in the same gap between spans as the row before. */
        TimeRange gap = {0, 0};
        for (size_t i = 0; i < rows.count; i++) {
            int64_t start = rows.column[COLUMN_START][i],
                    last = start + rows.column[COLUMN_SPAN][i];
            if (start >= gap.from && last < gap.to)
                continue;
            size_t at = first + first_ending_after(spans + first, end - first, source, start);
            gap = (TimeRange){at > first ? spans[at - 1].ms.to : INT64_MIN,
                              at < end ? spans[at].ms.from : INT64_MAX};
            for (; at < end && spans[at].ms.from <= last; at++) {
                Clue clue = clue_of(dataset, measure, segment, &rows, i, spans[at].ms);
                clue.span = (uint32_t)at;
                VEC_PUSH(&evidence, clue);
            }
        }
    }
    rows_release(&rows);
    VEC_SORT(&evidence, compare_clues);
    return evidence;
}

/* A thread that always waits may have a single row, which only a sample of time is sure to meet. */
static Evidence evidence_at_moments(const Dataset *dataset, const Table *profile)
{
    int64_t recorded_ms = dataset_recorded_ms(dataset),
            step = GREATER(recorded_ms / SAMPLE_MOMENTS, MOMENT_MS);
    VEC(Stretch) moments = {0};
    int64_t at = 0, sampled_ms = 1;
    for (uint32_t s = 0; s < dataset->sources.count; s++) {
        const Source *source = &dataset->sources.items[s];
        for (size_t i = 0; i < source->recorded_ms.count;
             at -= range_length(source->recorded_ms.items[i++])) {
            TimeRange period = source->recorded_ms.items[i];
            for (; at < range_length(period);
                 at += MOMENT_MS + (int64_t)(bits_hash(moments.count + 1) / 2147483648.0 *
                                             (double)(step - MOMENT_MS))) {
                Stretch moment = {
                    s, {period.from + at, LESSER(period.from + at + MOMENT_MS, period.to)}};
                VEC_PUSH(&moments, moment);
                sampled_ms += range_length(moment.ms);
            }
        }
    }
    Evidence evidence = evidence_in(dataset, profile, moments.items, moments.count);
    for (size_t i = 0; i < evidence.count; i++)
        evidence.items[i].weight *= (double)recorded_ms / (double)sampled_ms;
    free(moments.items);
    return evidence;
}

Evidence evidence_of_all(const Dataset *dataset, const Table *profile)
{
    if (evidence_measure(profile)->spread != SPREAD_NONE)
        return evidence_at_moments(dataset, profile);
    return evidence_sample(dataset, profile, evidence_measure(profile), SAMPLE_ROWS);
}

/* From 0 to 1, and the same for the same seed. */
static double chance_of(uint64_t seed)
{
    return bits_hash((uint64_t)bits_hash(seed + 1) * (seed | 1)) / 4294967296.0;
}

static double sum_column(const Segment *segment, Column column, Rows *scratch)
{
    int64_t least = segment_range(segment, column).least;
    if (least == segment_range(segment, column).most)
        return (double)least * (double)segment->count;
    scratch->count = 0;
    segment_unpack_columns(segment, scratch, COLUMN_BIT(column));
    double total = 0;
    for (size_t i = 0; i < scratch->count; i++)
        total += (double)scratch->column[column][i];
    return total;
}

Evidence evidence_sample(const Dataset *dataset, const Table *table, const Measure *measure,
                         size_t budget)
{
    Evidence evidence = {0};
    Rows rows = {0};
    Column base = measure->base;
    double *sums = NEW_ARRAY(double, table->segments.count), widest_step = 0;
    for (size_t s = 0; table->row_count > budget && s < table->segments.count; s++) {
        sums[s] = sum_column(table->segments.items[s], base, &rows);
        widest_step += sums[s] / (double)budget;
    }
    for (size_t s = 0; s < table->segments.count; s++) {
        const Segment *segment = table->segments.items[s];
        rows.count = 0;
        segment_unpack_columns(segment, &rows, columns_for(measure));
        /* A segment of heavy rows is where the trouble is, and must not be thinned for that. */
        double step = LESSER(widest_step, sums[s] / (double)rows.count * (double)table->row_count /
                                              (double)budget);
        for (size_t i = 0; i < rows.count; i++) {
            /* By chance and not in even steps, as threads often take turns in a fixed order. */
            double weight = (double)rows.column[base][i];
            if (weight <= 0 || (weight < step && weight <= step * chance_of((uint64_t)s << 32 | i)))
                continue;
            Clue clue = clue_of(dataset, measure, segment, &rows, i, dataset->axis_ms);
            clue.weight *= GREATER(step / weight, 1);
            VEC_PUSH(&evidence, clue);
        }
    }
    free(sums);
    rows_release(&rows);
    return evidence;
}

double evidence_weight_in(const Evidence *evidence, TimeRange ms)
{
    double total = 0;
    for (size_t i = 0; i < evidence->count; i++)
        total += clue_weight_in(&evidence->items[i], ms);
    return total;
}

double evidence_weight(const Evidence *evidence)
{
    return evidence_weight_in(evidence, (TimeRange){0, INT64_MAX});
}
