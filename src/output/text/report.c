#include "output/text/report.h"

#include "base/unicode.h"
#include "model/names.h"
#include "model/units.h"
#include "output/descriptions.h"
#include "output/text/context_json.h"
#include "output/text/context_summary.h"
#include "output/text/request_report.h"
#include "output/text/shares.h"
#include "query/stack_totals.h"

enum { TOP_FUNCTIONS = 10, SUMMARY_FUNCTIONS = 5, SUMMARY_SOURCES = 20, SUMMARY_TIMES = 4 };

typedef struct {
    const Measure *measure;
    int64_t total;
    struct {
        FunctionId function;
        int64_t self;
    } top[TOP_FUNCTIONS];
    size_t count;
} Ranking;

/* By self value. Where the leaf is a class, the function that allocates or waits is ranked. */
static Ranking rank_functions(const Dataset *dataset, const Table *profile, const Measure *first)
{
    Ranking ranking = {table_measure_or_default(profile, first)};
    StackTotals totals = stack_totals(dataset, profile, ranking.measure, (Split){0});
    size_t count = dataset->functions.count;
    SortItem *selves = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < totals.lines.count; i++) {
        Stack stack = dataset->stacks.items[totals.lines.items[i].key];
        FunctionId leaf = dataset->frames.items[stack.frames[stack.depth - 1]].function;
        if (dataset->functions.items[leaf].role == ROLE_CLASS && stack.depth > 1)
            leaf = dataset->frames.items[stack.frames[stack.depth - 2]].function;
        int64_t value = totals.values.items[totals.lines.items[i].index].of[SIDE_BASELINE];
        selves[leaf] = (SortItem){add_saturating(selves[leaf].key, value), leaf};
        ranking.total = add_saturating(ranking.total, value);
    }
    sort_by_key(selves, NULL, count);
    for (; count-- && selves[count].key && ranking.count < TOP_FUNCTIONS; ranking.count++) {
        ranking.top[ranking.count].function = (FunctionId)selves[count].index;
        ranking.top[ranking.count].self = selves[count].key;
    }
    free(selves);
    stack_totals_release(&totals);
    return ranking;
}

/* A recording's text must not steer the terminal. */
static void print_line(void *out, Buffer *line)
{
    Buffer printable = {0};
    unicode_append_printable(&printable, buffer_as_text(line));
    fprintf(out, "%s\n", buffer_as_string(&printable));
    free(printable.data);
    line->size = 0;
}

static void print_sources(FILE *out, const Dataset *dataset, Buffer *line)
{
    fputs("Sources\n", out);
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
        fprintf(out, "  and %zu more\n", dataset->sources.count - SUMMARY_SOURCES);
}

static void print_context(FILE *out, const Dataset *dataset, Buffer *line)
{
    if (dataset->context.count)
        fputs("\nContext\n", out);
    for (uint32_t s = 0;
         dataset->context.count && s < LESSER(dataset->sources.count, SUMMARY_SOURCES); s++) {
        buffer_printf(line, "  %.*s:", TEXT_ARGS(dataset->sources.items[s].name));
        print_line(out, line);
        context_summarise(dataset, s, print_line, out);
    }
}

static void print_profiles(FILE *out, const Dataset *dataset, const Measure *first, Buffer *line)
{
    fputs("\nProfiles, with their top functions\n", out);
    for (size_t p = 0; p < dataset->profiles.count; p++) {
        const Table *profile = &dataset->profiles.items[p];
        Ranking ranking = rank_functions(dataset, profile, first);
        bool is_event = profile->kind == PROFILE_EVENT;
        buffer_printf(line, "  %.*s (--%s): ", TEXT_ARGS(profile->title),
                      TABLE_TRAITS[profile->kind].flag);
        profile_append_amount(line, profile, ranking.measure, (double)ranking.total);
        print_line(out, line);
        /* They have a table of their own. */
        if (profile->kind == PROFILE_REQUESTS)
            continue;
        if (profile->shortfalls) {
            buffer_printf(line, "    %.*s", TEXT_ARGS(profile->remark));
            print_line(out, line);
        }
        /* Event types that were not asked for are only listed. */
        for (size_t i = 0; i < LESSER(ranking.count, SUMMARY_FUNCTIONS) &&
                           (!is_event || dataset->profiles.items->kind == PROFILE_EVENT);
             i++) {
            buffer_printf(line, "    %5.1f%%  ",
                          100 * (double)ranking.top[i].self / (double)ranking.total);
            function_append_name(line, dataset->functions.items[ranking.top[i].function]);
            print_line(out, line);
        }
    }
}

