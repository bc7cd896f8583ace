#include "readers/field_rules.h"

#include <ctype.h>

enum { LONGEST_EXTENSION = 4 };

/* A longer or more mixed ending could be anything, such as a token or a date. */
static Text plain_extension(Text path)
{
    size_t start = path.size;
    while (start && islower((unsigned char)path.data[start - 1]))
        start--;
    if (start < 2 || start == path.size || path.data[start - 1] != '.' ||
        strchr("/\\", path.data[start - 2]))
        return text_of("");
    Text extension = text_slice(path, start - 1, path.size);
    bool is_short = path.size - start <= LONGEST_EXTENSION || text_is(extension, ".class");
    return is_short ? extension : text_of("");
}

static const StandIn PEER = {"peer", .second_field = "address", .port_field = "port"},
                     FILE_NAME = {"file", .shown_part = plain_extension},
                     LOCK = {"lock", .is_per_process = true};

#define ENUMERATION "jdk.types.*"

/* The first that fits counts. */
/* clang-format off */
static const FieldRule FIELD_RULES[] = {
    {.type = "jdk.types.Symbol",               .is_private = true},
    {.type = "jdk.types.NetworkInterfaceName", .is_private = true},
    {"jdk.*", .type = ENUMERATION},
    {"jdk.*", .type = "java.lang.Class"},

    {"jdk.GCPhase*",            "name"},
    {"jdk.VirtualThreadPinned", "pinnedReason"},
    {"jdk.VirtualThreadPinned", "blockingOperation"},
    {"jdk.Socket*",             "port"},

    {"jdk.Socket*",          "host",    .stand_in = &PEER},
    {"jdk.File*",            "path",    .stand_in = &FILE_NAME},
    {"jdk.JavaMonitorEnter", "address", .stand_in = &LOCK},
    {"jdk.ThreadPark",       "address", .stand_in = &LOCK, .targets = TARGET_BIT(PROFILE_LOCK)},
    {"profiler.NativeLock",  "address", .stand_in = &LOCK},
};
/* clang-format on */

static bool fits(Text name, const char *pattern)
{
    if (!pattern)
        return true;
    size_t fixed = strcspn(pattern, "*");
    return text_equal(pattern[fixed] ? text_slice(name, 0, LESSER(fixed, name.size)) : name,
                      (Text){pattern, fixed});
}

const FieldRule *field_rule_find(Text event, unsigned target, Text field, Text type,
                                 bool is_enumeration)
{
    for (const FieldRule *rule = FIELD_RULES; rule < FIELD_RULES + LENGTH(FIELD_RULES); rule++) {
        bool needs_enumeration = rule->type && strcmp(rule->type, ENUMERATION) == 0;
        if (fits(event, rule->event) && fits(field, rule->field) && fits(type, rule->type) &&
            (is_enumeration || !needs_enumeration) &&
            (!rule->targets || rule->targets & TARGET_BIT(target)))
            return rule->is_private ? NULL : rule;
    }
    return NULL;
}

const StandIn *stand_in_named(Text noun)
{
    for (const FieldRule *rule = FIELD_RULES; rule < FIELD_RULES + LENGTH(FIELD_RULES); rule++)
        if (rule->stand_in && text_is(noun, rule->stand_in->noun))
            return rule->stand_in;
    return NULL;
}
