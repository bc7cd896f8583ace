#include "analysis/explain/wording.h"

#include "analysis/explain/kinds.h"
#include "base/sort.h"
#include "model/units.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_UNDATED_MS = 12 * 3600 * 1000 };

static size_t count_sources(const Finding *finding)
{
    size_t count = 0;
    for (size_t i = 0; i < finding->occurrences.count; i++)
        count += finding_enters_source(finding, i);
    return count;
}

static void append_where(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    const Source *sources = dataset->sources.items;
    size_t count = count_sources(finding), on_side = 0;
    for (size_t s = 0; s < dataset->sources.count; s++)
        on_side += sources[s].side == sources[finding->occurrences.items->source].side;
    if (count > 1)
        buffer_printf(out, "in %zu of %zu sources, ", count, on_side);
    else if (dataset->sources.count > 1)
        phrase(out, dataset, "in {text}, ", sources[finding->occurrences.items->source].name);
}

static void append_start(Buffer *out, Stretch time, const Dataset *dataset)
{
    if (dataset->counts_from_boot)
        phrase(out, dataset, "{s} into the recording",
               (double)(time.ms.from - dataset->axis_ms.from) / 1000);
    else
        units_append_time(out, time.ms.from - dataset->sources.items[time.source].shift_ms,
                          range_length(dataset->axis_ms) > LONGEST_UNDATED_MS
                              ? "%Y-%m-%d %H:%M:%S %Z"
                              : "%H:%M:%S %Z");
}

static void append_lengths(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    size_t count = finding->occurrences.count;
    int64_t *lengths = NEW_ARRAY(int64_t, count);
    for (size_t i = 0; i < count; i++)
        lengths[i] = range_length(finding->occurrences.items[i].ms);
    sort_words(lengths, NULL, count, 0);
    int64_t median = lengths[count / 2], longest = lengths[count - 1];
    phrase(out, dataset, longest >= 3 * median ? ", for about {s} (up to {s})" : ", for about {s}",
           (double)median / 1000, (double)longest / 1000);
    if (count > 2)
        buffer_printf(out, ", %zu times", count);
    free(lengths);
}

static void append_when(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    size_t count = finding->occurrences.count;
    Stretch first = finding->occurrences.items[0];
    for (size_t i = 1; i < count; i++)
        first = finding->occurrences.items[i].ms.from < first.ms.from
                    ? finding->occurrences.items[i]
                    : first;
    if (finding->course == COURSE_STEADY) {
        buffer_string(out, "throughout");
        return;
    }
    if (finding->course == COURSE_ONGOING) {
        buffer_string(out, "since ");
        append_start(out, first, dataset);
        buffer_string(out, finding->may_be_older ? " or earlier" : "");
        buffer_string(out, ", and still at the end");
        return;
    }
    if (finding->period_ms) {
        phrase(out, dataset, "every {s}", finding->period_ms / 1000);
    } else if (count == count_sources(finding)) {
        buffer_string(out, count == 1 ? "at " : "first at ");
        append_start(out, first, dataset);
    } else {
        buffer_string(out, count == 2 ? "twice" : "now and then");
    }
    append_lengths(out, finding, dataset);
}

static void append_effects(Buffer *out, FindingKinds effects)
{
    for (FindingKinds rest = effects; rest; rest &= rest - 1) {
        bool is_last = !(rest & (rest - 1));
        buffer_string(out, rest == effects ? "It brings " : is_last ? " and " : ", ");
        buffer_string(out, FINDING_TRAITS[bits_lowest(rest)].effect);
        buffer_string(out, is_last ? ". " : "");
    }
}

static void append_fragment(Buffer *out, const Finding *finding, size_t index,
                            const Dataset *dataset)
{
    const Stretch *spans = finding->occurrences.items;
    size_t count = finding->occurrences.count, timed = finding->course == COURSE_STEADY ? 0 : count;
    buffer_printf(out, "finding=%zu", index + 1);
    link_append(out, "profile", finding->profile->key);
    for (size_t i = 0; i < timed; i++)
        buffer_printf(out, "%s%" PRId64, i ? "," : "&from=", spans[i].ms.from);
    for (size_t i = 0; i < timed; i++)
        buffer_printf(out, "%s%" PRId64, i ? "," : "&to=", spans[i].ms.to);
    Text view =
        finding->view.size ? buffer_as_text(&finding->view) : text_of(timed ? "&base=rest" : "");
    buffer_text(out, view);
    if (text_find(view, "&base") < view.size)
        buffer_string(out, "&graph=target-diff");
    for (size_t i = 0; dataset->sources.count > 1 && i < count; i++)
        if (finding_enters_source(finding, i))
            buffer_printf(out, "%s%" PRIu32, i ? "," : "&sources=", spans[i].source);
}

void finding_word(Finding *finding, size_t index, const Dataset *dataset)
{
    finding->profile = finding->profile ? finding->profile : dataset->profiles.items;
    finding->suspects_profile = finding->suspects.count && finding->suspects_profile
                                    ? finding->suspects_profile
                                    : finding->profile;
    finding->advice = finding->advice ? finding->advice : FINDING_TRAITS[finding->kind].advice;
    append_where(&finding->text, finding, dataset);
    append_when(&finding->text, finding, dataset);
    phrase(&finding->text, dataset, ": {text}.", buffer_as_text(&finding->what));
    finding->text.data[0] = (uint8_t)toupper(finding->text.data[0]);
    append_effects(&finding->details, finding->effects);
    finding->details.size -= finding->details.size > 0;
    append_fragment(&finding->fragment, finding, index, dataset);
}
