#include "output/text/report.h"

#include "base/unicode.h"
#include "model/names.h"
#include "model/units.h"
#include "output/descriptions.h"
#include "output/text/context_json.h"
#include "output/text/context_summary.h"
#include "output/text/ranking.h"
#include "output/text/request_report.h"
#include "output/text/shares.h"

enum { SUMMARY_FUNCTIONS = 5, SUMMARY_SOURCES = 20, SUMMARY_TIMES = 4 };

/* A recording's text must not steer the terminal. */
static void print_line(Buffer *out, Buffer *line)
{
    unicode_append_printable(out, buffer_as_text(line));
    buffer_byte(out, '\n');
    line->size = 0;
}

static void print_sources(Buffer *out, const Dataset *dataset, Buffer *line)
{
    buffer_string(out, "\nSources\n");
    for (size_t s = 0; s < LESSER(dataset->sources.count, SUMMARY_SOURCES); s++) {
        const Source *source = &dataset->sources.items[s];
        buffer_printf(line, "  %.*s: ", TEXT_ARGS(source->name));
        units_append(line, (double)ranges_length(&source->recorded_ms) * MS_NS, UNIT_NS);
        if (source->recorded_ms.count)
            units_append_time(line, source->recorded_ms.items->from - source->shift_ms,
                              " from %Y-%m-%d %H:%M:%S %Z");
        print_line(out, line);
        for (size_t i = 0; i < source->facts.count; i++) {
            buffer_printf(line, "    %.*s: %.*s", TEXT_ARGS(source->facts.items[i].label),
                          TEXT_ARGS(source->facts.items[i].value));
            print_line(out, line);
        }
    }
    if (dataset->sources.count > SUMMARY_SOURCES)
        buffer_printf(out, "  and %zu more\n", dataset->sources.count - SUMMARY_SOURCES);
}

static void print_context(Buffer *out, const Dataset *dataset, Buffer *line)
{
    if (dataset->context.count)
        buffer_string(out, "\nContext\n");
    for (uint32_t s = 0;
         dataset->context.count && s < LESSER(dataset->sources.count, SUMMARY_SOURCES); s++) {
        buffer_printf(line, "  %.*s:", TEXT_ARGS(dataset->sources.items[s].name));
        print_line(out, line);
        context_summarise(dataset, s, print_line, out);
    }
}

static void print_totals_by_source(Buffer *out, const Dataset *dataset, const Measure *first,
                                   Buffer *line)
{
    size_t count = LESSER(dataset->sources.count, SUMMARY_SOURCES);
    Buffer lines[SUMMARY_SOURCES] = {0};
    for (const Table *profile = dataset->profiles.items;
         profile < dataset->profiles.items + dataset->profiles.count; profile++) {
        if (profile->kind == PROFILE_DUMPS ||
            (profile->kind == PROFILE_EVENT && dataset->profiles.items->kind != PROFILE_EVENT))
            continue;
        const Measure *measure = table_measure_or_default(profile, first);
        int64_t *totals = totals_by_source(dataset, profile, measure);
        for (size_t s = 0; s < count; s++) {
            if (!profile->recorded_ms.items[s].count)
                continue;
            buffer_printf(&lines[s], "%s%.*s ", lines[s].size ? "; " : "", TEXT_ARGS(profile->key));
            profile_append_amount(&lines[s], profile, measure, (double)totals[s]);
        }
        free(totals);
    }
    buffer_string(out, "\nTotals by source\n");
    for (size_t s = 0; s < count; s++) {
        buffer_printf(line, "  %.*s: %.*s", TEXT_ARGS(dataset->sources.items[s].name),
                      TEXT_ARGS(buffer_as_text(&lines[s])));
        print_line(out, line);
        free(lines[s].data);
    }
}

/* As rates, since the two sides may differ in length. */
static void append_change(Buffer *line, const Ranking *ranking, SideValues value)
{
    for (Side side = SIDE_BASELINE; side < SIDE_COUNT; side++) {
        buffer_string(line, side == SIDE_TARGET ? " → " : "");
        if (ranking->seconds[side] > 0)
            units_append(line, ranking_rate(ranking, value, side), ranking->measure->unit);
        else
            buffer_string(line, "not recorded");
    }
    double before = ranking_rate(ranking, value, SIDE_BASELINE);
    buffer_string(line, " a second");
    if (before > 0 && ranking->seconds[SIDE_TARGET] > 0)
        buffer_printf(line, " (%+.0f%%)",
                      100 * (ranking_rate(ranking, value, SIDE_TARGET) / before - 1));
}

