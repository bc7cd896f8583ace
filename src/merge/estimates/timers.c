#include "merge/estimates/timers.h"

#include "merge/estimates/wall_gaps.h"
#include "merge/estimates/weights.h"

/* Linux checks CPU timers once in a tick of its scheduler, which lasts one of these. */
static const int64_t KERNEL_TICKS_NS[] = {10 * MS_NS, 4 * MS_NS, 10 * MS_NS / 3, MS_NS};
#define ON_TICK_NS (MS_NS / 10)
/* Less than this is the cost of sampling itself, and noise. */
#define CLEAR_CPU_SHORTFALL 1.1
#define LOSS_REACH_NS SECOND_NS
enum { FEWEST_SAMPLES = 20, SAMPLES_PER_PERIOD = 200 };

static double share_on_ticks(const Ledger *samples, int64_t tick_ns)
{
    size_t hits = 0, gaps = 0;
    for (size_t i = 1; i < samples->order.count; i++) {
        int64_t gap_ns = samples->order.items[i].key - samples->order.items[i - 1].key;
        gaps += gap_ns > ON_TICK_NS;
        hits += gap_ns > ON_TICK_NS && (gap_ns + ON_TICK_NS) % tick_ns <= 2 * ON_TICK_NS;
    }
    double by_chance = 2 * (double)ON_TICK_NS / (double)tick_ns;
    return gaps < FEWEST_SAMPLES ? 0 : (double)hits / (double)gaps - by_chance;
}

/* The longest tick that explains most of what any does of the gaps between samples; or 0. */
static int64_t find_kernel_tick_ns(const Ledger *samples)
{
    const double least_share = 0.15, near_best = 0.7;
    double shares[LENGTH(KERNEL_TICKS_NS)], best = 0;
    for (size_t i = 0; i < LENGTH(shares); i++) {
        shares[i] = share_on_ticks(samples, KERNEL_TICKS_NS[i]);
        best = GREATER(best, shares[i]);
    }
    for (size_t i = 0; i < LENGTH(shares); i++)
        if (shares[i] >= GREATER(least_share, near_best * best))
            return KERNEL_TICKS_NS[i];
    return 0;
}

static void set_intervals(Ledger *samples, size_t first, size_t end, int64_t ns)
{
    for (size_t i = first; i < end; i++)
        ledger_set(samples, COLUMN_INTERVAL, i, ns);
}

/* The CPU time that the process used up to a reading, since the one before. */
static double cpu_ns_before(const DecodedChunk *chunk, size_t reading)
{
    const LoadReading *loads = chunk->loads.items;
    int64_t since = GREATER(reading ? loads[reading - 1].ticks : 0, chunk->resumed_ticks);
    return loads[reading].share * (double)chunk->merged->settings_chunk->resources.cores *
           (double)GREATER(loads[reading].ticks - since, 0) * chunk->merged->ns_per_tick;
}

/* Shares the process's CPU time among its samples, a few hundred at a time. */
static void scale_to_load(const DecodedChunk *chunk, Ledger *samples, size_t measured,
                          TimeRange bounds_ns)
{
    double cpu_ns = 0;
    for (size_t r = 0, first = 0, end = 0; r < chunk->loads.count; r++) {
        cpu_ns += cpu_ns_before(chunk, r);
        end = ledger_seek(samples, end, decoded_time_ns(chunk, chunk->loads.items[r].ticks));
        bool is_last = r + 1 == chunk->loads.count;
        if (!is_last && (end - first < SAMPLES_PER_PERIOD || measured - end < SAMPLES_PER_PERIOD))
            continue;
        double each_ns = cpu_ns / (double)GREATER(end - first, 1);
        set_intervals(samples, first, is_last ? samples->order.count : end,
                      (int64_t)CLAMP(each_ns, (double)bounds_ns.from, (double)bounds_ns.to));
        first = end;
        cpu_ns = 0;
    }
}

