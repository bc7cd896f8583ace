/* Reads the fields that a rule names as its `values`, into their columns. */
#pragma once

#include "readers/jfr/resolver.h"

typedef struct {
    Column column;
    unsigned slot;
    const JfrField *field;
    const JfrType *holder; /* the struct in the slot that has the field, if it is nested */
    double factor;         /* to the column's unit */
} BoundValue;

/* Those for which the event type has a field. */
typedef struct {
    const JfrChunk *chunk;
    BoundValue items[RULE_VALUE_LIMIT];
    unsigned count;
    ColumnSet columns;
    double limit;
} EventValues;

/* Takes RULE_VALUE_LIMIT slots from `first_slot` on, and shares those that are bound already. */
EventValues event_values_bind(JfrPlan *plan, unsigned first_slot, const EventRule *rule,
                              const JfrChunk *chunk);

/* Adds one event's values to a row, its bytes times `scale`. Threads stay keys for now. */
void event_values_add(const EventValues *bound, const JfrValues values, double scale, Rows *rows,
                      size_t row);
void event_values_resolve_threads(Rows *rows, Resolver *resolver, unsigned worker);