static void print_findings(FILE *out, const Findings *findings, Buffer *line)
{
    fprintf(out, findings->list.count ? "\nFindings\n" : "\nFindings\n  %s\n", findings->verdict);
    for (size_t f = 0; f < findings->list.count; f++) {
        const Finding *finding = &findings->list.items[f];
        buffer_printf(line, "  %zu. %.*s", f + 1, TEXT_ARGS(finding->text));
        print_line(out, line);
        if (finding->details.size) {
            buffer_printf(line, "     %.*s", TEXT_ARGS(finding->details));
            print_line(out, line);
        }
        for (size_t i = 0; i < LESSER(finding->occurrences.count, SUMMARY_TIMES); i++)
            units_append_time(line, finding->occurrences.items[i].ms.from,
                              i ? ", %H:%M:%S" : "     At %H:%M:%S");
        buffer_string(line, finding->occurrences.count > SUMMARY_TIMES ? " and later." : ".");
        print_line(out, line);
    }
}

void summary_write(FILE *out, const Dataset *dataset, const Findings *findings,
                   const Measure *first, Split dimensions)
{
    Buffer line = {0};
    print_sources(out, dataset, &line);
    print_context(out, dataset, &line);
    print_profiles(out, dataset, first, &line);
    requests_append_text(&line, dataset);
    shares_append_text(&line, dataset, dimensions, first);
    fputs(buffer_as_string(&line), out);
    line.size = 0;
    print_findings(out, findings, &line);
    free(line.data);
}

static json_t *json_of_profile(const Dataset *dataset, const Table *profile, const Measure *first)
{
    Ranking ranking = rank_functions(dataset, profile, first);
    json_t *top = json_array();
    for (size_t i = 0; i < ranking.count; i++)
        json_array_append_new(top, json_pack("{s:o,s:I}", "name",
                                             json_of_function(dataset, ranking.top[i].function),
                                             "self", (json_int_t)ranking.top[i].self));
    json_t *object =
        json_pack("{s:o,s:o,s:s,s:s,s:I,s:o,s:o}", "key", json_of_text(profile->key), "title",
                  json_of_text(profile->title), "measure", ranking.measure->name, "unit",
                  UNIT_NAMES[ranking.measure->unit], "total", (json_int_t)ranking.total, "remark",
                  json_of_text(profile->remark), "top_functions", top);
    describe_lower_bound(object, profile);
    return object;
}

void json_report_write(FILE *out, const Dataset *dataset, const Findings *findings,
                       const Measure *first, Split dimensions)
{
    json_t *report = json_object(), *profiles = json_array();
    describe_sources(report, dataset);
    describe_notes(report, dataset);
    for (size_t i = 0; i < dataset->profiles.count; i++)
        json_array_append_new(profiles,
                              json_of_profile(dataset, &dataset->profiles.items[i], first));
    json_object_set_new(report, "profiles", profiles);
    json_object_set_new(report, "splits", json_of_shares(dataset, dimensions, first));
    describe_requests(report, dataset);
    describe_fields(report, dataset);
    json_object_set_new(report, "context", json_of_context(dataset));
    describe_findings(report, dataset, findings);
    Buffer text = {0};
    json_finish(&text, report);
    buffer_byte(&text, '\n');
    fwrite(text.data, 1, text.size, out);
    free(text.data);
}