/* A CPU timer fires at most once in a kernel tick, and itimer once for all the process's cores. */
static void correct_cpu_timer(DecodedChunk *chunk)
{
    Text engine = decoded_setting(chunk, "jdk.ActiveRecording", "engine");
    engine = engine.size ? engine : decoded_setting(chunk, "jdk.ActiveRecording", "event");
    bool is_shared = text_is(engine, "itimer");
    int64_t interval_ns = 0;
    double count = 0, cpu_ns = 0;
    FOR_EACH_PIECE (piece, chunk) {
        if (piece->rule->target == PROFILE_CPU) {
            interval_ns = sampling_interval_ns(chunk, piece);
            count += (double)piece->segment->count;
        }
    }
    if (!interval_ns ||
        !(is_shared || (text_is(engine, "ctimer") && interval_ns < *KERNEL_TICKS_NS)))
        return;
    /* The load says nothing of samples that were taken only at times. */
    bool has_load = chunk->loads.count && chunk->merged->settings_chunk->resources.cores &&
                    !decoded_number_setting(chunk, "jdk.ExecutionSample", "ratelimit") &&
                    !decoded_setting(chunk, "jdk.ActiveRecording", "begin").size;
    for (size_t r = 0; has_load && r < chunk->loads.count; r++)
        cpu_ns += cpu_ns_before(chunk, r);
    bool is_long = chunk->loads.count >= FEWEST_SAMPLES;
    if (has_load ? is_long && cpu_ns < CLEAR_CPU_SHORTFALL * count * (double)interval_ns
                 : interval_ns >= *KERNEL_TICKS_NS)
        return;

    Ledger samples = ledger_gather(&chunk, 1, PRODUCER_ASPROF, PROFILE_CPU, NULL);
    size_t measured =
        has_load
            ? ledger_seek(&samples, 0,
                          decoded_time_ns(chunk, chunk->loads.items[chunk->loads.count - 1].ticks))
            : 0;
    int64_t tick_ns = measured < FEWEST_SAMPLES ? find_kernel_tick_ns(&samples) : 0;
    set_intervals(&samples, 0, samples.order.count, GREATER(interval_ns, tick_ns));
    if (measured >= FEWEST_SAMPLES &&
        cpu_ns >= CLEAR_CPU_SHORTFALL * (double)measured * (double)interval_ns)
        scale_to_load(chunk, &samples, measured,
                      (TimeRange){interval_ns, is_shared ? AMOUNT_LIMIT : *KERNEL_TICKS_NS});
    ledger_store(&samples);
    ledger_release(&samples);
}

/* Datadog's wall sampler sleeps for its interval after each round, so rounds come a little less
 * often than that. */
static double measure_round_ns(const Ledger *epochs, const Ledger *samples, int64_t interval_ns)
{
    const SortItem *starts = epochs->order.items;
    size_t count = epochs->order.count;
    if (count < 3)
        return (double)interval_ns;
    double thread_ns = 0;
    for (size_t e = 0; e + 2 < count; e++)
        thread_ns += (double)ledger_value(epochs, COLUMN_TAKEN_THREADS, e) *
                     (double)(starts[e + 2].key - starts[e + 1].key);
    size_t first = ledger_seek(samples, 0, starts[1].key),
           taken = ledger_seek(samples, first, starts[count - 1].key) - first;
    double round_ns = taken >= SAMPLES_PER_PERIOD ? thread_ns / (double)taken : 0;
    return CLAMP(round_ns, (double)interval_ns, 2 * (double)interval_ns);
}

/* It takes a few of its pool of threads in each round. An epoch's figures are
 * those of its last round, and hold until the next epoch ends. */
