#include "merge/estimates/running_totals.h"

static void subtract_previous(Ledger *ledger, size_t place, ColumnSet totals)
{
    const SortItem *order = ledger->order.items;
    int64_t interval_ns = order[place].key - order[place - 1].key;
    ledger_set(ledger, COLUMN_INTERVAL, place, LESSER(interval_ns, AMOUNT_LIMIT));
    FOR_EACH_COLUMN (c, totals) {
        int64_t amount =
            ledger_value(ledger, (Column)c, place) - ledger_value(ledger, (Column)c, place - 1);
        ledger_set(ledger, (Column)c, place, GREATER(amount, 0));
        /* The counter has started anew. */
        if (amount < 0)
            ledger_set(ledger, COLUMN_COUNT, place, 0);
    }
}

void running_totals_subtract(const Period *period)
{
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++) {
        if (rule->quirk != QUIRK_RUNNING_TOTALS)
            continue;
        Ledger ledger = ledger_gather(period->chunks.items, period->chunks.count, PRODUCER_JDK,
                                      rule->target, rule->type);
        ColumnSet totals = ledger.rows.columns & columns_of_amounts() & ~BASIC_COLUMNS;
        for (size_t place = ledger.order.count; place-- > 1;)
            subtract_previous(&ledger, place, totals);
        if (ledger.order.count)
            ledger_set(&ledger, COLUMN_COUNT, 0, 0);
        ledger_store(&ledger);
        ledger_release(&ledger);
    }
}
