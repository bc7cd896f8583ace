#include "analysis/signals/finding.h"

#include "analysis/signals/rhythm.h"
#include "base/words.h"
#include "model/names.h"
#include "model/units.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>

Finding *finding_add(FindingList *list, FindingKind kind, const Table *profile)
{
    VEC_PUSH(list, (Finding){kind, COURSE_PASSING, profile, .suspects_profile = profile});
    return &list->items[list->count - 1];
}

void finding_release(Finding *finding)
{
    void *const blocks[] = {finding->occurrences.items, finding->moments.items, finding->what.data,
                            finding->details.data,      finding->view.data,     finding->text.data,
                            finding->fragment.data};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}

void finding_withdraw(FindingList *list)
{
    finding_release(&list->items[--list->count]);
}

void finding_add_occurrence(Finding *finding, Stretch span, int64_t bridged_ms)
{
    size_t count = finding->occurrences.count;
    Stretch *last = count ? &finding->occurrences.items[count - 1] : NULL;
    span.ms.to = GREATER(span.ms.to, span.ms.from + 1);
    if (last && last->source == span.source && span.ms.from <= last->ms.to + bridged_ms)
        last->ms = range_hull(last->ms, span.ms);
    else
        VEC_PUSH(&finding->occurrences, span);
}

double finding_length_ms(const Finding *finding)
{
    double length_ms = 0;
    for (size_t i = 0; i < finding->occurrences.count; i++)
        length_ms += (double)range_length(finding->occurrences.items[i].ms);
    return length_ms;
}

void finding_find_period(Finding *finding)
{
    bool *keeps_it = NEW_ARRAY(bool, finding->occurrences.count);
    finding->period_ms =
        rhythm_find(finding->occurrences.items, finding->occurrences.count, keeps_it);
    free(keeps_it);
}

static void append_function(Buffer *out, const Dataset *dataset, FunctionId id)
{
    Buffer scratch = {0};
    function_append_name(
        out, function_styled(dataset->functions.items[id], (NameStyle){.simple = true}, &scratch));
    free(scratch.data);
}

static void append_number(Buffer *out, Text slot, double value)
{
    if (text_is(slot, "s"))
        units_append(out, value * SECOND_NS, UNIT_NS);
    else if (text_is(slot, "bytes"))
        units_append(out, value, UNIT_BYTES);
    else if (text_is(slot, "count"))
        units_append(out, round(value), UNIT_COUNT);
    else if (text_is(slot, "share"))
        buffer_printf(out, "%.0f%%", 100 * CLAMP(value, 0, 1));
    else
        buffer_printf(out, value < 0.005 ? "%.0f" : value < 0.095 ? "%.2f" : "%.1f", value);
}

static void append_form(Buffer *out, Text forms, double number)
{
    Text one = take_until(&forms, '|');
    buffer_text(out, round(number) == 1 ? one : forms);
}

void phrase(Buffer *out, const Dataset *dataset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    double number = 0;
    for (Text rest = text_of(format); rest.size;) {
        buffer_text(out, take_until(&rest, '{'));
        if (!rest.size)
            break;
        Text slot = take_until(&rest, '}');

        if (text_is(slot, "function"))
            append_function(out, dataset, va_arg(arguments, FunctionId));
        else if (text_is(slot, "text"))
            buffer_text(out, va_arg(arguments, Text));
        else if (text_is(slot, "string"))
            buffer_string(out, va_arg(arguments, const char *));
        else if (index_of(slot, '|') < slot.size)
            append_form(out, slot, number);
        else
            append_number(out, slot, number = va_arg(arguments, double));
    }
    va_end(arguments);
}

void finding_name_culprit(Finding *finding, const Dataset *dataset, const char *lead)
{
    if (finding->suspects.count)
        phrase(&finding->what, dataset, "{string}{function}", lead, finding_culprit(finding));
}

void link_append(Buffer *out, const char *key, Text value)
{
    buffer_printf(out, "&%s=", key);
    for (size_t i = 0; i < value.size; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        buffer_printf(out, isalnum(byte) || byte == '.' || byte == '-' ? "%c" : "%%%02X", byte);
    }
}
