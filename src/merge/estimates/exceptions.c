#include "merge/estimates/exceptions.h"

#include "merge/estimates/surges.h"
#include "merge/estimates/throttles.h"

#define THROW_EVENT "jdk.JavaExceptionThrow"
/* Throws within a microsecond or so tell no rate. */
#define LARGEST_STRETCH 1000.0
#define STORM_RATIO 3
#define CLEAR_THINNING 1.1
/* A JVM this young at the start has thrown next to nothing before. */
#define YOUNG_JVM_NS (2 * SECOND_NS)
enum { SPREAD_FROM_RATIO = 2 };

/* The class that a row names, or NO_ID. */
static FrameId class_of(const Import *import, const Ledger *ledger, size_t place)
{
    Stack stack = stack_table_get(import->dataset->stack_table,
                                  (StackId)ledger_value(ledger, COLUMN_STACK, place));
    FrameId leaf = stack.frames[stack.depth - 1];
    Function function =
        symbols_function(import->symbols, symbols_frame(import->symbols, leaf).function);
    return function.role == ROLE_CLASS ? leaf : NO_ID;
}

static Ledger gather(const Period *period, unsigned target, const char *type)
{
    return ledger_gather(period->chunks.items, period->chunks.count, PRODUCER_JDK, target, type);
}

/* An Error is reported once as an error and twice as an exception; the first is kept. */
static void drop_echoes(const Import *import, const Ledger *errors, Ledger *throws)
{
    KeyMap classes = {0};
    for (size_t i = 0; i < errors->order.count; i++)
        if (class_of(import, errors, i) != NO_ID)
            key_map_put(&classes, class_of(import, errors, i), 1);
    size_t kept = 0;
    for (size_t i = 0; i < throws->order.count; i++) {
        if (classes.count && key_map_get(&classes, class_of(import, throws, i)) != NO_ID)
            ledger_set(throws, COLUMN_COUNT, i, 0);
        else
            throws->order.items[kept++] = throws->order.items[i];
    }
    throws->order.count = kept;
    free(classes.slots);
}

typedef struct {
    const Period *period;
    Ledger *throws;
    Bursts bursts;
    size_t next_burst;
    double *shares; /* by place in `throws` */
    Rows unsampled; /* for the counts of periods without a row */
} Scaling;

/* The throws that used up a window's budget also stand for the rest of that window. Returns the
 * sum of the shares. */
static double find_shares(Scaling *s, size_t first, size_t end, TimeRange ns)
{
    for (size_t i = first; i < end; i++)
        s->shares[i] = 1;
    const SortItem *times = s->throws->order.items;
    for (; s->next_burst < s->bursts.count && s->bursts.items[s->next_burst].end <= end;
         s->next_burst++) {
        Burst burst = s->bursts.items[s->next_burst];
        double used_ns = (double)(burst.silence_ns.from - times[burst.first].key),
               silent_ns = (double)range_length(range_overlap(burst.silence_ns, ns));
        for (size_t i = GREATER(burst.first, first); i < burst.end; i++)
            s->shares[i] = LESSER(1 + silent_ns / (used_ns + 1), LARGEST_STRETCH);
    }
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += s->shares[i];
    return sum;
}

static void scale_period(Scaling *s, size_t first, size_t end, TimeRange ns, double total)
{
    throws_share_out(s->throws, first, end, s->shares, total);
    /* Only the period's total is known, not when in it the dropped throws came. */
    for (size_t i = first; i < end && total >= SPREAD_FROM_RATIO * (double)(end - first); i++) {
        ledger_set(s->throws, COLUMN_LEAD, i,
                   CLAMP(s->throws->order.items[i].key - ns.from, 0, range_length(ns)));
        ledger_set(s->throws, COLUMN_SPAN, i, GREATER(range_length(ns) - MS_NS, 0));
    }
}

static void note_unsampled(Scaling *s, TimeRange ns, double total)
{
    const int64_t row[COLUMN_LIMIT] = {[COLUMN_START] = ns.from,
                                       [COLUMN_SPAN] = GREATER(range_length(ns) - MS_NS, 0),
                                       [COLUMN_COUNT] =
                                           (int64_t)LESSER(total, MOST_THROWS_IN_A_ROW)};
    if (!s->unsampled.count)
        rows_start(&s->unsampled, BASIC_COLUMNS);
    rows_append(&s->unsampled, row);
}

