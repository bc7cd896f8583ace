/* The value of an event's field as text. */
#pragma once

#include "readers/jfr/resolver.h"

typedef enum {
    FIELD_UNREADABLE, /* an array, a stack, a struct */
    FIELD_INTEGER,
    FIELD_BOOLEAN,
    FIELD_CHARACTER,
    FIELD_REAL,
    FIELD_STRING,
    FIELD_ENUMERATION, /* a pooled type of one string */
    FIELD_CLASS,
    FIELD_METHOD,
    FIELD_THREAD,
} FieldType;

FieldType field_type_of(const JfrField *field);

/* False, with nothing appended, when the value is null or the chunk does not define it. */
bool field_append_text(Buffer *out, const Resolver *resolver, const JfrField *field,
                       JfrValue value);
