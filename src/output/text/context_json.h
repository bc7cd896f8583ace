/* The "context" of the JSON report: what each column of each table comes to. */
#pragma once

#include "model/dataset.h"
#include "output/json.h"

json_t *json_of_context(const Dataset *dataset);
