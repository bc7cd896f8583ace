/* Reads chosen fields of a struct or event, bound by name, and skips the others. */
#pragma once

#include "formats/jfr/metadata.h"

enum { JFR_PLAN_SLOTS = 14, JFR_PLAN_FIELDS = 64 };

/* Which member holds the value follows from the field: `at` for strings, structs and arrays that
 * are written inline, `real` for floats and doubles, `integer` for numbers and keys. */
typedef union {
    int64_t integer;
    double real;
    const uint8_t *at;
} JfrValue;

typedef struct {
    const JfrType *type;
    const JfrField *bound[JFR_PLAN_SLOTS]; /* NULL where the type has no such field */
    uint8_t slot_of_field[JFR_PLAN_FIELDS];
    size_t fields_to_read;
    size_t leading_varints; /* how many fields are one varint each, before any other */
} JfrPlan;

/* The spare slot receives the fields that nobody asked for. */
typedef JfrValue JfrValues[JFR_PLAN_SLOTS + 1];

/* Starts a plan without fields. `type` may be NULL. */
void jfr_plan_init(JfrPlan *plan, const JfrType *type);

/* What a slot may hold. A field of another shape stays unbound, so no value is misread. */
typedef enum { JFR_INTEGER, JFR_REAL, JFR_KEY, JFR_TEXT, JFR_STRUCT, JFR_STRUCT_ARRAY } JfrShape;

/* Binds `slot` to the field with one of `names` (see jfr_field_named), which may be NULL. */
void jfr_plan_bind(JfrPlan *plan, unsigned slot, const char *names, JfrShape shape);
/* A field fills only one slot. This returns the one that has it already, or else binds `slot`. */
unsigned jfr_plan_share(JfrPlan *plan, unsigned slot, const char *names, JfrShape shape);
/* NULL when the type has no such field, or it has another shape. */
const JfrField *jfr_field_of_shape(const JfrType *type, const char *names, JfrShape shape);

JfrValue jfr_field_read(Cursor *in, const JfrField *field);
void jfr_value_skip(Cursor *in, const JfrType *type);

static inline int64_t jfr_integer(const JfrField *field, uint64_t varint)
{
    return field->wire == JFR_WIRE_INT ? (int32_t)varint : (int64_t)varint;
}

/* With a map of where they end, reading a varint does not wait for the one before. Returns false,
 * with `in` where it was, when that cannot be done. */
static inline bool jfr_plan_read_varints(const JfrPlan *plan, Cursor *in, JfrValues values)
{
    size_t count = plan->fields_to_read, start = 0;
    if (count > plan->leading_varints || cursor_left(in) < VARINT_MAP_BYTES + 8)
        return false;
    const uint8_t *at = in->at;
    const JfrField *fields = count ? plan->type->fields : NULL;
    uint64_t ends = varint_end_map(at);
    for (size_t i = 0; i < count; i++, ends &= ends - 1) {
        size_t size = ends ? bits_lowest(ends) + 1 - start : VARINT_MAP_BYTES;
        if (size > 8)
            return false;
        uint64_t number =
            varint_value(bits_load_little_endian(at + start) & UINT64_MAX >> (64 - 8 * size));
        values[plan->slot_of_field[i]].integer = jfr_integer(&fields[i], number);
        start += size;
    }
    in->at = at + start;
    return true;
}

/* Reads up to the last bound field. Unbound slots keep their values. */
static inline void jfr_plan_read(const JfrPlan *plan, Cursor *in, JfrValues values)
{
    if (jfr_plan_read_varints(plan, in, values))
        return;
    /* A copy whose address never escapes stays in registers. */
    Cursor local = *in;
    for (size_t i = 0; i < plan->fields_to_read; i++) {
        const JfrField *field = &plan->type->fields[i];
        JfrValue *value = &values[plan->slot_of_field[i]];
        if (jfr_field_is_varint(field)) {
            value->integer = jfr_integer(field, cursor_varint(&local));
        } else {
            *in = local;
            *value = jfr_field_read(in, field);
            local = *in;
        }
    }
    *in = local;
}
