#include "query/request_totals.h"

#include "base/sort.h"
#include "query/dimension.h"

typedef VEC(int64_t) Latencies;

typedef struct {
    const Dataset *dataset;
    Side side;
    Dimension names, classes;
    RequestTotal *totals; /* by name */
    Rows rows;
} Tally;

/* Fills `rows`, unless the segment is of the other side. */
static void load(Tally *t, const Segment *segment, const Measure *time)
{
    t->rows.count = 0;
    if (t->dataset->sources.items[dataset_source_of(t->dataset, segment)].side == t->side)
        segment_unpack_columns(segment, &t->rows,
                               measure_columns(time) | COLUMN_BIT(COLUMN_COUNT) |
                                   COLUMN_BIT(COLUMN_LABELS) | COLUMN_BIT(COLUMN_LATENCY));
}

static int64_t at_rank(const Latencies *sorted, size_t percent)
{
    return sorted->items[(sorted->count * percent + 99) / 100 - 1];
}

static void set_percentiles(RequestTotal *total, Latencies *latencies)
{
    if (!latencies->count)
        return;
    sort_words(latencies->items, NULL, latencies->count, 0);
    total->is_timed = true;
    total->p50_ns = at_rank(latencies, 50);
    total->p90_ns = at_rank(latencies, 90);
    total->p99_ns = at_rank(latencies, 99);
    total->max_ns = at_rank(latencies, 100);
}

static void count_requests(Tally *t, const Table *table)
{
    const Measure *time = table->measures[1];
    Latencies *latencies = NEW_ARRAY(Latencies, t->names.values.count);
    for (size_t s = 0; s < table->segments.count; s++) {
        load(t, table->segments.items[s], time);
        for (size_t i = 0; i < t->rows.count; i++) {
            uint32_t name = dimension_value(&t->names, &t->rows, i);
            RequestTotal *total = &t->totals[name];
            total->time_ns = add_saturating(total->time_ns,
                                            measure_value(time, &t->rows, i, t->dataset->range_ms));
            /* One that began before --from gives only its time. */
            if (!t->rows.column[COLUMN_COUNT][i])
                continue;
            total->count++;
            if (!text_is(t->classes.values.items[dimension_value(&t->classes, &t->rows, i)],
                         NO_VALUE))
                VEC_PUSH(&latencies[name], t->rows.column[COLUMN_LATENCY][i]);
        }
    }
    for (size_t name = 0; name < t->names.values.count; name++) {
        set_percentiles(&t->totals[name], &latencies[name]);
        free(latencies[name].items);
    }
    free(latencies);
}

static void add_activities(Tally *t, const Table *busy)
{
    uint8_t *activities = activities_of_sets(&t->dataset->labels);
    for (size_t s = 0; s < busy->segments.count; s++) {
        load(t, busy->segments.items[s], busy->measures[0]);
        for (size_t i = 0; i < t->rows.count; i++) {
            int64_t *sum = &t->totals[dimension_value(&t->names, &t->rows, i)]
                                .activity_ns[activities[t->rows.column[COLUMN_LABELS][i]]];
            *sum = add_saturating(
                *sum, measure_value(busy->measures[0], &t->rows, i, t->dataset->range_ms));
        }
    }
    free(activities);
}

static int compare_totals(const void *left, const void *right)
{
    const RequestTotal *a = left, *b = right;
    return a->time_ns != b->time_ns ? ORDER(b->time_ns, a->time_ns)
                                    : text_compare(a->name, b->name);
}

RequestTotals request_totals(const Dataset *dataset, Side side)
{
    const Table *table = dataset_find(dataset, PROFILE_REQUESTS),
                *busy = dataset_find(dataset, PROFILE_BUSY);
    RequestTotals result = {.has_activities = busy};
    if (!table)
        return result;
    Tally t = {dataset, side, dimension_named(dataset, text_of(REQUEST_FIELD)),
               dimension_named(dataset, text_of(LATENCY_FIELD))};
    t.totals = NEW_ARRAY(RequestTotal, t.names.values.count);
    count_requests(&t, table);
    if (busy)
        add_activities(&t, busy);
    for (size_t name = 0; name < t.names.values.count; name++) {
        t.totals[name].name = arena_copy(&result.storage, t.names.values.items[name]);
        if (t.totals[name].count)
            VEC_PUSH(&result.names, t.totals[name]);
    }
    VEC_SORT(&result.names, compare_totals);
    free(t.totals);
    rows_release(&t.rows);
    dimension_release(&t.names);
    dimension_release(&t.classes);
    return result;
}

void request_totals_release(RequestTotals *totals)
{
    free(totals->names.items);
    arena_release(&totals->storage);
}

int64_t request_unaccounted_ns(const RequestTotal *total)
{
    int64_t rest = total->time_ns;
    for (size_t i = 0; i < BUSY_ACTIVITY_COUNT; i++)
        rest -= LESSER(total->activity_ns[i], rest);
    return rest;
}