/* They go to the chunk of the first count, and take its thread, which is none. */
static void add_unsampled(Scaling *s, const Ledger *counts)
{
    Import *import = s->period->import;
    LedgerPiece host = counts->pieces.items[0];
    FrameId marker = symbols_add_marker(import->symbols, "[not sampled]");
    Rows *rows = &s->unsampled;
    for (size_t i = 0; i < rows->count; i++) {
        rows->column[COLUMN_START][i] -= decoded_range_ns(host.chunk).from;
        for (Column c = COLUMN_START; c <= COLUMN_SPAN; c++) {
            double ticks = (double)rows->column[c][i] / host.chunk->merged->ns_per_tick;
            rows->column[c][i] = (int64_t)CLAMP(ticks, -1e18, 1e18);
        }
        rows->column[COLUMN_STACK][i] = stack_table_add(import->dataset->stack_table, &marker, 1);
        rows->column[COLUMN_THREAD][i] = segment_range(host.piece->segment, COLUMN_THREAD).least;
    }
    Piece piece = *s->throws->pieces.items[0].piece;
    piece.segment = segment_pack(rows);
    VEC_PUSH(&host.chunk->pieces, piece);
}

/* Before the first count and after the last, the nearest period tells what the rows stand for. */
static void scale_edge(Scaling *s, size_t first, size_t end, TimeRange ns, double shares,
                       const CountedPeriod *near)
{
    double near_shares = 0;
    for (size_t i = near->first; i < near->end; i++)
        near_shares += s->shares[i];
    double by_rate = near->total / near->ns * (double)range_length(ns),
           by_samples = near->total / GREATER(near_shares, 1) * shares;
    scale_period(s, first, end, ns, LESSER(by_rate, by_samples));
    /* A storm that only these rows show has no count. */
    if (near_shares <= (double)(near->end - near->first) && shares > STORM_RATIO * by_rate &&
        shares > (double)(end - first))
        s->throws->pieces.items->piece->table->shortfalls |= SHORTFALL_THROTTLED;
}

/* jdk.ExceptionStatistics counts every throw since the JVM started, and each Error twice. */
static void scale_to_statistics(Scaling *s, const Ledger *counts, const Ledger *errors)
{
    const SortItem *times = counts->order.items;
    TimeRange whole = s->period->chunks.items[0]->merged->period_ns,
              head = {whole.from, times[0].key};
    size_t head_end = ledger_seek(s->throws, 0, head.to), first = head_end,
           error = ledger_seek(errors, 0, head.to);
    double head_shares = find_shares(s, 0, head_end, head), owed = 0;
    VEC(CountedPeriod) periods = {0};
    for (size_t c = 1, end; c < counts->order.count; c++, first = end) {
        TimeRange ns = {times[c - 1].key, times[c].key};
        size_t error_end = ledger_seek(errors, error, ns.to);
        end = ledger_seek(s->throws, first, ns.to);
        double total = (double)ledger_value(counts, COLUMN_THROWN, c) -
                       (double)ledger_value(counts, COLUMN_THROWN, c - 1) -
                       2 * (double)(error_end - error) + owed;
        /* A throw can be recorded just before a count that does not have it yet. */
        owed = CLAMP(total - (double)(end - first), -(double)(end - first), 0);
        error = error_end;
        find_shares(s, first, end, ns);
        if (end == first && total >= 1)
            note_unsampled(s, ns, total);
        scale_period(s, first, end, ns, total);
        if (range_length(ns) && total > 0)
            VEC_PUSH(&periods, (CountedPeriod){first, end, total, (double)range_length(ns)});
    }
    TimeRange tail = {times[counts->order.count - 1].key, whole.to};
    size_t end = s->throws->order.count;
    const DecodedChunk *chunk = counts->pieces.items->chunk;
    if (chunk->has_identity &&
        whole.from - chunk->merged->shift_ns - chunk->jvm_start_ms * MS_NS < YOUNG_JVM_NS)
        scale_period(s, 0, head_end, head,
                     (double)ledger_value(counts, COLUMN_THROWN, 0) -
                         2 * (double)ledger_seek(errors, 0, head.to));
    else if (periods.count)
        scale_edge(s, 0, head_end, head, head_shares, periods.items);
    if (periods.count) {
        scale_edge(s, first, end, tail, find_shares(s, first, end, tail),
                   &periods.items[periods.count - 1]);
    }
    surges_attribute(s->throws, periods.items, periods.count);
    free(periods.items);
}

