/* What the page's manifest and the JSON report both say of a dataset. */
#pragma once

#include "analysis/findings.h"
#include "output/json.h"

/* These add members to `object`. */
void describe_sources(json_t *object, const Dataset *dataset);
void describe_notes(json_t *object, const Dataset *dataset);
void describe_fields(json_t *object, const Dataset *dataset);
void describe_findings(json_t *object, const Dataset *dataset, const Findings *findings);
void describe_lower_bound(json_t *object, const Table *profile);

json_t *json_of_function(const Dataset *dataset, FunctionId function);
