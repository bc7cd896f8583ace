#include "merge/requests/sampling.h"

#define NEARLY_ALL 0.9
#define BEYOND_CHANCE 2.0
enum { FEWEST_SURPLUS_SPANS = 10 };

static double samples_per_ns(const Source *source)
{
    double rate = 0;
    for (size_t i = 0; i < LENGTH(source->interval_ns); i++)
        rate += source->interval_ns[i] ? 1 / (double)source->interval_ns[i] : 0;
    return rate;
}

bool requests_were_sampled(const Requests *requests, const Dataset *dataset)
{
    double spans = 0, with_event = 0, with_sample = 0, by_chance = 0;
    for (size_t thread = 0; requests->span_kind && thread < requests->thread_count; thread++) {
        const RequestList *list = &requests->of_thread[thread];
        double rate =
            samples_per_ns(&dataset->sources.items[dataset->threads.items[thread].source]);
        for (size_t i = 0; rate > 0 && i < list->count; i++) {
            const Request *own = &list->items[i];
            double chance = (double)range_length(own->ns) * rate;
            /* A long one has a sample either way, and tells nothing. */
            if (own->kind != requests->span_kind || chance * BEYOND_CHANCE >= 1)
                continue;
            spans++;
            with_event += (own->signs & SIGN_OF_EVENT) != 0;
            with_sample += (own->signs & SIGN_OF_TIMER) != 0;
            by_chance += chance;
        }
    }
    return with_event >= NEARLY_ALL * spans &&
           with_sample >= BEYOND_CHANCE * by_chance + FEWEST_SURPLUS_SPANS;
}
