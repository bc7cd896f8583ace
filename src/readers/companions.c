#include "readers/companions.h"

#include "readers/request_names.h"

#define CPU_AND_WALL (TARGET_BIT(PROFILE_CPU) | TARGET_BIT(PROFILE_WALL))

/* clang-format off */
static const struct {
    TargetSet wanted, needed;
} COMPANIONS[] = {
    {CPU_AND_WALL,                                           TARGET_BIT(TARGET_CPU_OR_WALL)},
    {TARGET_BIT(PROFILE_CPU) | TARGET_BIT(PROFILE_CPU_TIME), TARGET_BIT(TARGET_LOST_SAMPLES)},
    {TARGET_BIT(PROFILE_WALL),                               TARGET_BIT(TARGET_WALL_POOL)},
    {TARGET_BIT(PROFILE_EXCEPTIONS),                         TARGET_BIT(TARGET_THROWN)},
    {TARGET_BIT(PROFILE_NATIVEMEM),                          TARGET_BIT(TARGET_FREE)},
    {TARGET_BIT(PROFILE_ALLOC),                              TARGET_BIT(TARGET_THREAD_START)},
};
/* clang-format on */

/* Requests can outnumber samples a thousandfold, so a page of named profiles goes without them. */
static bool names_only_other_profiles(const ImportOptions *options)
{
    for (size_t i = 0; i < options->events.count; i++) {
        Text type = text_of(options->events.items[i]);
        if (is_application_event(type) || event_rule_find(type, PROFILE_REQUESTS))
            return false;
    }
    return options->every_profile && (options->profiles || options->events.count) &&
           !(options->profiles & TARGET_BIT(PROFILE_TRACE));
}

static bool needs_requests(const ImportOptions *options)
{
    const FieldOptions *fields = &options->fields;
    return (options->shows_fields && !names_only_other_profiles(options)) || options->has_latency ||
           options->tag || options->request_types.count || field_options_needed_count(fields) ||
           fields->kept.count || fields->keeps_all;
}

TargetSet with_companions(TargetSet targets, const ImportOptions *options, bool has_endpoints)
{
    if (targets & TARGET_BIT(PROFILE_BUSY))
        targets |= BUSY_MEMBERS | TARGET_BIT(CONTEXT_PAUSES) | TARGET_BIT(CONTEXT_STALLS) |
                   TARGET_BIT(CONTEXT_EXPLICIT_GC) | TARGET_BIT(CONTEXT_PINNING) |
                   TARGET_BIT(PROFILE_REQUESTS);
    if (needs_requests(options))
        targets |= TARGET_BIT(PROFILE_REQUESTS);
    if (has_endpoints && targets & TARGET_BIT(PROFILE_REQUESTS))
        targets |= CPU_AND_WALL;
    for (size_t i = 0; i < LENGTH(COMPANIONS); i++)
        targets |= targets & COMPANIONS[i].wanted ? COMPANIONS[i].needed : 0;
    if (options->every_profile)
        targets |= TARGET_BIT(TABLE_KIND_COUNT) - TARGET_BIT(PROFILE_KIND_COUNT);
    return targets;
}
