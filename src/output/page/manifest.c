#include "output/page/manifest.h"

#include "model/units.h"
#include "output/descriptions.h"
#include "output/text/ranking.h"
#include "query/column_totals.h"

enum { PAYLOAD_VERSION = 2 };
static const char *const SPREAD_NAMES[] = {"none", "samples", "even"};

static void add_threads(json_t *list, const Thread *threads, size_t count)
{
    for (const Thread *thread = threads; count--; thread++)
        json_array_append_new(list, json_pack("[o,I,I,I]", json_of_text(thread->name),
                                              (json_int_t)thread->tid, (json_int_t)thread->source,
                                              (json_int_t)thread->pool));
}

static json_t *json_of_threads(const Dataset *dataset, const PageTables *tables)
{
    const ThreadGroups *groups = tables->items->groups;
    bool folds_threads = false;
    for (size_t i = 0; i < tables->count; i++)
        folds_threads |= tables->items[i].detail.grain_ms != 0;
    json_t *threads = json_array();
    add_threads(threads, dataset->threads.items, dataset->threads.count);
    add_threads(threads, groups->pools.items, folds_threads ? groups->pools.count : 0);
    return threads;
}

static json_t *json_of_texts(const Text *texts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_of_text(texts[i]));
    return list;
}

static json_t *json_of_fields(const Labels *labels)
{
    json_t *fields = json_array();
    for (size_t i = 0; i < labels->fields.count; i++) {
        const Field *field = &labels->fields.items[i];
        json_array_append_new(
            fields, json_pack("{s:o,s:o,s:b}", "name", json_of_text(field->name), "values",
                              json_of_texts(field->values.items, field->values.count),
                              "holdsClasses", field->holds_classes));
    }
    return fields;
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

static json_t *json_of_measure(const Dataset *dataset, const PageTable *page,
                               const Measure *measure)
{
    Column column = page_column_of(measure);
    int64_t total =
        page->is_composed ? column_totals(dataset, page->table, EVERY_SOURCE).of[column].total : 0;
    for (size_t p = 0; p < page->partitions.count; p++)
        total = add_saturating(total, page->partitions.items[p].sums[column]);
    json_t *object =
        json_pack("{s:s,s:s,s:s,s:s,s:s,s:I}", "name", measure->name, "label", measure->label,
                  "unit", UNIT_NAMES[measure->unit], "spread", SPREAD_NAMES[measure->spread],
                  "column", COLUMN_TRAITS[column].name, "total", (json_int_t)total);
    describe_lower_bound(object, page->table);
    if (dataset->compares && kind_is_profile(page->table->kind)) {
        int64_t *totals = totals_by_source(dataset, page->table, measure), sides[SIDE_COUNT] = {0};
        for (size_t s = 0; s < dataset->sources.count; s++)
            sides[dataset->sources.items[s].side] =
                add_saturating(sides[dataset->sources.items[s].side], totals[s]);
        json_object_set_new(
            object, "sides",
            json_pack("[I,I]", (json_int_t)sides[SIDE_BASELINE], (json_int_t)sides[SIDE_TARGET]));
        free(totals);
    }
    return object;
}

static json_t *json_of_blocks(const Parts *parts)
{
    json_t *blocks = json_array();
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        json_array_append_new(blocks,
                              json_pack("{s:I,s:I,s:o,s:b}", "part", (json_int_t)part->number,
                                        "rows", (json_int_t)part->item_count, "time",
                                        json_of_range(part->time_ms), "isFolded", part->is_folded));
    }
    return blocks;
}

static json_t *json_of_totals(const PageTable *page, const Totals totals[TOTALS_COUNT])
{
    static const char *const groupings[GROUPING_COUNT] = {"thread", "pool", "side"};
    json_t *list = json_array();
    for (const Totals *own = totals; own < totals + TOTALS_COUNT; own++)
        if (own->blocks.count)
            json_array_append_new(
                list, json_pack("{s:s,s:b,s:b,s:I,s:o}", "by", groupings[own->threads], "hasStacks",
                                own->has_stacks, "hasActivities",
                                own->grain_ms && page->stacks.activity_leaders, "grain",
                                (json_int_t)own->grain_ms, "blocks", json_of_blocks(&own->blocks)));
    return list;
}

