/* Gathers labels while the input is read, from any thread. Ids follow the order of arrival. */
#pragma once

#include "model/labels.h"

/* A field with more values than this takes no new ones, and is folded whole. Which values came
 * first depends on the threads, so none of them is worth more than those that came too late. */
enum { STORED_VALUE_LIMIT = 200000 };

typedef struct LabelStore LabelStore;
typedef struct StoredField StoredField;

LabelStore *label_store_new(void);
void label_store_free(LabelStore *store);

/* The field of this name. It has each trait that any description has given it. */
StoredField *label_store_field(LabelStore *store, Field description);

/* Past the limit, a value that is not `essential` becomes FOLDED_VALUE. */
Label label_store_value(StoredField *field, Text value, bool essential);

/* Reorders `labels`. Of two values for one field, one stays. The empty set is 0. */
uint32_t label_store_set(LabelStore *store, Label *labels, size_t count);

/* The labels of both sets. Where both have a field, `own` counts. */
uint32_t label_store_union(LabelStore *store, uint32_t own, uint32_t other);

/* The set's value of the field; empty if it has none. */
Text label_store_text(const LabelStore *store, uint32_t set, const StoredField *field);

/* A copy that lives as long as the store. Equal texts share one. */
Text label_store_keep(LabelStore *store, Text text);

/* All that it holds, under the ids that it gave. It must not overlap with adding. */
Labels label_store_contents(const LabelStore *store);
