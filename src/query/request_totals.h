/* The requests of each name: how many, how long, and where their time went. */
#pragma once

#include "model/activities.h"
#include "model/dataset.h"

typedef struct {
    Text name;
    int64_t count, time_ns;
    int64_t p50_ns, p90_ns, p99_ns, max_ns; /* by nearest rank; all 0 unless `is_timed` */
    bool is_timed;
    int64_t activity_ns[BUSY_ACTIVITY_COUNT];
} RequestTotal;

typedef struct {
    VEC(RequestTotal) names; /* the most time first */
    bool has_activities;
    Arena storage;
} RequestTotals;

/* Of one side's sources. Empty without a table of requests. */
RequestTotals request_totals(const Dataset *dataset, Side side);
void request_totals_release(RequestTotals *totals);

/* What the recording cannot account for. Samples can add up to more than the time; then it is 0. */
int64_t request_unaccounted_ns(const RequestTotal *total);