static void print_top_functions(Buffer *out, const Dataset *dataset, const Ranking *ranking,
                                Buffer *line)
{
    const TopFunctions *top = dataset->compares ? &ranking->changes : &ranking->sites;
    for (size_t i = 0; i < LESSER(top->count, SUMMARY_FUNCTIONS); i++) {
        buffer_string(line, "    ");
        if (!dataset->compares)
            buffer_printf(line, "%5.1f%%  ",
                          100 * (double)top->items[i].value.of[ranking->side] /
                              (double)ranking->total.of[ranking->side]);
        function_append_name(line, dataset->functions.items[top->items[i].function]);
        if (dataset->compares) {
            buffer_string(line, ": ");
            append_change(line, ranking, top->items[i].value);
        }
        print_line(out, line);
    }
}

static void print_profiles(Buffer *out, const Dataset *dataset, const Measure *first, Buffer *line)
{
    buffer_string(out,
                  dataset->compares
                      ? "\nProfiles from baseline to target, with the functions that changed most\n"
                      : "\nProfiles, with their top functions\n");
    Code *code = code_new(dataset);
    for (size_t p = 0; p < dataset->profiles.count; p++) {
        const Table *profile = &dataset->profiles.items[p];
        Ranking ranking = ranking_make(dataset, code, profile, first, false);
        buffer_printf(line, "  %.*s (--%s): ", TEXT_ARGS(profile->title),
                      TABLE_TRAITS[profile->kind].flag);
        if (dataset->compares) {
            buffer_printf(line, "%s%s ", profile->shortfalls ? "at least, " : "",
                          ranking.measure->label);
            append_change(line, &ranking, ranking.total);
        } else {
            profile_append_amount(line, profile, ranking.measure,
                                  (double)ranking.total.of[ranking.side]);
        }
        print_line(out, line);
        /* They have a table of their own. */
        if (profile->kind == PROFILE_REQUESTS)
            continue;
        if (profile->shortfalls || (profile->kind == PROFILE_EXCEPTIONS && profile->remark.size)) {
            buffer_printf(line, "    %.*s", TEXT_ARGS(profile->remark));
            print_line(out, line);
        }
        /* Event types that were not asked for are only listed. */
        if (profile->kind != PROFILE_EVENT || dataset->profiles.items->kind == PROFILE_EVENT)
            print_top_functions(out, dataset, &ranking, line);
    }
    code_free(code);
}

static void print_findings(Buffer *out, const Dataset *dataset, const Findings *findings,
                           Buffer *line)
{
    buffer_string(out, "Findings\n");
    if (!findings->list.count)
        buffer_printf(out, "  %.*s\n", TEXT_ARGS(buffer_as_text(&findings->verdict)));
    for (size_t f = 0; f < findings->list.count; f++) {
        const Finding *finding = &findings->list.items[f];
        buffer_printf(line, "  %zu. %.*s", f + 1, TEXT_ARGS(buffer_as_text(&finding->text)));
        print_line(out, line);
        if (finding->details.size) {
            buffer_printf(line, "     %.*s", TEXT_ARGS(buffer_as_text(&finding->details)));
            print_line(out, line);
        }
        size_t count = finding->occurrences.count;
        if (count > 1 && !finding_is_ongoing(finding) && !dataset->counts_from_boot) {
            for (size_t i = 0; i < LESSER(count, SUMMARY_TIMES); i++) {
                Stretch time = finding->occurrences.items[i];
                units_append_time(line, time.ms.from - dataset->sources.items[time.source].shift_ms,
                                  i ? ", %H:%M:%S" : "     At %H:%M:%S");
            }
            buffer_string(line, count > SUMMARY_TIMES ? " and later." : ".");
            print_line(out, line);
        }
        buffer_printf(out, "     Try: %s\n", finding->advice);
    }
}

static void print_blind_spots(Buffer *out, const BlindSpots *spots)
{
    for (size_t i = 0; i < spots->count; i++)
        buffer_printf(out, "%s  %s\n    %s\n", i ? "" : "\nBlind spots\n", spots->items[i].text,
                      spots->items[i].remedy);
}

/* All of a report that needs no findings, and so is made beside them. */
typedef struct {
    const Dataset *dataset;
    const Measure *first;
    Split dimensions;
    Buffer text;
    json_t *json;
} Body;

