#include "merge/chunks/clock.h"

#include "base/sort.h"

/* In a shorter chunk, the pause around a rotation could pass for a wrong rate. */
#define SHORTEST_MEASURABLE_NS SECOND_NS
#define SMALLEST_STEP_NS (500 * MS_NS)
/* How far two rates are apart, as the larger over the smaller. */
#define SAME_RATE 1.01
#define SAME_AS_HEARTBEAT 1.03
#define WORST_WRONG_RATE 1.9

static double declared_ns_per_tick(const DecodedChunk *chunk)
{
    return 1e9 / (double)chunk->outline.ticks_per_second;
}

/* The system's monotonic clock counts nanoseconds. Only a CPU's counter has a rate to get wrong. */
static bool counts_nanoseconds(const DecodedChunk *chunk)
{
    return chunk->outline.ticks_per_second == SECOND_NS;
}

static double distance(double a, double b)
{
    return GREATER(a / b, b / a);
}

/* How many ticks passed during the chunk, as far as headers and events tell; else 0. */
static int64_t elapsed_ticks(const DecodedChunk *chunk)
{
    const DecodedChunk *next = chunk->merged->successor;
    return next ? outline_ticks_between(&chunk->outline, &next->outline) : chunk->end_ticks;
}

static double ns_per_tick_by_wall_clock(const DecodedChunk *chunk)
{
    int64_t ticks = elapsed_ticks(chunk), ns = chunk->outline.duration_ns;
    return ticks > 0 && ns >= SHORTEST_MEASURABLE_NS ? (double)ns / (double)ticks : 0;
}

static double ns_per_tick_by_heartbeat(const DecodedChunk *chunk)
{
    int64_t period_ns = chunk->producer == PRODUCER_JDK
                            ? decoded_time_setting(chunk, "jdk.CPULoad", "period")
                            : SECOND_NS;
    return chunk->heartbeat_ticks ? (double)period_ns / (double)chunk->heartbeat_ticks : 0;
}

static int compare_doubles(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* A step spoils one chunk's rate, and a wrong header all. 0 when no chunk has one. */
static double median_of_run(const DecodedChunk *first, double (*rate_of)(const DecodedChunk *))
{
    double declared = declared_ns_per_tick(first), median = 0;
    VEC(double) rates = {0};
    for (const DecodedChunk *chunk = first; chunk; chunk = chunk->merged->successor)
        if (rate_of(chunk) > 0 && distance(rate_of(chunk), declared) <= WORST_WRONG_RATE)
            VEC_PUSH(&rates, rate_of(chunk));
    VEC_SORT(&rates, compare_doubles);
    if (rates.count) {
        double low = rates.items[(rates.count - 1) / 2], high = rates.items[rates.count / 2];
        median = distance(low, declared) < distance(high, declared) ? low : high;
    }
    free(rates.items);
    return median;
}

static double ns_per_tick_of_run(const DecodedChunk *first)
{
    double declared = declared_ns_per_tick(first);
    if (counts_nanoseconds(first))
        return declared;
    double by_wall = median_of_run(first, ns_per_tick_by_wall_clock),
           by_heartbeat = median_of_run(first, ns_per_tick_by_heartbeat);
    by_wall = by_wall ? by_wall : declared;
    if (!by_heartbeat)
        return by_wall;
    double nearer =
        distance(by_wall, by_heartbeat) < distance(declared, by_heartbeat) ? by_wall : declared;
    if (distance(nearer, by_heartbeat) <= SAME_AS_HEARTBEAT)
        return nearer;
    /* async-profiler takes its headers' rate from the wall clock, and keeps its beat exactly. The
     * JDK's beat comes late on a busy machine. */
    return first->producer == PRODUCER_JDK ? by_wall : by_heartbeat;
}

static void undo_step(DecodedChunk *chunk, Notes *notes)
{
    int64_t *duration_ns = &chunk->outline.duration_ns;
    double true_ns = (double)elapsed_ticks(chunk) * chunk->merged->ns_per_tick,
           step_ns = (double)*duration_ns - true_ns, size_ns = GREATER(step_ns, -step_ns);
    double slack_ns = counts_nanoseconds(chunk) ? 0 : (SAME_RATE - 1) * true_ns;
    if (true_ns < 1 || true_ns > (double)DURATION_LIMIT_NS || size_ns < SMALLEST_STEP_NS + slack_ns)
        return;
    *duration_ns = (int64_t)true_ns;
    Buffer text = {0};
    units_append(&text, size_ns, UNIT_NS);
    notes_add(notes, NOTE_REMARK, chunk->file.data, chunk->outline.offset,
              "the wall clock jumped %s by %s during a chunk; durations are right, but from the "
              "jump to that chunk's end, clock times are off by as much",
              step_ns > 0 ? "ahead" : "back", buffer_as_string(&text));
    free(text.data);
}

void clock_set(DecodedChunk *first, Notes *notes)
{
    double of_run = ns_per_tick_of_run(first);
    for (DecodedChunk *chunk = first; chunk; chunk = chunk->merged->successor) {
        double declared = declared_ns_per_tick(chunk), error = distance(declared, of_run);
        chunk->merged->ns_per_tick =
            error >= SAME_RATE && !counts_nanoseconds(chunk) ? of_run : declared;
        undo_step(chunk, notes);
    }
}
