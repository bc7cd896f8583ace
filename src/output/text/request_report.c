#include "output/text/request_report.h"

#include "base/unicode.h"
#include "model/units.h"
#include "output/descriptions.h"
#include "query/request_totals.h"

#include <math.h>

enum { SUMMARY_NAMES = 15, CELL_WIDTH = 9 };

static void append_cell(Buffer *out, bool is_known, int64_t value, Unit unit)
{
    Buffer text = {0};
    if (is_known)
        units_append(&text, (double)value, unit);
    size_t characters = 0;
    for (size_t i = 0; i < text.size; i++)
        characters += (text.data[i] & 0xc0) != 0x80;
    buffer_printf(out, " %*s", CELL_WIDTH + (int)(text.size - characters),
                  is_known ? buffer_as_string(&text) : "-");
    free(text.data);
}

static void append_activities(Buffer *out, const RequestTotal *total)
{
    int64_t unaccounted = request_unaccounted_ns(total);
    double whole = (double)unaccounted;
    for (size_t i = 0; i < BUSY_ACTIVITY_COUNT; i++)
        whole += (double)total->activity_ns[i];
    const char *separator = ": ";
    for (size_t i = 0; whole > 0 && i <= BUSY_ACTIVITY_COUNT; i++) {
        bool is_rest = i == BUSY_ACTIVITY_COUNT;
        long percent =
            lround(100 * (double)(is_rest ? unaccounted : total->activity_ns[i]) / whole);
        if (!percent)
            continue;
        buffer_printf(out, "%s%ld%% %s", separator, percent,
                      is_rest ? "unaccounted" : ACTIVITY_NAMES[i]);
        separator = ", ";
    }
}

static void append_side(Buffer *out, const Dataset *dataset, const Table *table, Side side)
{
    RequestTotals totals = request_totals(dataset, side);
    buffer_printf(out, "\nRequests%s, the most time first\n",
                  !dataset->compares ? ""
                  : side             ? " of the target"
                                     : " of the baseline");
    const char *const heads[] = {table->shortfalls ? "at least" : "count", "p50", "p99", "max"};
    for (size_t i = 0; i < LENGTH(heads); i++)
        buffer_printf(out, " %*s", CELL_WIDTH, heads[i]);
    buffer_byte(out, '\n');
    for (size_t i = 0; i < LESSER(totals.names.count, SUMMARY_NAMES); i++) {
        const RequestTotal *own = &totals.names.items[i];
        append_cell(out, true, own->count, UNIT_COUNT);
        append_cell(out, own->is_timed, own->p50_ns, UNIT_NS);
        append_cell(out, own->is_timed, own->p99_ns, UNIT_NS);
        append_cell(out, own->is_timed, own->max_ns, UNIT_NS);
        buffer_string(out, "  ");
        unicode_append_printable(out, own->name);
        if (totals.has_activities)
            append_activities(out, own);
        buffer_byte(out, '\n');
    }
    if (totals.names.count > SUMMARY_NAMES)
        buffer_printf(out, "  and %zu more\n", totals.names.count - SUMMARY_NAMES);
    request_totals_release(&totals);
}

void requests_append_text(Buffer *out, const Dataset *dataset)
{
    const Table *table = dataset_find(dataset, PROFILE_REQUESTS);
    for (Side side = SIDE_BASELINE; table && side <= (Side)dataset->compares; side++)
        append_side(out, dataset, table, side);
    if (table && table->remark.size)
        buffer_printf(out, "  %.*s\n", TEXT_ARGS(table->remark));
}

static json_t *json_of_ms(bool is_known, int64_t ns)
{
    return is_known ? json_real((double)ns / MS_NS) : json_null();
}

static json_t *json_of_activities(const RequestTotal *total)
{
    json_t *object = json_object();
    for (size_t i = 0; i < BUSY_ACTIVITY_COUNT; i++)
        json_object_set_new(object, ACTIVITY_NAMES[i], json_of_ms(true, total->activity_ns[i]));
    json_object_set_new(object, "unaccounted", json_of_ms(true, request_unaccounted_ns(total)));
    return object;
}

static json_t *json_of_side(const Dataset *dataset, Side side)
{
    json_t *list = json_array();
    RequestTotals totals = request_totals(dataset, side);
    for (size_t i = 0; i < totals.names.count; i++) {
        const RequestTotal *own = &totals.names.items[i];
        json_t *object = json_pack(
            "{s:o,s:I,s:o,s:o,s:o,s:o,s:o}", "name", json_of_text(own->name), "count",
            (json_int_t)own->count, "p50_ms", json_of_ms(own->is_timed, own->p50_ns), "p90_ms",
            json_of_ms(own->is_timed, own->p90_ns), "p99_ms",
            json_of_ms(own->is_timed, own->p99_ns), "max_ms",
            json_of_ms(own->is_timed, own->max_ns), "time_ms", json_of_ms(true, own->time_ns));
        if (totals.has_activities)
            json_object_set_new(object, "activity_ms", json_of_activities(own));
        describe_lower_bound(object, dataset_find(dataset, PROFILE_REQUESTS));
        json_array_append_new(list, object);
    }
    request_totals_release(&totals);
    return list;
}

void describe_requests(json_t *object, const Dataset *dataset)
{
    json_object_set_new(object, "requests", json_of_side(dataset, (Side)dataset->compares));
    if (dataset->compares)
        json_object_set_new(object, "baseline_requests", json_of_side(dataset, SIDE_BASELINE));
}
