#include "readers/jfr/field_text.h"

#include "base/unicode.h"
#include "model/names.h"
#include "readers/jfr/resolver_state.h"

#include <float.h>
#include <math.h>

FieldType field_type_of(const JfrField *field)
{
    const JfrType *type = field->type;
    if (field->array)
        return FIELD_UNREADABLE;
    if (type->wire == JFR_WIRE_STRING)
        return FIELD_STRING;
    if (!field->pooled)
        return type->wire == JFR_WIRE_STRUCT    ? FIELD_UNREADABLE
               : type->wire >= JFR_WIRE_FLOAT   ? FIELD_REAL
               : text_is(type->name, "boolean") ? FIELD_BOOLEAN
               : text_is(type->name, "char")    ? FIELD_CHARACTER
                                                : FIELD_INTEGER;
    bool is_one_string =
        type->field_count == 1 && type->fields->wire == JFR_WIRE_STRING && !type->fields->array;
    return text_is(type->name, "java.lang.Class")    ? FIELD_CLASS
           : text_is(type->name, "java.lang.Thread") ? FIELD_THREAD
           : text_is(type->name, "jdk.types.Method") ? FIELD_METHOD
           : is_one_string                           ? FIELD_ENUMERATION
                                                     : FIELD_UNREADABLE;
}

/* With the fewest digits that give the number back. */
static void append_real(Buffer *out, double real, bool is_float)
{
    size_t start = out->size;
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        out->size = start;
        buffer_printf(out, "%.*g", digits, real);
        const char *text = buffer_as_string(out) + start;
        if (isnan(real) || (is_float ? strtof(text, NULL) : strtod(text, NULL)) == real)
            return;
    }
}

static bool append_class(Buffer *out, const Resolver *resolver, uint64_t key)
{
    Buffer name = {0};
    bool is_known = append_class_name(resolver, key, &name);
    if (is_known)
        class_append_name(out, function_of_class(buffer_as_text(&name)));
    free(name.data);
    return is_known;
}

static bool append_method(Buffer *out, const Resolver *resolver, uint64_t key)
{
    const JfrConstant *constant = jfr_pool_find(resolver->methods.pool, key);
    if (!constant)
        return false;
    JfrValues values;
    read_constant(resolver, &resolver->methods, constant, values);
    if (append_class(out, resolver, (uint64_t)values[METHOD_CLASS].integer))
        buffer_byte(out, '.');
    append_text(resolver, &resolver->methods, values, METHOD_NAME, out);
    return true;
}

static bool append_thread(Buffer *out, const Resolver *resolver, uint64_t key)
{
    Arena storage = {0};
    ChunkThread thread = {.key = key};
    resolver_describe_thread(resolver, &thread, &storage);
    buffer_text(out, thread.name);
    arena_release(&storage);
    return thread.is_known;
}

bool field_append_text(Buffer *out, const Resolver *resolver, const JfrField *field, JfrValue value)
{
    uint32_t held = 0;
    switch (field_type_of(field)) {
    case FIELD_INTEGER:
        buffer_decimal(out, field->wire == JFR_WIRE_BYTE ? (int8_t)value.integer
                            : text_is(field->type->name, "short")
                                ? (int16_t)value.integer
                                : jfr_integer(field, (uint64_t)value.integer));
        return true;
    case FIELD_BOOLEAN:
        buffer_string(out, value.integer ? "true" : "false");
        return true;
    case FIELD_CHARACTER:
        unicode_append(out, &held, (uint16_t)value.integer);
        unicode_finish(out, held);
        return true;
    case FIELD_REAL:
        append_real(out, value.real, field->wire == JFR_WIRE_FLOAT);
        return true;
    case FIELD_STRING:
    case FIELD_ENUMERATION:
        return jfr_chunk_text(resolver->chunk, field, value, out);
    case FIELD_CLASS:
        return append_class(out, resolver, (uint64_t)value.integer);
    case FIELD_METHOD:
        return append_method(out, resolver, (uint64_t)value.integer);
    case FIELD_THREAD:
        return append_thread(out, resolver, (uint64_t)value.integer);
    default:
        return false;
    }
}
