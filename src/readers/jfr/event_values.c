#include "readers/jfr/event_values.h"

#include "base/words.h"
#include "model/units.h"

/* A running total is never multiplied, and passes AMOUNT_LIMIT after an hour of CPU time. */
#define RUNNING_TOTAL_LIMIT (INT64_C(1) << 62)

static JfrShape shape_of(Column column)
{
    ValueType type = COLUMN_TRAITS[column].type;
    return type == VALUE_LOAD ? JFR_REAL : type == VALUE_THREAD ? JFR_KEY : JFR_INTEGER;
}

static double unit_factor(const BoundValue *value, const JfrChunk *chunk)
{
    switch (COLUMN_TRAITS[value->column].type) {
    case VALUE_LOAD:
        return FULL_CPU_LOAD;
    case VALUE_NS:
        return value->field->unit_ns ? (double)value->field->unit_ns
                                     : SECOND_NS / (double)chunk->header.ticks_per_second;
    default:
        return 1;
    }
}

/* Leaves `field` NULL if the type has none that suits. */
static BoundValue bind_value(JfrPlan *plan, unsigned slot, ValueRule rule)
{
    const char *dot = strchr(rule.field, '.');
    Buffer outer = {0};
    buffer_text(&outer, take_until(&(Text){rule.field, strlen(rule.field)}, '.'));
    BoundValue value = {rule.column};
    value.slot = jfr_plan_share(plan, slot, buffer_as_string(&outer),
                                dot ? JFR_STRUCT : shape_of(rule.column));
    free(outer.data);
    value.field = plan->bound[value.slot];
    if (dot && value.field) {
        value.holder = value.field->type;
        value.field = jfr_field_of_shape(value.holder, dot + 1, shape_of(rule.column));
    }
    return value;
}

EventValues event_values_bind(JfrPlan *plan, unsigned first_slot, const EventRule *rule,
                              const JfrChunk *chunk)
{
    EventValues bound = {.chunk = chunk,
                         .limit = (double)(rule->quirk == QUIRK_RUNNING_TOTALS ? RUNNING_TOTAL_LIMIT
                                                                               : AMOUNT_LIMIT)};
    for (unsigned i = 0; i < RULE_VALUE_LIMIT && rule->values[i].field; i++) {
        BoundValue value = bind_value(plan, first_slot + i, rule->values[i]);
        if (!value.field)
            continue;
        value.factor = unit_factor(&value, chunk);
        bound.items[bound.count++] = value;
        bound.columns |= COLUMN_BIT(value.column);
    }
    return bound;
}

static JfrValue read_nested(const JfrChunk *chunk, const BoundValue *value, JfrValue holder)
{
    Cursor in = jfr_chunk_from(chunk, holder.at);
    for (const JfrField *field = value->holder->fields; field < value->field; field++)
        jfr_field_read(&in, field);
    return jfr_field_read(&in, value->field);
}

void event_values_add(const EventValues *bound, const JfrValues values, double scale, Rows *rows,
                      size_t row)
{
    for (const BoundValue *own = bound->items; own < bound->items + bound->count; own++) {
        JfrValue value =
            own->holder ? read_nested(bound->chunk, own, values[own->slot]) : values[own->slot];
        ValueType type = COLUMN_TRAITS[own->column].type;
        int64_t *cell = &rows->column[own->column][row];
        if (type == VALUE_ID || type == VALUE_THREAD) {
            *cell = value.integer;
            continue;
        }
        double scaled = (type == VALUE_LOAD ? value.real : (double)value.integer) *
                        (type == VALUE_BYTES ? scale : own->factor);
        *cell += scaled >= 0.5 ? (int64_t)LESSER(scaled + 0.5, bound->limit) : 0;
    }
}

void event_values_resolve_threads(Rows *rows, Resolver *resolver, unsigned worker)
{
    FOR_EACH_COLUMN (c, rows->columns & columns_of_type(VALUE_THREAD))
        for (int64_t *key = rows->column[c]; key < rows->column[c] + rows->count; key++)
            *key = *key ? resolver_thread(resolver, worker, (uint64_t)*key) + 1 : 0;
}
