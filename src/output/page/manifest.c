#include "output/page/manifest.h"

#include "model/names.h"
#include "output/escape.h"

#include <inttypes.h>

static void write_range(Buffer *out, TimeRange range)
{
    buffer_printf(out, "[%" PRId64 ",%" PRId64 "]", range.from, range.to);
}

void manifest_write_sources(Buffer *out, const Dataset *dataset)
{
    json_open_array(out, "sources");
    for (size_t s = 0; s < dataset->sources.count; s++) {
        const Source *source = &dataset->sources.items[s];
        json_open_element(out);
        json_text_member(out, "name", source->name);
        json_number_member(out, "shift", source->shift_ms);
        json_number_member(out, "started", source->started_ms);
        json_open_array(out, "recorded");
        for (size_t i = 0; i < source->recorded_ms.count; i++) {
            json_element(out);
            write_range(out, source->recorded_ms.items[i]);
        }
        buffer_byte(out, ']');
        json_key(out, "intervals");
        buffer_byte(out, '{');
        for (size_t kind = 0; kind < LENGTH(source->interval_ns); kind++)
            if (source->interval_ns[kind])
                json_number_member(out, TABLE_TRAITS[kind].flag, source->interval_ns[kind]);
        buffer_byte(out, '}');
        json_open_array(out, "facts");
        for (size_t i = 0; i < source->facts.count; i++) {
            json_open_element(out);
            json_text_member(out, "label", source->facts.items[i].label);
            json_text_member(out, "value", source->facts.items[i].value);
            buffer_byte(out, '}');
        }
        buffer_string(out, "]}");
    }
    buffer_byte(out, ']');
}

static void write_threads(Buffer *out, const Dataset *dataset)
{
    json_open_array(out, "threads");
    for (size_t i = 0; i < dataset->threads.count; i++) {
        const Thread *thread = &dataset->threads.items[i];
        json_element(out);
        buffer_byte(out, '[');
        json_string(out, thread->name);
        buffer_printf(out, ",%" PRId64 ",%" PRIu32 "]", thread->tid, thread->source);
    }
    buffer_byte(out, ']');
    json_open_array(out, "states");
    for (size_t i = 0; i < STATE_COUNT; i++) {
        json_element(out);
        json_string(out, text_of(THREAD_STATE_NAMES[i]));
    }
    buffer_byte(out, ']');
}

void manifest_write_notes(Buffer *out, const Dataset *dataset)
{
    json_open_array(out, "notes");
    for (size_t i = 0; i < dataset->notes.count; i++) {
        const Note *note = &dataset->notes.items[i];
        json_open_element(out);
        json_text_member(out, "level", text_of(note->level == NOTE_DAMAGE ? "damage" : "remark"));
        json_text_member(out, "file", text_of(path_base_name(note->file)));
        json_text_member(out, "text", text_of(note->text));
        buffer_byte(out, '}');
    }
    buffer_byte(out, ']');
}

static void write_finding(Buffer *out, const Dataset *dataset, const Finding *finding)
{
    json_open_element(out);
    json_text_member(out, "text", finding->text);
    json_text_member(out, "details", finding->details);
    json_text_member(out, "kind", text_of(finding_kind_name(finding->kind)));
    json_text_member(out, "profile", finding->profile->key);
    json_key(out, "period_ms");
    buffer_printf(out, finding->period_ms ? "%.1f" : "null", finding->period_ms);
    json_open_array(out, "occurrences");
    for (size_t i = 0; i < finding->occurrences.count; i++) {
        json_open_element(out);
        json_number_member(out, "from", finding->occurrences.items[i].ms.from);
        json_number_member(out, "to", finding->occurrences.items[i].ms.to);
        json_number_member(out, "source", finding->occurrences.items[i].source);
        buffer_byte(out, '}');
    }
    buffer_byte(out, ']');
    json_open_array(out, "frames");
    Buffer name = {0};
    for (size_t i = 0; i < finding->suspects.count; i++, name.size = 0) {
        function_append_name(&name, dataset->functions.items[finding->suspects.functions[i]]);
        json_element(out);
        json_string(out, buffer_as_text(&name));
    }
    free(name.data);
    buffer_byte(out, ']');
    json_text_member(out, "frames_profile",
                     (finding->suspects.count ? finding->suspects_profile : finding->profile)->key);
    json_text_member(out, "fragment", finding->fragment);
    buffer_byte(out, '}');
}

void manifest_write_findings(Buffer *out, const Dataset *dataset, const Findings *findings)
{
    json_open_array(out, "findings");
    for (size_t i = 0; i < findings->list.count; i++)
        write_finding(out, dataset, &findings->list.items[i]);
    buffer_byte(out, ']');
    json_text_member(out, "verdict", text_of(findings->verdict));
}

void manifest_write_lower_bound(Buffer *out, const Table *profile)
{
    if (!profile->shortfalls)
        return;
    json_key(out, "lower_bound");
    buffer_string(out, "true");
}

/* For each source, the edges of its recorded ranges, each less the one before. */
static void write_coverage(Buffer *out, const Table *profile)
{
    json_open_array(out, "recorded");
    for (size_t s = 0; s < profile->recorded_ms.count; s++) {
        const TimeRanges *ranges = &profile->recorded_ms.items[s];
        json_element(out);
        buffer_byte(out, '[');
        for (size_t i = 0; i < ranges->count; i++)
            buffer_printf(out, "%s%" PRId64 ",%" PRId64, i ? "," : "",
                          ranges->items[i].from - (i ? ranges->items[i - 1].to : 0),
                          range_length(ranges->items[i]));
        buffer_byte(out, ']');
    }
    buffer_byte(out, ']');
}

