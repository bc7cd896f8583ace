#include "analysis/explain/wording.h"

#include "model/names.h"
#include "model/units.h"

#include <ctype.h>
#include <inttypes.h>

static void append_function(Buffer *out, const Dataset *dataset, FunctionId id)
{
    Buffer scratch = {0};
    function_append_name(
        out, function_styled(dataset->functions.items[id], (NameStyle){.simple = true}, &scratch));
    free(scratch.data);
}

static void append_suspect(Buffer *out, const char *lead, const Finding *finding,
                           const Dataset *dataset)
{
    if (!finding->suspects.count)
        return;
    buffer_string(out, lead);
    append_function(out, dataset, finding->suspects.functions[0]);
}

static void append_threads(Buffer *out, const char *lead, ThreadGroup group)
{
    if (group.name.size && group.count > 1)
        buffer_printf(out, "%s%zu %.*s threads. ", lead, group.count, TEXT_ARGS(group.name));
    else if (group.name.size)
        buffer_printf(out, "%sthread %.*s. ", lead, TEXT_ARGS(group.name));
}

static void append_when(Buffer *out, const Finding *finding)
{
    size_t count = finding->occurrences.count;
    if (finding->period_ms) {
        buffer_string(out, "Every ");
        units_append(out, finding->period_ms * MS_NS, UNIT_NS);
    } else {
        buffer_string(out, count == 1 ? "Once" : count == 2 ? "Twice" : "Now and then");
    }
    buffer_string(out, ", for about ");
    units_append(out, finding->length_ms * MS_NS, UNIT_NS);
    if (finding->longest_ms >= 3 * finding->length_ms) {
        buffer_string(out, " (up to ");
        units_append(out, finding->longest_ms * MS_NS, UNIT_NS);
        buffer_byte(out, ')');
    }
    if (count > 2)
        buffer_printf(out, ", %zu times", count);
    buffer_string(out, ": ");
}

static void append_lock(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    ThreadGroup threads = finding->threads;
    if (threads.name.size)
        buffer_printf(out, threads.count > 1 ? "the %.*s threads wait" : "thread %.*s waits",
                      TEXT_ARGS(threads.name));
    else
        buffer_string(out, "threads wait");
    buffer_string(out, " for a lock");
    append_suspect(out,
                   finding->suspects_profile == finding->profile ? " in " : ", probably held in ",
                   finding, dataset);
}

static void append_what(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    static const char *const sentences[INCIDENT_KIND_COUNT] = {
        [INCIDENT_GC] = "a GC pause stops the application",
        [INCIDENT_SAFEPOINT] = "a safepoint stops the application",
        [INCIDENT_PAUSE] = "the whole process stands still",
        [INCIDENT_STALL] = "work stalls",
        [INCIDENT_CPU] = "CPU use spikes",
        [INCIDENT_ALLOCATION] = "allocation spikes",
        [INCIDENT_IO] = "threads wait for I/O",
        [INCIDENT_EXCEPTIONS] = "exceptions pile up",
    };
    if (finding->kind == INCIDENT_LOCK) {
        append_lock(out, finding, dataset);
    } else {
        buffer_string(out, finding->profile->kind == PROFILE_NATIVEMEM &&
                                   finding->kind == INCIDENT_ALLOCATION
                               ? "native "
                               : "");
        buffer_string(out, sentences[finding->kind]);
        append_suspect(out, finding->kind == INCIDENT_STALL ? " while threads wait in " : " in ",
                       finding, dataset);
    }
    buffer_byte(out, '.');
}

static void append_details(Buffer *out, const Finding *finding, const Dataset *dataset)
{
    const Measure *measure = evidence_measure(finding->profile);
    if (finding->kind == INCIDENT_PAUSE) {
        buffer_string(out, "Nothing at all is recorded: it was stopped, swapped out or starved of "
                           "CPU, or every thread slept. ");
    } else if (finding->kind >= INCIDENT_LOCK && measure->spread == SPREAD_EVEN) {
        buffer_printf(out, "On average %.1f threads wait, against %.1f before and after. ",
                      finding->level, finding->usual);
    } else if (finding->kind >= INCIDENT_LOCK) {
        units_append_amount(out, finding->level, measure);
        buffer_string(out, " a second, against ");
        units_append(out, finding->usual, measure->unit);
        buffer_string(out, " before and after. ");
    }
    if (finding->lock_class != NO_ID) {
        buffer_string(out, "Lock: ");
        append_function(out, dataset, finding->lock_class);
        buffer_string(out, ". ");
    }
    append_threads(out, "Previous owner: ", finding->previous_owner);
    append_threads(out, "The code runs in ", finding->suspects_threads);
    if (finding->gc_share >= 0.1)
        buffer_printf(out, "GC pauses take %.0f%% of the time. ",
                      100 * LESSER(finding->gc_share, 1));
    out->size -= out->size > 0;
}

static void append_fragment(Buffer *out, const Finding *finding, size_t index,
                            const Dataset *dataset)
{
    const Stretch *spans = finding->occurrences.items;
    size_t count = finding->occurrences.count;
    buffer_printf(out, "finding=%zu&profile=", index + 1);
    for (size_t i = 0; i < finding->profile->key.size; i++) {
        unsigned char byte = (unsigned char)finding->profile->key.data[i];
        buffer_printf(out, isalnum(byte) || byte == '.' || byte == '-' ? "%c" : "%%%02X", byte);
    }
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%" PRId64, i ? "," : "&from=", spans[i].ms.from);
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%" PRId64, i ? "," : "&to=", spans[i].ms.to);
    buffer_string(out, "&base=rest");
    for (size_t i = 0; dataset->sources.count > 1 && i < count; i++)
        if (!i || spans[i].source != spans[i - 1].source)
            buffer_printf(out, "%s%" PRIu32, i ? "," : "&sources=", spans[i].source);
}

static Text take(Buffer *text, Arena *storage)
{
    Text kept = arena_copy(storage, buffer_as_text(text));
    text->size = 0;
    return kept;
}

void finding_word(Finding *finding, size_t index, const Dataset *dataset, Arena *storage)
{
    Buffer text = {0};
    append_when(&text, finding);
    append_what(&text, finding, dataset);
    finding->text = take(&text, storage);
    append_details(&text, finding, dataset);
    finding->details = take(&text, storage);
    append_fragment(&text, finding, index, dataset);
    finding->fragment = take(&text, storage);
    free(text.data);
}
