/* A chunk's description of its own types. Format 1.0 names are given in their format 2 form. */
#pragma once

#include "base/arena.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/key_map.h"

enum { JFR_TYPE_LIMIT = 1 << 16, JFR_NESTING_LIMIT = 32 };

/* How a value is written. */
typedef enum {
    JFR_WIRE_LONG, /* a varint; also a key into a pool */
    JFR_WIRE_INT,  /* a varint that is cut to 32 bits and signed */
    JFR_WIRE_BYTE,
    JFR_WIRE_FLOAT,
    JFR_WIRE_DOUBLE,
    JFR_WIRE_STRING,
    JFR_WIRE_STRUCT,
} JfrWire;

typedef struct JfrType JfrType;

typedef struct {
    Text name;
    const JfrType *type;
    JfrWire wire; /* of each element, in an array */
    bool pooled, array;
    int64_t unit_ns; /* of a time span; 0 for ticks and for all else */
} JfrField;

static inline bool jfr_field_is_varint(const JfrField *field)
{
    return field->wire <= JFR_WIRE_INT && !field->array;
}

struct JfrType {
    uint64_t id;
    Text name;
    JfrWire wire;
    bool only_varints; /* a struct whose every field is one varint */
    JfrField *fields;
    size_t field_count;
};

typedef struct {
    JfrType *types;
    size_t type_count;
    KeyMap index_by_id;
    Arena storage;
} JfrMetadata;

/* Reads a metadata record's payload into zeroed `metadata`. Release it even after a failure. */
bool jfr_metadata_read(JfrMetadata *metadata, Cursor in, Error *err);
void jfr_metadata_release(JfrMetadata *metadata);

/* These return NULL when there is no such thing; the last also when `type` is NULL. */
const JfrType *jfr_type_by_id(const JfrMetadata *metadata, uint64_t id);
const JfrType *jfr_type_named(const JfrMetadata *metadata, const char *name);
/* `names` may list alternatives, as in "sampledThread|eventThread". */
const JfrField *jfr_field_named(const JfrType *type, const char *names);