static void summarise_body(void *context)
{
    Body *body = context;
    const Dataset *dataset = body->dataset;
    Buffer line = {0};
    print_sources(&body->text, dataset, &line);
    if (dataset->sources.count > 1)
        print_totals_by_source(&body->text, dataset, body->first, &line);
    print_context(&body->text, dataset, &line);
    print_profiles(&body->text, dataset, body->first, &line);
    requests_append_text(&body->text, dataset);
    shares_append_text(&body->text, dataset, body->dimensions, body->first);
    free(line.data);
}

void summary_write(FILE *out, Analysis *analysis, const Measure *first, Split dimensions)
{
    Body body = {analysis->dataset, first, dimensions};
    const Findings *findings = analysis_findings_beside(analysis, summarise_body, &body);
    Buffer text = {0}, line = {0};
    print_findings(&text, body.dataset, findings, &line);
    buffer_text(&text, buffer_as_text(&body.text));
    print_blind_spots(&text, &findings->blind_spots);
    fwrite(text.data, 1, text.size, out);
    free(text.data);
    free(line.data);
    free(body.text.data);
}

static json_t *json_of_top(const Dataset *dataset, const Ranking *ranking, const TopFunctions *top,
                           const char *key)
{
    json_t *list = json_array();
    for (size_t i = 0; i < top->count; i++) {
        SideValues value = top->items[i].value;
        json_t *item =
            json_pack("{s:o,s:I}", "name", json_of_function(dataset, top->items[i].function), key,
                      (json_int_t)value.of[ranking->side]);
        if (dataset->compares)
            json_object_set_new(item, "baseline", json_integer(value.of[SIDE_BASELINE]));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *json_of_profile(const Dataset *dataset, Code *code, const Table *profile,
                               const Measure *first)
{
    Ranking ranking = ranking_make(dataset, code, profile, first, true);
    json_t *by_source = json_array();
    int64_t *totals = totals_by_source(dataset, profile, ranking.measure);
    for (size_t s = 0; s < dataset->sources.count; s++)
        json_array_append_new(
            by_source, profile->recorded_ms.items[s].count ? json_integer(totals[s]) : json_null());
    free(totals);
    json_t *object = json_pack(
        "{s:o,s:o,s:s,s:s,s:I,s:o,s:o,s:o,s:o}", "key", json_of_text(profile->key), "title",
        json_of_text(profile->title), "measure", ranking.measure->name, "unit",
        UNIT_NAMES[ranking.measure->unit], "total", (json_int_t)ranking.total.of[ranking.side],
        "by_source", by_source, "remark", json_of_text(profile->remark), "top_functions",
        json_of_top(dataset, &ranking, &ranking.leaves, "self"), "top_code",
        json_of_top(dataset, &ranking, &ranking.sites, "total"));
    if (dataset->compares) {
        json_object_set_new(object, "baseline", json_integer(ranking.total.of[SIDE_BASELINE]));
        json_object_set_new(object, "changes",
                            json_of_top(dataset, &ranking, &ranking.changes, "total"));
    }
    describe_lower_bound(object, profile);
    return object;
}

static void describe_body(void *context)
{
    Body *body = context;
    const Dataset *dataset = body->dataset;
    json_t *report = body->json, *profiles = json_array();
    describe_sources(report, dataset);
    describe_notes(report, dataset);
    Code *code = code_new(dataset);
    for (size_t i = 0; i < dataset->profiles.count; i++)
        json_array_append_new(
            profiles, json_of_profile(dataset, code, &dataset->profiles.items[i], body->first));
    code_free(code);
    json_object_set_new(report, "profiles", profiles);
    json_object_set_new(report, "splits", json_of_shares(dataset, body->dimensions, body->first));
    describe_requests(report, dataset);
    describe_fields(report, dataset);
    json_object_set_new(report, "context", json_of_context(dataset));
}

void json_report_write(FILE *out, Analysis *analysis, const Measure *first, Split dimensions)
{
    Body body = {analysis->dataset, first, dimensions, .json = json_object()};
    describe_findings(body.json, body.dataset,
                      analysis_findings_beside(analysis, describe_body, &body));
    Buffer text = {0};
    json_finish(&text, body.json);
    buffer_byte(&text, '\n');
    fwrite(text.data, 1, text.size, out);
    free(text.data);
}
