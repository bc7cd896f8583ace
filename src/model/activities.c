#include "model/activities.h"

const char *const ACTIVITY_NAMES[ACTIVITY_NONE] = {
    [ACTIVITY_RUNNING] = "running", [ACTIVITY_LOCK] = "lock", [ACTIVITY_IO] = "io",
    [ACTIVITY_WAIT] = "wait",       [ACTIVITY_GC] = "gc",     [ACTIVITY_PINNED] = "pinned",
    [ACTIVITY_IDLE] = "idle"};

static Activity activity_named(Text name)
{
    Activity activity = ACTIVITY_RUNNING;
    while (activity < ACTIVITY_NONE && !text_is(name, ACTIVITY_NAMES[activity]))
        activity++;
    return activity;
}

uint8_t *activities_of_sets(const Labels *labels)
{
    const Field *field = labels_field_named(labels, text_of(ACTIVITY_FIELD));
    uint8_t *activities = NEW_ARRAY(uint8_t, labels->sets.count + 1);
    memset(activities, ACTIVITY_NONE, labels->sets.count + 1);
    for (size_t i = 0; field && i < labels->sets.count; i++) {
        const Label *label =
            label_set_find(labels->sets.items[i], (uint32_t)(field - labels->fields.items));
        if (label)
            activities[i] = (uint8_t)activity_named(field->values.items[label->value]);
    }
    return activities;
}