static json_t *json_of_partitions(const PageTable *page)
{
    json_t *list = json_array();
    for (size_t p = 0; p < page->partitions.count; p++) {
        const Partition *own = &page->partitions.items[p];
        json_array_append_new(
            list,
            json_pack("{s:o,s:[I,I],s:o,s:o}", "time", json_of_range(own->time_ms), "sources",
                      (json_int_t)own->first_source, (json_int_t)own->last_source + 1, "totals",
                      json_of_totals(page, own->totals), "blocks", json_of_blocks(&own->blocks)));
    }
    return list;
}

static bool ends_in_class(const Dataset *dataset, const PagePath *own)
{
    return !own->is_cut &&
           dataset->functions
                   .items[dataset->frames.items[own->path.frames[own->path.depth - 1]].function]
                   .role == ROLE_CLASS;
}

typedef struct {
    bool has_state, has_class, *has_field;
} Dimensions;

static void find_dimensions(Dimensions *found, const PageStacks *stacks)
{
    const Labels *labels = &stacks->dataset->labels;
    for (size_t i = 0; i < stacks->stacks.count; i++) {
        uint32_t variant = page_stack_variant(stacks, i), set = variant / STATE_COUNT;
        found->has_state |= variant % STATE_COUNT != STATE_NONE;
        found->has_class =
            found->has_class || (!kind_is_timed(stacks->table->kind) &&
                                 ends_in_class(stacks->dataset, page_stack_path(stacks, i)));
        for (size_t k = 0; set && k < labels->sets.items[set].count; k++)
            found->has_field[labels->sets.items[set].items[k].field] = true;
    }
}

static json_t *json_of_dimensions(const Dimensions *found, const Labels *labels)
{
    json_t *names = json_array();
    if (found->has_state)
        json_array_append_new(names, json_string(DIMENSION_NAMES[DIMENSION_STATE]));
    if (found->has_class)
        json_array_append_new(names, json_string(DIMENSION_NAMES[DIMENSION_CLASS]));
    for (size_t i = 0; i < labels->fields.count; i++)
        if (found->has_field[i])
            json_array_append_new(names, json_of_text(labels->fields.items[i].name));
    return names;
}

/* A composed table has its members' stacks and time. */
static json_t *json_of_stacks(const Dataset *dataset, const PageTables *tables,
                              const PageTable *page)
{
    json_t *parts = json_array(), *members = json_array();
    json_int_t stacks = 0, nodes = 0;
    TimeRange time_ms = {INT64_MAX, INT64_MIN};
    Dimensions found = {.has_field = NEW_ARRAY(bool, dataset->labels.fields.count)};
    for (const PageTable *own = tables->items; own < tables->items + tables->count; own++) {
        if (page->is_composed ? !own->is_member : own != page)
            continue;
        if (page->is_composed)
            json_array_append_new(members, json_of_text(own->table->key));
        for (size_t i = 0; i < own->stack_parts.count; i++) {
            json_array_append_new(parts,
                                  json_integer((json_int_t)own->stack_parts.items[i].number));
            nodes += (json_int_t)own->stack_parts.items[i].item_count;
        }
        stacks += (json_int_t)own->stacks.stacks.count;
        time_ms = range_hull(time_ms, own->time_ms);
        find_dimensions(&found, &own->stacks);
    }
    json_t *object =
        json_pack("{s:I,s:I,s:o,s:o,s:o,s:o}", "stacks", stacks, "nodes", nodes, "stackParts",
                  parts, "members", members, "time", json_of_range(time_ms), "dimensions",
                  json_of_dimensions(&found, &dataset->labels));
    free(found.has_field);
    return object;
}

static json_t *json_of_remark(const PageTable *page)
{
    Buffer text = {0};
    buffer_text(&text, page->table->remark);
    if (page->slow_ns) {
        buffer_printf(&text, "%sThere are so many that those under ", text.size ? " " : "");
        units_append(&text, (double)page->slow_ns, UNIT_NS);
        buffer_string(&text, " are added up by pool, in steps of ");
        units_append(&text, (double)page->detail.grain_ms * MS_NS, UNIT_NS);
        buffer_string(&text, ": one thread's are not known, and a shorter time's are an estimate.");
    }
    json_t *remark = json_of_text(buffer_as_text(&text));
    free(text.data);
    return remark;
}

