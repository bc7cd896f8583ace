/* The table of requests, in the summary and in the JSON report. */
#pragma once

#include "model/dataset.h"
#include "output/json.h"

/* Appends whole lines that are safe to print; nothing without requests. */
void requests_append_text(Buffer *out, const Dataset *dataset);

/* Adds "requests", and "baseline_requests" where inputs are compared. */
void describe_requests(json_t *object, const Dataset *dataset);
