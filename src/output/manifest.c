#include "output/manifest.h"

#include "output/escape.h"

#include <inttypes.h>

static void open_array(Buffer *out, const char *name)
{
    json_key(out, name);
    buffer_byte(out, '[');
}

static void open_element(Buffer *out)
{
    json_element(out);
    buffer_byte(out, '{');
}

static void write_range(Buffer *out, TimeRange range)
{
    buffer_printf(out, "[%" PRId64 ",%" PRId64 "]", range.from, range.to);
}

static void write_sources(Buffer *out, const Dataset *dataset)
{
    open_array(out, "sources");
    for (size_t s = 0; s < dataset->sources.count; s++) {
        const Source *source = &dataset->sources.items[s];
        open_element(out);
        json_text_member(out, "name", source->name);
        json_number_member(out, "shift", source->shift_ms);
        open_array(out, "recorded");
        for (size_t i = 0; i < source->recorded_ms.count; i++) {
            json_element(out);
            write_range(out, source->recorded_ms.items[i]);
        }
        buffer_byte(out, ']');
        json_key(out, "intervals");
        buffer_byte(out, '{');
        for (size_t kind = 0; kind < LENGTH(source->interval_ns); kind++)
            if (source->interval_ns[kind])
                json_number_member(out, PROFILE_TRAITS[kind].flag, source->interval_ns[kind]);
        buffer_byte(out, '}');
        open_array(out, "facts");
        for (size_t i = 0; i < source->facts.count; i++) {
            open_element(out);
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
    open_array(out, "threads");
    for (size_t i = 0; i < dataset->threads.count; i++) {
        const Thread *thread = &dataset->threads.items[i];
        json_element(out);
        buffer_byte(out, '[');
        json_string(out, thread->name);
        buffer_printf(out, ",%" PRId64 ",%" PRIu32 "]", thread->tid, thread->source);
    }
    buffer_byte(out, ']');
    open_array(out, "states");
    for (size_t i = 0; i < STATE_COUNT; i++) {
        json_element(out);
        json_string(out, text_of(THREAD_STATE_NAMES[i]));
    }
    buffer_byte(out, ']');
}

static void write_notes(Buffer *out, const Dataset *dataset)
{
    open_array(out, "notes");
    for (size_t i = 0; i < dataset->notes.count; i++) {
        const Note *note = &dataset->notes.items[i];
        open_element(out);
        json_text_member(out, "level", text_of(note->level == NOTE_DAMAGE ? "damage" : "remark"));
        json_text_member(out, "file", text_of(path_base_name(note->file)));
        json_text_member(out, "text", text_of(note->text));
        buffer_byte(out, '}');
    }
    buffer_byte(out, ']');
}

static void write_measure(Buffer *out, const Measure *measure, int64_t total)
{
    static const char *const units[] = {"count", "bytes", "ns"}, *const spreads[] = {
                                                                     "none", "samples", "even"};
    static const char *const columns[] = {
        [COLUMN_COUNT] = "count", [COLUMN_AMOUNT] = "amount", [COLUMN_EXTRA] = "extra"};
    open_element(out);
    json_text_member(out, "name", text_of(measure->name));
    json_text_member(out, "label", text_of(measure->label));
    json_text_member(out, "unit", text_of(units[measure->unit]));
    json_text_member(out, "spread", text_of(spreads[measure->spread]));
    json_text_member(out, "base", text_of(columns[measure->base]));
    if (measure->factor != COLUMN_NONE)
        json_text_member(out, "factor", text_of(columns[measure->factor]));
    json_number_member(out, "total", total);
    buffer_byte(out, '}');
}

/* A profile's parts are its rows, then its stacks. Returns the index after them. */
static size_t write_profile(Buffer *out, const Payload *parts, size_t index)
{
    const Profile *profile = parts->items[index].profile;
    int64_t totals[MEASURE_LIMIT] = {0};
    open_element(out);
    json_text_member(out, "key", profile->key);
    json_text_member(out, "kind", text_of(PROFILE_TRAITS[profile->kind].flag));
    json_text_member(out, "title", profile->title);
    json_text_member(out, "remark", profile->remark);
    open_array(out, "blocks");
    for (; parts->items[index].profile == profile && parts->items[index].kind == PART_ROWS;
         index++) {
        const Part *part = &parts->items[index];
        open_element(out);
        json_number_member(out, "part", (int64_t)index);
        json_number_member(out, "rows", (int64_t)part->item_count);
        json_key(out, "time");
        write_range(out, part->time_ms);
        buffer_byte(out, '}');
        for (size_t m = 0; m < profile->measure_count; m++)
            totals[m] = add_saturating(totals[m], part->totals[m]);
    }
    buffer_byte(out, ']');
    size_t nodes = 0;
    open_array(out, "stackParts");
    for (; index < parts->count && parts->items[index].kind == PART_STACKS; index++) {
        json_element(out);
        buffer_decimal(out, (int64_t)index);
        nodes += parts->items[index].item_count;
    }
    buffer_byte(out, ']');
    json_number_member(out, "stacks", (int64_t)profile->stacks.count);
    json_number_member(out, "nodes", (int64_t)nodes);
    open_array(out, "measures");
    for (size_t m = 0; m < profile->measure_count; m++)
        write_measure(out, profile->measures[m], totals[m]);
    buffer_string(out, "]}");
    return index;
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
                    const Payload *parts)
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
    write_sources(out, dataset);
    write_threads(out, dataset);
    write_notes(out, dataset);
    size_t index = PART_SYMBOLS + 1;
    open_array(out, "tracks");
    for (size_t i = 0; i < dataset->tracks.count; i++)
        index = write_profile(out, parts, index);
    buffer_byte(out, ']');
    open_array(out, "profiles");
    while (index < parts->count)
        index = write_profile(out, parts, index);
    buffer_string(out, "]}");
}
