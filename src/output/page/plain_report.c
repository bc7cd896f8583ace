#include "output/page/plain_report.h"

#include "model/names.h"
#include "output/escape.h"
#include "output/svg/pictures.h"
#include "output/text/ranking.h"

enum { SHOWN_FUNCTIONS = 8 };

static void append_element(Buffer *out, const char *tag, Text text)
{
    buffer_printf(out, "<%s>", tag);
    html_text(out, text);
    buffer_printf(out, "</%s>\n", tag);
}

static void append_findings(Buffer *out, const Findings *findings)
{
    append_element(out, "h2", text_of("Findings"));
    if (!findings->list.count) {
        append_element(out, "p", buffer_as_text(&findings->verdict));
        return;
    }
    buffer_string(out, "<ol>");
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        buffer_string(out, "<li>");
        append_element(out, "b", buffer_as_text(&finding->text));
        append_element(out, "p", buffer_as_text(&finding->details));
        append_element(out, "p", text_of(finding->advice));
    }
    buffer_string(out, "</ol>\n");
}

static void append_heatmap(Buffer *out, Picture picture, const Finding *finding)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        memory_exhausted();
    heatmap_svg_write(stream, picture,
                      (HeatmapOptions){true, finding ? finding->occurrences.items : NULL,
                                       finding ? finding->occurrences.count : 0});
    if (fclose(stream))
        memory_exhausted();
    buffer_append(out, text, size);
    free(text);
}

static void append_top_functions(Buffer *out, const Dataset *dataset, Code *code,
                                 const Table *profile)
{
    Ranking ranking = ranking_make(dataset, code, profile, NULL, false);
    double total = (double)ranking.total.of[ranking.side];
    Buffer text = {0};
    buffer_printf(&text, "Top functions%s in %.*s, of ", dataset->compares ? " of the target" : "",
                  TEXT_ARGS(profile->title));
    profile_append_amount(&text, profile, ranking.measure, total);
    append_element(out, "h2", buffer_as_text(&text));
    buffer_string(out, "<table>");
    for (size_t i = 0; i < LESSER(ranking.sites.count, SHOWN_FUNCTIONS); i++) {
        buffer_printf(out, "<tr><td align=\"right\">%.1f%%</td>",
                      100 * (double)ranking.sites.items[i].value.of[ranking.side] / total);
        text.size = 0;
        function_append_name(&text, dataset->functions.items[ranking.sites.items[i].function]);
        append_element(out, "td", buffer_as_text(&text));
    }
    buffer_string(out, "</table>\n");
    free(text.data);
}

void plain_report_append(Buffer *out, const Dataset *dataset, const Findings *findings, Text title)
{
    append_element(out, "h1", title);
    append_findings(out, findings);
    const Finding *first = findings->list.count ? findings->list.items : NULL;
    const Table *usual = dataset->profiles.items,
                *telling = first && first->profile->kind != PROFILE_DUMPS ? first->profile : usual;
    append_heatmap(out, (Picture){dataset, telling, telling->measures[0], text_of("When")}, first);
    Code *code = code_new(dataset);
    append_top_functions(out, dataset, code, telling);
    if (telling != usual)
        append_top_functions(out, dataset, code, usual);
    code_free(code);
}
