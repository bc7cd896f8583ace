/* async-profiler can keep a span only if it took a sample inside, and does not say when it did. */
#pragma once

#include "merge/requests/requests.h"

/* What Request.signs has seen inside the request. */
enum { SIGN_OF_EVENT = 1, SIGN_OF_TIMER = 2 };

static inline void request_note_row(Request *request, unsigned kind)
{
    uint8_t signs = SIGN_OF_EVENT | (kind_is_timed(kind) ? SIGN_OF_TIMER : 0);
    if ((atomic_load_explicit(&request->signs, memory_order_relaxed) & signs) != signs)
        atomic_fetch_or_explicit(&request->signs, signs, memory_order_relaxed);
}

/* Whether nearly all spans hold an event, and far more hold a timer's sample than chance allows. */
bool requests_were_sampled(const Requests *requests, const Dataset *dataset);
