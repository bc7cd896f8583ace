#include "output/text/context_summary.h"

#include "base/sort.h"
#include "model/units.h"
#include "query/column_totals.h"

enum { SHOWN_CAUSES = 4 };

typedef struct {
    const Dataset *dataset;
    uint32_t source;
    Buffer line;
    void (*print)(Buffer *out, Buffer *line);
    Buffer *out;
} Summary;

static ColumnTotals totals_of(const Summary *s, TableKind kind)
{
    return column_totals(s->dataset, dataset_find(s->dataset, kind), s->source);
}

static void add(Summary *s, const char *before, int64_t value, Unit unit, const char *after)
{
    buffer_string(&s->line, before);
    units_append(&s->line, (double)value, unit);
    buffer_string(&s->line, after);
}

/* Begins the line of a table that has rows, with their count. */
static bool begin_counted(Summary *s, TableKind kind, const ColumnTotals *totals)
{
    int64_t count = totals->of[COLUMN_COUNT].total;
    if (!count)
        return false;
    buffer_printf(&s->line, "    %s: ", TABLE_TRAITS[kind].title);
    add(s, dataset_find(s->dataset, kind)->shortfalls ? "at least " : "", count, UNIT_COUNT, "");
    return true;
}

static void end_line(Summary *s)
{
    s->print(s->out, &s->line);
}

static void add_pauses(Summary *s, const ColumnTotals *totals)
{
    if (!totals->of[COLUMN_PAUSE_TIME].rows)
        return;
    add(s, ", paused for ", totals->of[COLUMN_PAUSE_TIME].total, UNIT_NS, "");
    add(s, ", longest ", totals->of[COLUMN_LONGEST_PAUSE].most, UNIT_NS, "");
}

/* Those that paused longest. */
static void tell_causes(Summary *s)
{
    Dimension causes = dimension_named(s->dataset, text_of("cause"));
    ColumnTotals *totals = column_totals_by(
        s->dataset, dataset_find(s->dataset, CONTEXT_COLLECTIONS), s->source, &causes);
    VEC(SortItem) order = {0};
    for (size_t v = 0; v < causes.values.count; v++)
        if (totals[v].of[COLUMN_COUNT].total && !text_is(causes.values.items[v], NO_VALUE))
            VEC_PUSH(&order, (SortItem){-totals[v].of[COLUMN_PAUSE_TIME].total, v});
    sort_by_key(order.items, NULL, order.count);
    for (size_t i = 0; i < LESSER(order.count, SHOWN_CAUSES); i++) {
        size_t v = order.items[i].index;
        buffer_printf(&s->line, "      %.*s: ", TEXT_ARGS(causes.values.items[v]));
        add(s, "", totals[v].of[COLUMN_COUNT].total, UNIT_COUNT, "");
        add_pauses(s, &totals[v]);
        end_line(s);
    }
    if (order.count > SHOWN_CAUSES) {
        buffer_printf(&s->line, "      and %zu more", order.count - SHOWN_CAUSES);
        end_line(s);
    }
    free(order.items);
    free(totals);
    dimension_release(&causes);
}

static void tell_collections(Summary *s)
{
    ColumnTotals totals = totals_of(s, CONTEXT_COLLECTIONS);
    if (!begin_counted(s, CONTEXT_COLLECTIONS, &totals))
        return;
    add_pauses(s, &totals);
    end_line(s);
    tell_causes(s);

    ColumnTotal after = totals.of[COLUMN_HEAP_AFTER];
    int64_t limit = heap_limit_bytes(s->dataset, s->source);
    if (!after.rows)
        return;
    add(s, "    Heap after collection: ", after.least, UNIT_BYTES, " to ");
    add(s, "", after.most, UNIT_BYTES, "");
    add(s, ", last ", after.last, UNIT_BYTES, "");
    if (limit) {
        buffer_printf(&s->line, " (%.0f%% of ", 100 * (double)after.last / (double)limit);
        add(s, "", limit, UNIT_BYTES, ")");
    }
    end_line(s);
}

static void tell_durations(Summary *s, TableKind kind)
{
    ColumnTotals totals = totals_of(s, kind);
    if (!begin_counted(s, kind, &totals))
        return;
    add(s, ", ", totals.of[COLUMN_DURATION].total, UNIT_NS, " in all");
    add(s, ", longest ", totals.of[COLUMN_DURATION].most, UNIT_NS, "");
    if (totals.of[COLUMN_TIME_TO_SAFEPOINT].rows)
        add(s, "; up to ", totals.of[COLUMN_TIME_TO_SAFEPOINT].most, UNIT_NS, " to reach one");
    end_line(s);
}

static void add_load(Summary *s, const char *before, ColumnTotal load)
{
    if (load.rows)
        buffer_printf(&s->line, "%s %.0f%% (up to %.0f%%)", before,
                      100 * column_mean(load) / FULL_CPU_LOAD,
                      100 * (double)load.most / FULL_CPU_LOAD);
}

static void tell_cpu(Summary *s)
{
    ColumnTotals load = totals_of(s, CONTEXT_LOAD), used = totals_of(s, CONTEXT_CONTAINER_CPU),
                 throttling = totals_of(s, CONTEXT_THROTTLING);
    if (load.of[COLUMN_JVM_LOAD].rows) {
        add_load(s, "    CPU load: JVM", load.of[COLUMN_JVM_LOAD]);
        add_load(s, ", machine", load.of[COLUMN_MACHINE_LOAD]);
        end_line(s);
    }
    if (used.of[COLUMN_INTERVAL].total) {
        buffer_printf(&s->line, "    Container: %.2f cores in use",
                      (double)used.of[COLUMN_CPU_TIME].total /
                          (double)used.of[COLUMN_INTERVAL].total);
        end_line(s);
    }
    if (throttling.of[COLUMN_THROTTLED_SLICES].total) {
        add(s, "    Throttled: ", throttling.of[COLUMN_THROTTLED_TIME].total, UNIT_NS, ", in ");
        add(s, "", throttling.of[COLUMN_THROTTLED_SLICES].total, UNIT_COUNT, " of ");
        add(s, "", throttling.of[COLUMN_SLICES].total, UNIT_COUNT, " slices");
        end_line(s);
    }
}

static void tell_reading(Summary *s, TableKind kind, Column column, Unit unit)
{
    ColumnTotal reading = totals_of(s, kind).of[column];
    if (!reading.rows)
        return;
    buffer_printf(&s->line, "    %s: ", TABLE_TRAITS[kind].title);
    add(s, "", reading.least, unit, "");
    if (reading.most > reading.least) {
        add(s, " to ", reading.most, unit, "");
        add(s, ", last ", reading.last, unit, "");
    }
    end_line(s);
}

void context_summarise(const Dataset *dataset, uint32_t source,
                       void (*print)(Buffer *out, Buffer *line), Buffer *out)
{
    Summary s = {dataset, source, .print = print, .out = out};
    tell_collections(&s);
    tell_durations(&s, CONTEXT_EXPLICIT_GC);
    tell_durations(&s, CONTEXT_STALLS);
    tell_durations(&s, CONTEXT_STOPS);
    tell_durations(&s, CONTEXT_PINNING);
    tell_cpu(&s);
    tell_reading(&s, CONTEXT_THREADS, COLUMN_LIVE_THREADS, UNIT_COUNT);
    tell_reading(&s, CONTEXT_RESIDENT, COLUMN_RESIDENT, UNIT_BYTES);
    free(s.line.data);
}
