#include "merge/estimates/joins.h"

/* No table has more rules than this that join. */
enum { GROUP_LIMIT = 8 };

typedef struct {
    const EventRule *rule;
    size_t row;
} Member;

/* The events about one thing. */
typedef struct {
    Member members[GROUP_LIMIT];
    size_t count;
    int64_t id;
} Group;

static bool joins(const EventRule *rule)
{
    for (unsigned i = 0; i < RULE_VALUE_LIMIT; i++)
        if (rule->values[i].column == COLUMN_JOIN_ID)
            return true;
    return false;
}

/* An id can serve twice: for VM operations that share a safepoint, and in some JDKs for a young
 * collection and the full one after it. Then a rule comes again. */
static bool takes(const Group *group, Member member, int64_t id)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->members[i].rule == member.rule)
            return false;
    return id == group->id && group->count < GROUP_LIMIT;
}

static void fold(const Group *group, Rows *rows)
{
    int64_t *start = rows->column[COLUMN_START], *span = rows->column[COLUMN_SPAN];
    const Member *end = group->members + group->count, *head = NULL;
    TimeRange ns = {INT64_MAX, INT64_MIN};
    for (const Member *member = group->members; member < end; member++) {
        rows->column[COLUMN_COUNT][member->row] = 0;
        if (!member->rule->span)
            continue;
        ns =
            range_hull(ns, (TimeRange){start[member->row], start[member->row] + span[member->row]});
        head = head && head->rule < member->rule ? head : member;
    }
    if (!head)
        return;
    ColumnSet values = rows->columns &
                       ~(columns_of_type(VALUE_ID) | columns_of_type(VALUE_THREAD) | BASIC_COLUMNS);
    FOR_EACH_COLUMN (c, values)
        for (const Member *member = group->members; member < end; member++)
            rows->column[c][head->row] =
                GREATER(rows->column[c][head->row], rows->column[c][member->row]);
    rows->column[COLUMN_COUNT][head->row] = 1;
    rows->column[COLUMN_LEAD][head->row] = start[head->row] - ns.from;
    span[head->row] = range_length(ns);
}

/* By row; NULL where the event has no id, as in old JDKs. Free it. */
static const EventRule **joining_rules(const Ledger *ledger)
{
    const EventRule **rules = NEW_ARRAY(const EventRule *, ledger->rows.count);
    for (size_t p = 0, row = 0; p < ledger->pieces.count; p++) {
        const Piece *piece = ledger->pieces.items[p].piece;
        bool has_id = segment_has(piece->segment, COLUMN_JOIN_ID) || !piece->rule->span;
        for (size_t i = 0; i < piece->segment->count; i++)
            rules[row++] = has_id ? piece->rule : NULL;
    }
    return rules;
}

/* Before JDK 17, ZGC reports the address space that it has reserved, which is far more. */
static void cap_heap_limits(const Period *period, Rows *rows)
{
    const Source *sources = period->import->dataset->sources.items;
    int64_t known = sources[period->chunks.items[0]->merged->source].resources.heap_limit_bytes;
    int64_t *limits = rows->column[COLUMN_HEAP_LIMIT];
    for (size_t i = 0; known && limits && i < rows->count; i++)
        limits[i] = LESSER(limits[i], known);
}

static void join_table(const Period *period, unsigned target)
{
    Ledger ledger =
        ledger_gather(period->chunks.items, period->chunks.count, PRODUCER_JDK, target, NULL);
    const EventRule **rules = joining_rules(&ledger);
    SortItem *order = ledger.order.items;
    for (size_t i = 0; i < ledger.order.count; i++)
        order[i].key = ledger_value(&ledger, COLUMN_JOIN_ID, i) & INT64_MAX;
    sort_by_key(order, NULL, ledger.order.count);
    if (ledger.rows.count)
        rows_add_column(&ledger.rows, COLUMN_LEAD);
    Group group = {0};
    for (size_t i = 0; i < ledger.order.count; i++) {
        Member member = {rules[order[i].index], order[i].index};
        if (!member.rule)
            continue;
        if (!takes(&group, member, order[i].key)) {
            fold(&group, &ledger.rows);
            group = (Group){.id = order[i].key};
        }
        group.members[group.count++] = member;
    }
    fold(&group, &ledger.rows);
    cap_heap_limits(period, &ledger.rows);
    ledger_store(&ledger);
    ledger_release(&ledger);
    free((void *)rules);
}

void joins_apply(const Period *period)
{
    TargetSet targets = 0;
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        targets |= joins(rule) ? TARGET_BIT(rule->target) : 0;
    for (; targets; targets &= targets - 1)
        join_table(period, bits_lowest(targets));
}