static void write_measure(Buffer *out, const Table *profile, const Measure *measure, int64_t total)
{
    static const char *const spreads[] = {"none", "samples", "even"};
    json_open_element(out);
    json_text_member(out, "name", text_of(measure->name));
    json_text_member(out, "label", text_of(measure->label));
    json_text_member(out, "unit", text_of(UNIT_NAMES[measure->unit]));
    json_text_member(out, "spread", text_of(spreads[measure->spread]));
    json_text_member(out, "base", text_of(COLUMN_TRAITS[measure->base].name));
    if (measure->factor != COLUMN_NONE)
        json_text_member(out, "factor", text_of(COLUMN_TRAITS[measure->factor].name));
    json_number_member(out, "total", total);
    manifest_write_lower_bound(out, profile);
    buffer_byte(out, '}');
}

static void write_blocks(Buffer *out, const char *key, const Payload *parts, size_t first,
                         size_t end, PartKind kind)
{
    json_open_array(out, key);
    for (size_t i = first; i < end; i++) {
        if (parts->items[i].kind != kind)
            continue;
        json_open_element(out);
        json_number_member(out, "part", (int64_t)i);
        json_number_member(out, "rows", (int64_t)parts->items[i].item_count);
        json_key(out, "time");
        write_range(out, parts->items[i].time_ms);
        buffer_byte(out, '}');
    }
    buffer_byte(out, ']');
}

/* A profile's parts are consecutive. Returns the index after them. */
static size_t write_profile(Buffer *out, const Dataset *dataset, const Payload *parts, size_t first)
{
    const Table *profile = parts->items[first].profile;
    int64_t totals[MEASURE_LIMIT] = {0};
    size_t end = first;
    for (; end < parts->count && parts->items[end].profile == profile; end++)
        for (size_t m = 0; m < profile->measure_count; m++)
            totals[m] = add_saturating(totals[m], parts->items[end].totals[m]);
    json_open_element(out);
    json_text_member(out, "key", profile->key);
    json_text_member(out, "kind", text_of(TABLE_TRAITS[profile->kind].flag));
    json_text_member(out, "title", profile->title);
    json_text_member(out, "remark", profile->remark);
    write_coverage(out, profile);
    write_blocks(out, "blocks", parts, first, end, PART_ROWS);
    size_t nodes = 0;
    json_open_array(out, "stackParts");
    for (size_t i = first; i < end; i++) {
        if (parts->items[i].kind != PART_STACKS)
            continue;
        json_element(out);
        buffer_decimal(out, (int64_t)i);
        nodes += parts->items[i].item_count;
    }
    buffer_byte(out, ']');
    json_number_member(out, "stacks", (int64_t)profile->stacks.count);
    json_number_member(out, "nodes", (int64_t)nodes);
    json_open_array(out, "measures");
    for (size_t m = 0; m < profile->measure_count; m++)
        write_measure(out, profile, profile->measures[m], totals[m]);
    buffer_string(out, "]}");
    return end;
}

static void write_side(Buffer *out, const char *key, const Dataset *dataset, Side side)
{
    json_key(out, key);
    buffer_byte(out, '"');
    for (size_t i = 0, written = 0; i < dataset->sources.count; i++)
        if (dataset->sources.items[i].side == side)
            buffer_printf(out, "%s%zu", written++ ? "," : "", i);
    buffer_byte(out, '"');
}

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const Payload *parts, const Findings *findings)
{
    buffer_byte(out, '{');
    json_number_member(out, "version", PAYLOAD_VERSION);
    json_text_member(out, "title", options->title);
    json_key(out, "view");
    buffer_byte(out, '{');
    for (size_t i = 0; i < options->view.count; i++)
        json_text_member(out, options->view.items[i].key, text_of(options->view.items[i].value));
    if (dataset->compares) {
        write_side(out, "base-sources", dataset, SIDE_BASELINE);
        write_side(out, "sources", dataset, SIDE_TARGET);
    }
    buffer_byte(out, '}');
    json_number_member(out, "resolution", dataset->resolution_ms);
    json_key(out, "axis");
    write_range(out, dataset->axis_ms);
    json_key(out, "range");
    write_range(out, dataset->range_ms);
    json_number_member(out, "functions", (int64_t)dataset->functions.count);
    json_number_member(out, "frames", (int64_t)dataset->frames.count);
    manifest_write_sources(out, dataset);
    write_threads(out, dataset);
    manifest_write_notes(out, dataset);
    manifest_write_findings(out, dataset, findings);
    size_t index = PART_SYMBOLS + 1;
    json_open_array(out, "tracks");
    for (size_t i = 0; i < dataset->context.count; i++)
        if (TABLE_TRAITS[dataset->context.items[i].kind].is_track)
            index = write_profile(out, dataset, parts, index);
    buffer_byte(out, ']');
    json_open_array(out, "profiles");
    while (index < parts->count)
        index = write_profile(out, dataset, parts, index);
    buffer_string(out, "]}");
}
