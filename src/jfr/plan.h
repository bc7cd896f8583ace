/* Reads chosen fields of a struct or event, bound by name, and skips the others. */
#pragma once

#include "jfr/metadata.h"

enum { JFR_PLAN_SLOTS = 13, JFR_PLAN_FIELDS = 64 };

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
} JfrPlan;

/* The spare slot receives the fields that nobody asked for. */
typedef JfrValue JfrValues[JFR_PLAN_SLOTS + 1];

/* Starts a plan without fields. `type` may be NULL. */
void jfr_plan_init(JfrPlan *plan, const JfrType *type);

/* What a slot may hold. A field of another shape stays unbound, so no value is misread. */
typedef enum { JFR_INTEGER, JFR_REAL, JFR_KEY, JFR_TEXT, JFR_STRUCT, JFR_STRUCT_ARRAY } JfrShape;

/* Binds `slot` to the field with one of `names` (see jfr_field_named), which may be NULL. */
void jfr_plan_bind(JfrPlan *plan, unsigned slot, const char *names, JfrShape shape);

JfrValue jfr_field_read(Cursor *in, const JfrField *field);
void jfr_value_skip(Cursor *in, const JfrType *type);

/* Reads up to the last bound field. Unbound slots keep their values. */
static inline void jfr_plan_read(const JfrPlan *plan, Cursor *in, JfrValues values)
{
    /* A copy whose address never escapes stays in registers. */
    Cursor local = *in;
    for (size_t i = 0; i < plan->fields_to_read; i++) {
        const JfrField *field = &plan->type->fields[i];
        JfrValue *value = &values[plan->slot_of_field[i]];
        if (field->wire <= JFR_WIRE_INT && !field->array) {
            uint64_t number = cursor_varint(&local);
            value->integer = field->wire == JFR_WIRE_INT ? (int32_t)number : (int64_t)number;
        } else {
            *in = local;
            *value = jfr_field_read(in, field);
            local = *in;
        }
    }
    *in = local;
}
