#include "formats/jfr/plan.h"

#include "base/memory.h"
#include "formats/jfr/strings.h"

void jfr_plan_init(JfrPlan *plan, const JfrType *type)
{
    *plan = (JfrPlan){.type = type};
    memset(plan->slot_of_field, JFR_PLAN_SLOTS, sizeof plan->slot_of_field);
    while (type && plan->leading_varints < type->field_count &&
           jfr_field_is_varint(&type->fields[plan->leading_varints]))
        plan->leading_varints++;
}

static bool has_shape(const JfrField *field, JfrShape shape)
{
    if (field->array != (shape == JFR_STRUCT_ARRAY))
        return false;
    switch (shape) {
    case JFR_INTEGER:
        return !field->pooled && field->wire <= JFR_WIRE_BYTE;
    case JFR_REAL:
        return field->wire == JFR_WIRE_FLOAT || field->wire == JFR_WIRE_DOUBLE;
    case JFR_KEY:
        return field->pooled;
    case JFR_TEXT:
        return field->pooled || field->wire == JFR_WIRE_STRING;
    default:
        return field->wire == JFR_WIRE_STRUCT;
    }
}

const JfrField *jfr_field_of_shape(const JfrType *type, const char *names, JfrShape shape)
{
    const JfrField *field = jfr_field_named(type, names);
    return field && has_shape(field, shape) ? field : NULL;
}

unsigned jfr_plan_share(JfrPlan *plan, unsigned slot, const char *names, JfrShape shape)
{
    const JfrField *field = jfr_field_of_shape(plan->type, names, shape);
    for (unsigned other = 0; field && other < JFR_PLAN_SLOTS; other++)
        if (plan->bound[other] == field)
            return other;
    jfr_plan_bind(plan, slot, names, shape);
    return slot;
}

void jfr_plan_bind(JfrPlan *plan, unsigned slot, const char *names, JfrShape shape)
{
    const JfrField *field = jfr_field_of_shape(plan->type, names, shape);
    if (!field)
        return;
    size_t index = (size_t)(field - plan->type->fields);
    if (index >= JFR_PLAN_FIELDS)
        return;
    plan->bound[slot] = field;
    plan->slot_of_field[index] = (uint8_t)slot;
    plan->fields_to_read = GREATER(plan->fields_to_read, index + 1);
}

static void skip_field(Cursor *in, const JfrField *field, unsigned depth);

static void skip_value(Cursor *in, const JfrType *type, JfrWire wire, unsigned depth)
{
    if (wire <= JFR_WIRE_INT)
        cursor_varint(in);
    else if (wire <= JFR_WIRE_DOUBLE)
        cursor_bytes(in, wire == JFR_WIRE_BYTE ? 1 : wire == JFR_WIRE_FLOAT ? 4 : 8);
    else if (wire == JFR_WIRE_STRING)
        jfr_string_skip(in);
    else if (type->only_varints)
        cursor_skip_varints(in, type->field_count);
    /* Values that take no bytes, or contain themselves, would let a small file run for ever. */
    else if (depth > JFR_NESTING_LIMIT || (depth > 0 && type->field_count == 0))
        cursor_fail(in);
    else
        for (size_t i = 0; i < type->field_count && !in->failed; i++)
            skip_field(in, &type->fields[i], depth + 1);
}

static void skip_field(Cursor *in, const JfrField *field, unsigned depth)
{
    size_t count = field->array ? cursor_count(in) : 1;
    if (field->wire == JFR_WIRE_STRUCT && field->type->only_varints)
        cursor_skip_varints(in, (uint64_t)count * field->type->field_count);
    else
        for (; count && !in->failed; count--)
            skip_value(in, field->type, field->wire, depth);
}

void jfr_value_skip(Cursor *in, const JfrType *type)
{
    skip_value(in, type, type->wire, 0);
}

JfrValue jfr_field_read(Cursor *in, const JfrField *field)
{
    JfrValue value = {.at = in->at};
    if (field->array || field->wire >= JFR_WIRE_STRING) {
        skip_field(in, field, 1);
    } else if (field->wire == JFR_WIRE_FLOAT) {
        uint32_t bits = (uint32_t)cursor_big_endian(in, 4);
        float real;
        memcpy(&real, &bits, sizeof real);
        value.real = real;
    } else if (field->wire == JFR_WIRE_DOUBLE) {
        uint64_t bits = cursor_big_endian(in, 8);
        memcpy(&value.real, &bits, sizeof value.real);
    } else {
        value.integer =
            (int64_t)(field->wire == JFR_WIRE_BYTE ? cursor_big_endian(in, 1) : cursor_varint(in));
    }
    return value;
}
