/* Turns the fields of events into labels, after field_rules.h and the options. */
#pragma once

#include "readers/jfr/resolver.h"

/* The choice of fields for one event type in one chunk. Several threads may read with it. */
typedef struct EventLabels EventLabels;

/* `columns` has the fields that the rows hold in another way, and NULLs. */
EventLabels *event_labels_new(Import *import, const Resolver *resolver, const JfrType *type,
                              const EventRule *rule, const JfrField *const *columns,
                              size_t column_count);
void event_labels_free(EventLabels *labels);

PieceFields event_labels_fields(const EventLabels *labels);

/* Adds COLUMN_LABELS, unless no field is kept. `offsets` has each row's event. */
void event_labels_read(EventLabels *labels, unsigned worker, const uint32_t *offsets, Rows *rows);
