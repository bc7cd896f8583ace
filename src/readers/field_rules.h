/* Which fields an output may hold unasked. Pages get passed on, so a field that no rule names is
 * left out. A new public field or stand-in is a new row in field_rules.c. */
#pragma once

#include "model/kinds.h"

/* Until it is numbered, a stand-in's value is what may be shown of it, this byte, and what tells it
 * apart. */
#define STAND_IN_SEPARATOR '\0'

typedef struct {
    const char *noun;
    const char *second_field;     /* helps to tell two apart */
    bool is_per_process;          /* equal values in two processes are different things */
    Text (*shown_part)(Text own); /* may be NULL */
    const char *port_field;       /* a public field that tells them apart too; see peers.h */
} StandIn;

typedef struct {
    const char *event, *field; /* a name that ends in '*' is a prefix; NULL is any */
    const char *type;          /* of the field, in the same way */
    const StandIn *stand_in;   /* NULL when the value itself is public */
    TargetSet targets;         /* 0 is any */
    bool is_private;
} FieldRule;

/* NULL when the field is private. An enumeration is a pooled type of one string. */
const FieldRule *field_rule_find(Text event, unsigned target, Text field, Text type,
                                 bool is_enumeration);

/* NULL when no stand-in has this noun. */
const StandIn *stand_in_named(Text noun);
