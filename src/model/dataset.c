#include "model/dataset.h"

#include "model/units.h"

const char *const COLLECTOR_NAMES[COLLECTOR_COUNT] = {"",   "Serial", "Parallel",  "CMS",
                                                      "G1", "ZGC",    "Shenandoah"};

Dataset *dataset_new(void)
{
    Dataset *dataset = NEW(Dataset);
    dataset->stack_table = stack_table_new();
    return dataset;
}

void table_release(Table *profile)
{
    for (size_t i = 0; i < profile->segments.count; i++)
        free(profile->segments.items[i]);
    free(profile->segments.items);
    id_set_release(&profile->stacks);
    for (size_t i = 0; i < profile->recorded_ms.count; i++)
        free(profile->recorded_ms.items[i].items);
    free(profile->recorded_ms.items);
}

void dataset_unpack_source(const Dataset *dataset, const Table *table, uint32_t source, Rows *rows,
                           ColumnSet columns)
{
    rows->count = 0;
    for (size_t s = 0; table && s < table->segments.count; s++)
        if (dataset_source_of(dataset, table->segments.items[s]) == source)
            dataset_unpack(dataset, table->segments.items[s], rows, columns);
}

const Measure *table_measure_or_default(const Table *table, const Measure *wanted)
{
    for (size_t i = 0; i < table->measure_count; i++)
        if (table->measures[i] == wanted)
            return wanted;
    return table->measures[0];
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->profiles.count; i++)
        table_release(&dataset->profiles.items[i]);
    for (size_t i = 0; i < dataset->context.count; i++)
        table_release(&dataset->context.items[i]);
    for (size_t i = 0; i < dataset->sources.count; i++) {
        free(dataset->sources.items[i].recorded_ms.items);
        free(dataset->sources.items[i].periods_ms.items);
        free(dataset->sources.items[i].facts.items);
    }
    free(dataset->functions.items);
    free(dataset->frames.items);
    free(dataset->stacks.items);
    free(dataset->threads.items);
    free(dataset->pools.items);
    free(dataset->sources.items);
    free(dataset->profiles.items);
    free(dataset->context.items);
    labels_release(&dataset->labels);
    notes_release(&dataset->notes);
    arena_release(&dataset->storage);
    stack_table_free(dataset->stack_table);
    free(dataset->final_stack_ids);
    free(dataset);
}

Table *dataset_find(const Dataset *dataset, TableKind kind)
{
    for (size_t i = 0; i < dataset_table_count(dataset); i++)
        if (dataset_table(dataset, i)->kind == kind)
            return dataset_table(dataset, i);
    return NULL;
}

void dataset_unpack(const Dataset *dataset, const Segment *segment, Rows *rows, ColumnSet columns)
{
    size_t first = rows->count;
    segment_unpack_columns(segment, rows, columns | COLUMN_BIT(COLUMN_STACK));
    int64_t *stacks = rows->column[COLUMN_STACK];
    for (size_t i = first, count = rows->count; i < count; i++)
        stacks[i] = dataset->final_stack_ids[stacks[i]];
}

const int64_t *dataset_values(const Dataset *dataset, const Measure *measure,
                              const Segment *segment, Rows *scratch)
{
    bool has_spans = segment_range(segment, COLUMN_SPAN).most > 0;
    scratch->count = 0;
    ColumnSet times = COLUMN_BIT(COLUMN_START) | COLUMN_BIT(COLUMN_SPAN);
    segment_unpack_columns(segment, scratch, measure_columns(measure) & ~(has_spans ? 0 : times));
    int64_t *values = scratch->column[measure->base];
    for (size_t i = 0; has_spans && i < segment->count; i++) {
        bool is_spread = measure->spread != SPREAD_NONE && scratch->column[COLUMN_SPAN][i] > 0;
        values[i] =
            measure_value(measure, scratch, i, is_spread ? dataset->range_ms : dataset->axis_ms);
    }
    /* Points in time have all been filtered, so they count whole. */
    for (size_t i = 0, count = segment->count;
         !has_spans && measure->factor != COLUMN_NONE && i < count; i++)
        values[i] *= scratch->column[measure->factor][i];
    return values;
}

int64_t dataset_recorded_ms(const Dataset *dataset)
{
    int64_t ms = 0;
    for (size_t i = 0; i < dataset->sources.count; i++)
        ms += ranges_length(&dataset->sources.items[i].recorded_ms);
    return ms;
}

void thread_append_label(Buffer *out, const Thread *thread)
{
    buffer_byte(out, '[');
    buffer_text(out, thread->name);
    buffer_string(out, thread->name.size ? " tid=" : "tid=");
    buffer_decimal(out, thread->tid);
    buffer_byte(out, ']');
}

void profile_append_amount(Buffer *out, const Table *profile, const Measure *measure, double value)
{
    buffer_string(out, profile->shortfalls ? "at least " : "");
    units_append_amount(out, value, measure);
}
