/* Finds the request that each row belongs to. See docs/requests.md. */
#pragma once

#include "merge/requests/request.h"

typedef struct {
    RequestList *of_thread; /* the outermost ones, in order of time and apart */
    size_t thread_count;
    RequestList with_ids; /* Datadog's, which samples name */
    KeyMap by_id;
    bool has_any;
    bool are_chosen;    /* by --latency or --tag: rows outside them go */
    uint16_t span_kind; /* that of async-profiler's spans, or 0 */
} Requests;

/* Names each request, and drops those that are nested, or that --latency or --tag do not keep. */
bool requests_index(Requests *requests, Import *import, Error *err);
void requests_release(Requests *requests);

/* For a row from decoded_rows(). NULL when it is in none. */
Request *requests_find(const Requests *requests, uint32_t source, const Rows *rows, size_t row);