static void scale_to_pool(const Period *period)
{
    DecodedChunk *const *chunks = period->chunks.items;
    size_t count = period->chunks.count;
    Ledger epochs = ledger_gather(chunks, count, PRODUCER_DATADOG, TARGET_WALL_POOL, NULL),
           samples = ledger_gather(chunks, epochs.order.count ? count : 0, PRODUCER_DATADOG,
                                   PROFILE_WALL, NULL);
    const LedgerPiece *any = samples.pieces.items;
    int64_t interval_ns = any ? sampling_interval_ns(any->chunk, any->piece) : 0;
    double round_ns = measure_round_ns(&epochs, &samples, interval_ns);
    for (size_t e = 0, first = 0, end; interval_ns && e < epochs.order.count; e++, first = end) {
        end = ledger_seek(&samples, first,
                          e + 2 < epochs.order.count ? epochs.order.items[e + 2].key : INT64_MAX);
        double pool = (double)ledger_value(&epochs, COLUMN_POOL_THREADS, e),
               taken = (double)ledger_value(&epochs, COLUMN_TAKEN_THREADS, e);
        double ns = round_ns * (taken >= 1 && pool > taken ? pool / taken : 1);
        set_intervals(&samples, first, end, (int64_t)LESSER(ns, (double)AMOUNT_LIMIT));
    }
    if (interval_ns)
        ledger_store(&samples);
    ledger_release(&samples);
    ledger_release(&epochs);
}

/* The first place, among those ordered by thread and time, that is not before the given ones. */
static size_t place_in_thread(const Ledger *samples, int64_t thread, int64_t ns)
{
    size_t at;
    const SortItem *order = samples->order.items;
    BISECT(at, samples->order.count,
           order[at].key < thread ||
               (order[at].key == thread && ledger_value(samples, COLUMN_START, at) < ns));
    return at;
}

/* The JDK's CPU-time sampler counts what it loses. That time goes to the thread's samples nearby.
 */
static void add_lost_samples(const Period *period, const Ledger *losses, unsigned target)
{
    Ledger samples = ledger_gather(period->chunks.items, period->chunks.count, PRODUCER_JDK, target,
                                   "jdk.CPUTimeSample");
    size_t count = samples.order.count;
    for (size_t i = 0; i < count; i++)
        samples.order.items[i].key = ledger_value(&samples, COLUMN_THREAD, i);
    sort_by_key(samples.order.items, NULL, count);
    double *steps = NEW_ARRAY(double, count + 1), added = 0, left_out = 0;
    for (size_t i = 0; count && i < losses->order.count; i++) {
        int64_t thread = ledger_value(losses, COLUMN_THREAD, i), ns = losses->order.items[i].key;
        size_t first = place_in_thread(&samples, thread, ns - LOSS_REACH_NS),
               end = place_in_thread(&samples, thread, ns + LOSS_REACH_NS);
        double lost = (double)ledger_value(losses, COLUMN_COUNT, i);
        left_out += first == end ? lost : 0;
        steps[first] += lost / (double)GREATER(end - first, 1);
        steps[end] -= lost / (double)GREATER(end - first, 1);
    }
    for (size_t i = 0; i < count; i++) {
        added += steps[i];
        double ns = (double)ledger_value(&samples, COLUMN_INTERVAL, i) * (1 + added) + 0.5;
        ledger_set(&samples, COLUMN_INTERVAL, i, (int64_t)LESSER(ns, (double)AMOUNT_LIMIT));
    }
    if (count && 100 * left_out > (double)count && samples.pieces.items->piece->table)
        samples.pieces.items->piece->table->shortfalls |= SHORTFALL_LOST;
    ledger_store(&samples);
    ledger_release(&samples);
    free(steps);
}

static void correct_chunk(void *context, size_t index, unsigned worker)
{
    DecodedChunk *chunk = ((const Period *)context)->chunks.items[index];
    if (chunk->producer != PRODUCER_ASPROF)
        return;
    correct_cpu_timer(chunk);
    wall_gaps_weigh(chunk);
}

void timers_correct(const Period *period)
{
    workers_run(period->import->workers, period->chunks.count, correct_chunk, (void *)period);
    scale_to_pool(period);
    Ledger losses = ledger_gather(period->chunks.items, period->chunks.count, PRODUCER_JDK,
                                  TARGET_LOST_SAMPLES, NULL);
    for (unsigned target = 0; losses.order.count && target < PROFILE_KIND_COUNT; target++)
        if (kind_is_cpu(target))
            add_lost_samples(period, &losses, target);
    ledger_release(&losses);
}