/* The JDK keeps every nth throw, with a new random n for each window, and does not record n. */
static void remark_on_shares(const Ledger *throws, Table *profile)
{
    double total = 0;
    for (size_t i = 0; i < throws->order.count; i++)
        total += (double)ledger_value(throws, COLUMN_COUNT, i);
    if (total > CLEAR_THINNING * (double)throws->order.count)
        profile->remark = text_of(
            "The JDK kept only some throws. Totals are its own count, but the shares of stacks are "
            "rough where throws come in frequent bursts. `" THROW_EVENT
            "#throttle=off` keeps all.");
}

static void correct_jdk(const Period *period)
{
    Throttle throttle = {0};
    for (size_t i = 0; i < period->chunks.count && !throttle.budget; i++)
        throttle = throttle_of(period->chunks.items[i], THROW_EVENT);
    Ledger errors = gather(period, PROFILE_EXCEPTIONS, "jdk.JavaErrorThrow");
    if (!throttle.budget && !errors.order.count) {
        ledger_release(&errors);
        return;
    }
    Ledger throws = gather(period, PROFILE_EXCEPTIONS, THROW_EVENT),
           counts = gather(period, TARGET_THROWN, NULL);
    drop_echoes(period->import, &errors, &throws);
    Scaling s = {period, &throws, throttle_find_bursts(throttle, &throws),
                 .shares = NEW_ARRAY(double, throws.order.count)};
    Table *profile = throws.order.count ? throws.pieces.items->piece->table : NULL;
    if (profile && throttle.budget && counts.order.count > 1)
        scale_to_statistics(&s, &counts, &errors);
    else if (profile && s.bursts.count)
        profile->shortfalls |= SHORTFALL_THROTTLED;
    if (profile)
        remark_on_shares(&throws, profile);
    ledger_store(&throws);
    if (s.unsampled.count)
        add_unsampled(&s, &counts);
    rows_release(&s.unsampled);
    free(s.shares);
    free(s.bursts.items);
    ledger_release(&counts);
    ledger_release(&throws);
    ledger_release(&errors);
}

/* Datadog's agent samples throws, and counts them by class at the end of each chunk. */
static void correct_datadog(const Import *import, DecodedChunk *chunk)
{
    Ledger counts = ledger_gather(&chunk, 1, PRODUCER_JDK, TARGET_THROWN, "datadog.ExceptionCount"),
           throws = ledger_gather(&chunk, 1, PRODUCER_JDK, PROFILE_EXCEPTIONS,
                                  "datadog.ExceptionSample");
    KeyMap count_of_class = {0};
    for (size_t i = 0; i < counts.order.count; i++)
        key_map_put(&count_of_class, class_of(import, &counts, i), (uint32_t)i);
    SortItem *order = throws.order.items;
    for (size_t i = 0; i < throws.order.count; i++)
        order[i].key = class_of(import, &throws, i);
    sort_by_key(order, NULL, throws.order.count);
    for (size_t first = 0, end = 0; first < throws.order.count; first = end) {
        end = ledger_seek(&throws, first, order[first].key + 1);
        uint32_t count = key_map_get(&count_of_class, (uint64_t)order[first].key);
        if (count != NO_ID)
            throws_share_out(&throws, first, end, NULL,
                             (double)ledger_value(&counts, COLUMN_THROWN, count));
        else if (throws.pieces.items->piece->table)
            throws.pieces.items->piece->table->shortfalls |= SHORTFALL_THROTTLED;
    }
    ledger_store(&throws);
    free(count_of_class.slots);
    ledger_release(&throws);
    ledger_release(&counts);
}

void exceptions_correct(const Period *period)
{
    for (size_t i = 0; i < period->chunks.count; i++)
        correct_datadog(period->import, period->chunks.items[i]);
    correct_jdk(period);
}