static json_t *json_of_table(const Dataset *dataset, const PageTables *tables,
                             const PageTable *page)
{
    const Table *table = page->table;
    json_t *columns = json_array(), *measures = json_array();
    FOR_EACH_COLUMN (c, page->values)
        json_array_append_new(columns, json_string(COLUMN_TRAITS[c].name));
    for (size_t m = 0; m < table->measure_count; m++)
        json_array_append_new(measures, json_of_measure(dataset, page, table->measures[m]));
    json_t *object = json_pack(
        "{s:o,s:s,s:o,s:o,s:o,s:o,s:o,s:s,s:I,s:o,s:o}", "key", json_of_text(table->key), "kind",
        TABLE_TRAITS[table->kind].flag, "title", json_of_text(table->title), "remark",
        json_of_remark(page), "recorded", json_of_coverage(table), "columns", columns, "measures",
        measures, "spread", SPREAD_NAMES[TABLE_TRAITS[table->kind].spread], "grain",
        (json_int_t)(page->slow_ns ? page->detail.grain_ms : 0), "totals",
        json_of_totals(page, page->totals), "partitions", json_of_partitions(page));
    json_object_update_new(object, json_of_stacks(dataset, tables, page));
    return object;
}

static void describe_tables(json_t *manifest, const Dataset *dataset, const PageTables *tables)
{
    json_t *tracks = json_array(), *profiles = json_array(), *supplements = json_array();
    for (const PageTable *page = tables->items; page < tables->items + tables->count; page++) {
        TableKind kind = page->table->kind;
        json_array_append_new(kind_is_profile(kind) ? profiles
                              : kind_is_track(kind) ? tracks
                                                    : supplements,
                              json_of_table(dataset, tables, page));
    }
    json_object_update_new(manifest, json_pack("{s:o,s:o,s:o}", "tracks", tracks, "profiles",
                                               profiles, "supplements", supplements));
}

static json_t *json_of_detail(const Detail *detail, int64_t max_bytes)
{
    json_t *fine = json_array();
    for (size_t i = 0; i < detail->fine_ms.count; i++)
        json_array_append_new(fine, json_of_range(detail->fine_ms.items[i]));
    Buffer text = {0};
    detail_describe(&text, detail, max_bytes);
    json_t *object = json_pack("{s:I,s:o,s:o}", "grain", (json_int_t)detail->grain_ms, "fine", fine,
                               "text", json_of_text(buffer_as_text(&text)));
    free(text.data);
    return object;
}

static json_t *json_of_sides(const Dataset *dataset)
{
    json_t *sides = json_array();
    for (size_t i = 0; i < dataset->sources.count; i++)
        json_array_append_new(sides, json_integer(dataset->sources.items[i].side));
    return sides;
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

static json_t *json_of_heap_limits(const Dataset *dataset)
{
    json_t *limits = json_array();
    for (uint32_t s = 0; s < dataset->sources.count; s++)
        json_array_append_new(limits, json_integer(heap_limit_bytes(dataset, s)));
    return limits;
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
        json_object_set_new(view, "graph", json_string("target-diff"));
    }
    return view;
}

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const PageTables *tables, const Detail *detail, const Findings *findings)
{
    json_t *manifest = json_object();
    json_object_set_new(manifest, "version", json_integer(PAYLOAD_VERSION));
    json_object_set_new(manifest, "title", json_of_text(options->title));
    json_object_set_new(manifest, "view", json_of_view(dataset, options));
    json_object_set_new(manifest, "resolution", json_integer(dataset->resolution_ms));
    json_object_set_new(manifest, "axis", json_of_range(dataset->axis_ms));
    json_object_set_new(manifest, "range", json_of_range(dataset->range_ms));
    json_object_set_new(manifest, "functions",
                        json_integer((json_int_t)dataset->functions.count + 1));
    json_object_set_new(manifest, "frames", json_integer((json_int_t)dataset->frames.count + 1));
    json_object_set_new(manifest, "threads", json_of_threads(dataset, tables));
    json_object_set_new(manifest, "pools",
                        json_of_texts(dataset->pools.items, dataset->pools.count));
    json_object_set_new(manifest, "sides", json_of_sides(dataset));
    json_object_set_new(manifest, "labelFields", json_of_fields(&dataset->labels));
    json_object_set_new(manifest, "states", json_of_states());
    describe_tables(manifest, dataset, tables);
    if (detail->grain_ms)
        json_object_set_new(manifest, "coarse", json_of_detail(detail, options->max_bytes));
    describe_sources(manifest, dataset);
    json_object_set_new(manifest, "heapLimits", json_of_heap_limits(dataset));
    describe_fields(manifest, dataset);
    describe_notes(manifest, dataset);
    describe_findings(manifest, dataset, findings);
    json_finish(out, manifest);
}
