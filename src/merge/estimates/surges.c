#include "merge/estimates/surges.h"

/* A surge has this many times the median rate, and a stack that makes it this many times its usual
 * share. */
#define SURGE_RATIO 3
#define LEAST_SHARE_OF_SURGE 0.5

void throws_share_out(Ledger *throws, size_t first, size_t end, const double *shares, double total)
{
    double all = 0, so_far = 0, rest = total - (double)(end - first);
    int64_t given = 0;
    for (size_t i = first; i < end; i++)
        all += shares ? shares[i] : 1;
    for (size_t i = first; i < end && rest > 0; i++) {
        so_far += shares ? shares[i] : 1;
        int64_t own = (int64_t)LESSER(rest * so_far / all + 0.5, (double)AMOUNT_LIMIT) - given;
        ledger_set(throws, COLUMN_COUNT, i, 1 + CLAMP(own, 0, MOST_THROWS_IN_A_ROW));
        given += own;
    }
}

typedef struct {
    double calm_throws, throws, rows; /* the last two in the surge at hand */
} StackTally;

typedef struct {
    Ledger *throws;
    KeyMap index_of_stack;
    StackTally *tallies;
    double calm_throws, calm_ns;
    double *shares; /* by place */
} Census;

static StackTally *tally_at(Census *census, size_t place)
{
    uint64_t stack = (uint64_t)ledger_value(census->throws, COLUMN_STACK, place);
    if (key_map_get(&census->index_of_stack, stack) == NO_ID)
        key_map_put(&census->index_of_stack, stack, (uint32_t)census->index_of_stack.count);
    return &census->tallies[key_map_get(&census->index_of_stack, stack)];
}

static double throws_at(const Census *census, size_t place)
{
    return (double)ledger_value(census->throws, COLUMN_COUNT, place);
}

static bool has_risen(const Census *census, const StackTally *tally, CountedPeriod surge)
{
    return tally->throws / surge.total > SURGE_RATIO * tally->calm_throws / census->calm_throws;
}

/* Returns whether some stacks make the surge. */
static bool attribute(Census *census, CountedPeriod surge)
{
    for (size_t i = surge.first; i < surge.end; i++)
        tally_at(census, i)->throws = tally_at(census, i)->rows = 0;
    for (size_t i = surge.first; i < surge.end; i++) {
        tally_at(census, i)->throws += throws_at(census, i);
        tally_at(census, i)->rows++;
    }
    double risen = 0, usual = 0, *shares = census->shares;
    for (size_t i = surge.first; i < surge.end; i++) {
        const StackTally *tally = tally_at(census, i);
        shares[i] = GREATER(tally->calm_throws / census->calm_ns * surge.ns / tally->rows, 1);
        risen += has_risen(census, tally, surge) ? throws_at(census, i) : 0;
        usual += has_risen(census, tally, surge) ? 0 : shares[i];
    }
    if (risen < LEAST_SHARE_OF_SURGE * surge.total)
        return false;
    for (size_t i = surge.first; i < surge.end; i++) {
        if (has_risen(census, tally_at(census, i), surge))
            shares[i] = throws_at(census, i) * (surge.total - usual) / risen;
        /* Less the throw that each row has anyway. */
        shares[i] = GREATER(shares[i] - 1, 1e-9);
    }
    throws_share_out(census->throws, surge.first, surge.end, shares, surge.total);
    return true;
}

static CountedPeriod joined(CountedPeriod a, CountedPeriod b)
{
    return (CountedPeriod){a.first, b.end, a.total + b.total, a.ns + b.ns};
}

void surges_attribute(Ledger *throws, const CountedPeriod *periods, size_t count)
{
    if (!count)
        return;
    SortItem *rates = NEW_ARRAY(SortItem, count);
    for (size_t p = 0; p < count; p++)
        rates[p] = (SortItem){(int64_t)LESSER(periods[p].total / periods[p].ns * 1e12, 1e18), p};
    sort_by_key(rates, NULL, count);
    Census census = {throws, .tallies = NEW_ARRAY(StackTally, throws->order.count),
                     .shares = NEW_ARRAY(double, throws->order.count)};
    enum { CALM, SURGE, ATTRIBUTED } *kinds = memory_zeroed(count, sizeof *kinds);
    for (size_t r = 0; r < count; r++) {
        CountedPeriod period = periods[rates[r].index];
        kinds[rates[r].index] =
            rates[r].key / SURGE_RATIO > rates[(count - 1) / 2].key ? SURGE : CALM;
        if (kinds[rates[r].index] == SURGE)
            continue;
        census.calm_throws += period.total;
        census.calm_ns += period.ns;
        for (size_t i = period.first; i < period.end; i++)
            tally_at(&census, i)->calm_throws += throws_at(&census, i);
    }
    for (size_t p = 0; p < count; p++)
        kinds[p] = kinds[p] == SURGE && attribute(&census, periods[p]) ? ATTRIBUTED : kinds[p];
    /* A storm's first or last moments may have no sample of their own. */
    for (size_t p = 1; p < count; p++)
        if (kinds[p - 1] && kinds[p] && kinds[p - 1] != kinds[p] &&
            periods[p].first < periods[p].end && periods[p - 1].first < periods[p - 1].end &&
            periods[p - 1].end == periods[p].first &&
            attribute(&census, joined(periods[p - 1], periods[p])))
            kinds[p] = CALM;
    free(kinds);
    free(census.index_of_stack.slots);
    free(census.tallies);
    free(census.shares);
    free(rates);
}
