#include "merge/estimates/throttles.h"

#include "merge/estimates/weights.h"

#include <stdio.h>

#define SHORTEST_SILENCE_NS (10 * MS_NS)
enum {
    /* By chance, one gap in 3000 is this many times as long as the usual one. */
    SILENCE_RATIO = 8,
    /* The JDK cuts a period into windows, unless it allows fewer events than this. */
    JDK_WINDOWS = 5,
    JDK_FEWEST_TO_CUT = 10,
};

Throttle throttle_of(const DecodedChunk *chunk, const char *type)
{
    /* Such as "300/s", or "off". */
    const char *slash = strchr(decoded_setting(chunk, type, "throttle").data, '/');
    Throttle throttle = {decoded_number_setting(chunk, type, "throttle")};
    char period[16];
    Error ignored;
    if (!slash || snprintf(period, sizeof period, "1%s", slash + 1) >= (int)sizeof period ||
        !duration_parse(&throttle.window_ns, period, &ignored) || throttle.window_ns > AMOUNT_LIMIT)
        return (Throttle){0};
    int64_t windows =
        throttle.budget >= JDK_FEWEST_TO_CUT && throttle.window_ns <= SECOND_NS ? JDK_WINDOWS : 1;
    return (Throttle){throttle.budget / windows, throttle.window_ns / windows};
}

/* The windows' edges are not recorded. But a budget's worth of events within one window, with a
 * silence after it, lasts until that window would end. */
Bursts throttle_find_bursts(Throttle throttle, const Ledger *events)
{
    Bursts bursts = {0};
    const SortItem *times = events->order.items;
    /* An event that could not be written uses the budget too. */
    size_t budget = (size_t)(throttle.budget - throttle.budget / 20), count = events->order.count;
    for (size_t end = budget, first = 0; budget && end <= count; end++) {
        if (end < first + budget)
            continue;
        int64_t start = times[end - budget].key, last = times[end - 1].key;
        TimeRange silence = {
            last, LESSER(end < count ? times[end].key : INT64_MAX, start + throttle.window_ns)};
        if (range_length(silence) < SHORTEST_SILENCE_NS ||
            range_length(silence) / SILENCE_RATIO < (last - start) / (int64_t)budget)
            continue;
        VEC_PUSH(&bursts, (Burst){end - budget, end, silence});
        first = end;
    }
    return bursts;
}

static void add_holes(const Period *period, Producer producer, unsigned target, const char *type,
                      Throttle throttle)
{
    Ledger events = ledger_gather(period->chunks.items, throttle.budget ? period->chunks.count : 0,
                                  producer, target, type);
    Bursts bursts = throttle_find_bursts(throttle, &events);
    Table *profile = bursts.count ? events.pieces.items->piece->table : NULL;
    for (size_t i = 0; profile && i < bursts.count; i++) {
        profile->shortfalls |= SHORTFALL_THROTTLED;
        VEC_PUSH(
            &period->import->merged->holes,
            (Hole){profile, period->chunks.items[0]->merged->source, bursts.items[i].silence_ns});
    }
    free(bursts.items);
    ledger_release(&events);
}

void throttles_find_holes(const Period *period)
{
    const DecodedChunk *latest[PRODUCER_COUNT] = {0};
    for (size_t i = 0; i < period->chunks.count; i++)
        latest[period->chunks.items[i]->producer] = period->chunks.items[i];
    for (unsigned target = 0; latest[PRODUCER_ASPROF] && target < PROFILE_KIND_COUNT; target++) {
        if (!kind_is_builtin_profile(target) || target == PROFILE_LIVE)
            continue;
        int64_t budget = decoded_number_setting(latest[PRODUCER_ASPROF],
                                                asprof_settings_event(target), "ratelimit");
        add_holes(period, PRODUCER_ASPROF, target, NULL, (Throttle){budget, SECOND_NS});
    }
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        if (latest[PRODUCER_JDK] && rule->target == PROFILE_IO)
            add_holes(period, PRODUCER_JDK, rule->target, rule->type,
                      throttle_of(latest[PRODUCER_JDK], rule->type));
}
