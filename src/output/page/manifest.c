#include "output/page/manifest.h"

#include "output/descriptions.h"

static json_t *json_of_threads(const Dataset *dataset)
{
    json_t *threads = json_array();
    for (size_t i = 0; i < dataset->threads.count; i++) {
        const Thread *thread = &dataset->threads.items[i];
        json_array_append_new(threads,
                              json_pack("[o,I,I]", json_of_text(thread->name),
                                        (json_int_t)thread->tid, (json_int_t)thread->source));
    }
    return threads;
}

static json_t *json_of_states(void)
{
    json_t *states = json_array();
    for (size_t i = 0; i < STATE_COUNT; i++)
        json_array_append_new(states, json_string(THREAD_STATE_NAMES[i]));
    return states;
}

/* For each source, the edges of its recorded ranges, each less the one before. */
static json_t *json_of_coverage(const Table *table)
{
    json_t *by_source = json_array();
    for (size_t s = 0; s < table->recorded_ms.count; s++) {
        const TimeRanges *ranges = &table->recorded_ms.items[s];
        json_t *steps = json_array();
        for (size_t i = 0; i < ranges->count; i++) {
            json_array_append_new(
                steps, json_integer(ranges->items[i].from - (i ? ranges->items[i - 1].to : 0)));
            json_array_append_new(steps, json_integer(range_length(ranges->items[i])));
        }
        json_array_append_new(by_source, steps);
    }
    return by_source;
}

static json_t *json_of_measure(const Table *table, const Measure *measure, int64_t total)
{
    static const char *const spreads[] = {"none", "samples", "even"};
    json_t *object =
        json_pack("{s:s,s:s,s:s,s:s,s:s,s:s*,s:I}", "name", measure->name, "label", measure->label,
                  "unit", UNIT_NAMES[measure->unit], "spread", spreads[measure->spread], "base",
                  COLUMN_TRAITS[measure->base].name, "factor",
                  measure->factor == COLUMN_NONE ? NULL : COLUMN_TRAITS[measure->factor].name,
                  "total", (json_int_t)total);
    describe_lower_bound(object, table);
    return object;
}

static json_t *json_of_table(const Table *table, const Payload *parts)
{
    int64_t totals[MEASURE_LIMIT] = {0}, nodes = 0;
    json_t *blocks = json_array(), *stack_parts = json_array(), *measures = json_array();
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        if (part->profile != table)
            continue;
        for (size_t m = 0; m < table->measure_count; m++)
            totals[m] = add_saturating(totals[m], part->totals[m]);
        if (part->kind == PART_STACKS) {
            json_array_append_new(stack_parts, json_integer((json_int_t)i));
            nodes += (int64_t)part->item_count;
        } else
            json_array_append_new(blocks, json_pack("{s:I,s:I,s:o}", "part", (json_int_t)i, "rows",
                                                    (json_int_t)part->item_count, "time",
                                                    json_of_range(part->time_ms)));
    }
    for (size_t m = 0; m < table->measure_count; m++)
        json_array_append_new(measures, json_of_measure(table, table->measures[m], totals[m]));
    return json_pack("{s:o,s:s,s:o,s:o,s:o,s:o,s:o,s:I,s:I,s:o}", "key", json_of_text(table->key),
                     "kind", TABLE_TRAITS[table->kind].flag, "title", json_of_text(table->title),
                     "remark", json_of_text(table->remark), "recorded", json_of_coverage(table),
                     "blocks", blocks, "stackParts", stack_parts, "stacks",
                     (json_int_t)table->stacks.count, "nodes", (json_int_t)nodes, "measures",
                     measures);
}

static json_t *json_of_tables(const TableList *tables, const Payload *parts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < tables->count; i++) {
        json_t *table = json_of_table(&tables->items[i], parts);
        if (json_array_size(json_object_get(table, "blocks")))
            json_array_append(list, table);
        json_decref(table);
    }
    return list;
}

/* The sources of one side of a comparison, as the fragment lists them. */
static json_t *json_of_side(const Dataset *dataset, Side side)
{
    Buffer ids = {0};
    for (size_t i = 0; i < dataset->sources.count; i++)
        if (dataset->sources.items[i].side == side)
            buffer_printf(&ids, "%s%zu", ids.size ? "," : "", i);
    json_t *string = json_of_text(buffer_as_text(&ids));
    free(ids.data);
    return string;
}

static json_t *json_of_view(const Dataset *dataset, const PageOptions *options)
{
    json_t *view = json_object();
    for (size_t i = 0; i < options->view.count; i++)
        json_object_set_new(view, options->view.items[i].key,
                            json_of_text(text_of(options->view.items[i].value)));
    if (dataset->compares) {
        json_object_set_new(view, "base-sources", json_of_side(dataset, SIDE_BASELINE));
        json_object_set_new(view, "sources", json_of_side(dataset, SIDE_TARGET));
    }
    return view;
}

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const Payload *parts, const Findings *findings)
{
    json_t *manifest = json_object();
    json_object_set_new(manifest, "version", json_integer(PAYLOAD_VERSION));
    json_object_set_new(manifest, "title", json_of_text(options->title));
    json_object_set_new(manifest, "view", json_of_view(dataset, options));
    json_object_set_new(manifest, "resolution", json_integer(dataset->resolution_ms));
    json_object_set_new(manifest, "axis", json_of_range(dataset->axis_ms));
    json_object_set_new(manifest, "range", json_of_range(dataset->range_ms));
    json_object_set_new(manifest, "functions", json_integer((json_int_t)dataset->functions.count));
    json_object_set_new(manifest, "frames", json_integer((json_int_t)dataset->frames.count));
    json_object_set_new(manifest, "threads", json_of_threads(dataset));
    json_object_set_new(manifest, "states", json_of_states());
    json_object_set_new(manifest, "tracks", json_of_tables(&dataset->context, parts));
    json_object_set_new(manifest, "profiles", json_of_tables(&dataset->profiles, parts));
    describe_sources(manifest, dataset);
    describe_notes(manifest, dataset);
    describe_findings(manifest, dataset, findings);
    json_finish(out, manifest);
}
