#include "output/descriptions.h"

#include "model/names.h"

#include <math.h>

static json_t *json_of_source(const Source *source)
{
    json_t *recorded = json_array(), *intervals = json_object(), *facts = json_array();
    for (size_t i = 0; i < source->recorded_ms.count; i++)
        json_array_append_new(recorded, json_of_range(source->recorded_ms.items[i]));
    for (size_t kind = 0; kind < LENGTH(source->interval_ns); kind++)
        if (source->interval_ns[kind])
            json_object_set_new(intervals, TABLE_TRAITS[kind].flag,
                                json_integer(source->interval_ns[kind]));
    for (size_t i = 0; i < source->facts.count; i++)
        json_array_append_new(facts, json_pack("{s:o,s:o}", "label",
                                               json_of_text(source->facts.items[i].label), "value",
                                               json_of_text(source->facts.items[i].value)));
    return json_pack("{s:o,s:I,s:I,s:o,s:o,s:o}", "name", json_of_text(source->name), "shift",
                     (json_int_t)source->shift_ms, "started", (json_int_t)source->started_ms,
                     "recorded", recorded, "intervals", intervals, "facts", facts);
}

void describe_sources(json_t *object, const Dataset *dataset)
{
    json_t *sources = json_array();
    for (size_t i = 0; i < dataset->sources.count; i++)
        json_array_append_new(sources, json_of_source(&dataset->sources.items[i]));
    json_object_set_new(object, "sources", sources);
}

void describe_notes(json_t *object, const Dataset *dataset)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < dataset->notes.count; i++) {
        const Note *note = &dataset->notes.items[i];
        json_array_append_new(notes,
                              json_pack("{s:s,s:o,s:o}", "level",
                                        note->level == NOTE_DAMAGE ? "damage" : "remark", "file",
                                        json_of_text(text_of(path_base_name(note->file))), "text",
                                        json_of_text(text_of(note->text))));
    }
    json_object_set_new(object, "notes", notes);
}

json_t *json_of_function(const Dataset *dataset, FunctionId function)
{
    Buffer name = {0};
    function_append_name(&name, dataset->functions.items[function]);
    json_t *string = json_of_text(buffer_as_text(&name));
    free(name.data);
    return string;
}

static json_t *json_of_finding(const Dataset *dataset, const Finding *finding)
{
    json_t *occurrences = json_array(), *frames = json_array();
    for (size_t i = 0; i < finding->occurrences.count; i++) {
        TimeRange ms = finding->occurrences.items[i].ms;
        json_array_append_new(occurrences,
                              json_pack("{s:I,s:I,s:I}", "from", (json_int_t)ms.from, "to",
                                        (json_int_t)ms.to, "source",
                                        (json_int_t)finding->occurrences.items[i].source));
    }
    for (size_t i = 0; i < finding->suspects.count; i++)
        json_array_append_new(frames, json_of_function(dataset, finding->suspects.functions[i]));
    json_t *sources = json_array();
    for (size_t i = 0; i < finding->occurrences.count; i++)
        if (finding_enters_source(finding, i))
            json_array_append_new(sources, json_integer(finding->occurrences.items[i].source));
    json_t *effects = json_array();
    for (FindingKinds rest = finding->effects; rest; rest &= rest - 1)
        json_array_append_new(effects, json_string(FINDING_TRAITS[bits_lowest(rest)].name));
    json_t *period =
        finding->period_ms ? json_real(round(10 * finding->period_ms) / 10) : json_null();
    return json_pack("{s:o,s:o,s:s,s:s,s:o,s:b,s:o,s:o,s:o,s:o,s:o,s:o,s:o}", "text",
                     json_of_text(buffer_as_text(&finding->text)), "details",
                     json_of_text(buffer_as_text(&finding->details)), "advice", finding->advice,
                     "kind", FINDING_TRAITS[finding->kind].name, "effects", effects, "ongoing",
                     finding_is_ongoing(finding), "sources", sources, "profile",
                     json_of_text(finding->profile->key), "period_ms", period, "occurrences",
                     occurrences, "frames", frames, "frames_profile",
                     json_of_text(finding->suspects_profile->key), "fragment",
                     json_of_text(buffer_as_text(&finding->fragment)));
}

void describe_findings(json_t *object, const Dataset *dataset, const Findings *findings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < findings->list.count; i++)
        json_array_append_new(list, json_of_finding(dataset, &findings->list.items[i]));
    json_object_set_new(object, "findings", list);
    json_object_set_new(object, "verdict", json_of_text(buffer_as_text(&findings->verdict)));
    json_t *spots = json_array();
    for (const BlindSpot *spot = findings->blind_spots.items;
         spot && spot < findings->blind_spots.items + findings->blind_spots.count; spot++)
        json_array_append_new(spots, json_pack("{s:s,s:s,s:s}", "key", spot->key, "text",
                                               spot->text, "remedy", spot->remedy));
    json_object_set_new(object, "blind_spots", spots);
}

void describe_fields(json_t *object, const Dataset *dataset)
{
    json_t *fates = json_object();
    for (FieldFate fate = 0; fate < FIELD_FATE_COUNT; fate++) {
        TextList names = labels_names(&dataset->labels, fate);
        json_t *array = json_array();
        for (size_t i = 0; i < names.count; i++)
            json_array_append_new(array, json_of_text(names.items[i]));
        json_object_set_new(fates, FIELD_FATES[fate].key, array);
        free(names.items);
    }
    json_object_set_new(object, "fields", fates);
}

void describe_lower_bound(json_t *object, const Table *profile)
{
    if (profile->shortfalls)
        json_object_set_new(object, "lower_bound", json_true());
}
