#include "output/page/payload.h"

#include "model/units.h"
#include "output/page/manifest.h"
#include "output/page/plain_report.h"
#include "output/page/streams.h"
#include "output/page/table_encoder.h"

enum {
    STACKS_PER_PART = 80000,
    /* To choose a level of detail, so many rows of each table are tried, at the least. */
    TRIAL_ROWS = 1 << 21,
};

enum { PART_MANIFEST, PART_SYMBOLS, PART_LABELS, FIXED_PARTS };

typedef struct {
    PageTable *page;
    Part *stacks;         /* either this */
    Partition *partition; /* or this */
    double stands_for;    /* how many like it */
} Task;

struct Payload {
    const Dataset *dataset;
    const PageOptions *options;
    Workers *workers;
    int64_t room;
    Analysis *analysis;
    Buffer report;
    ThreadGroups groups;
    PageTables tables;
    Ladder ladder;
    const Detail *detail;
    TableScratch *scratch;
    VEC(Task) tasks;
    _Atomic int64_t size;
    Part fixed[FIXED_PARTS];
    VEC(const Part *) order;
};

static const Detail FULL_DETAIL = {0};

static void plan_table(void *context, size_t index, unsigned worker)
{
    Payload *payload = context;
    page_table_plan(&payload->tables.items[index], payload->dataset, payload->detail);
}

/* A trial takes only some of a large table's partitions. The longest tasks start first. */
static void list_tasks(Payload *payload, bool is_trial)
{
    payload->tasks.count = 0;
    PageTable *const tables = payload->tables.items, *const end = tables + payload->tables.count;
    for (PageTable *page = tables; page < end; page++) {
        size_t count = (page->stacks.stacks.count + STACKS_PER_PART - 1) / STACKS_PER_PART;
        while (page->stack_parts.count < count)
            VEC_PUSH(&page->stack_parts, (Part){0});
        for (size_t i = 0; i < count; i++)
            VEC_PUSH(&payload->tasks, (Task){page, &page->stack_parts.items[i], .stands_for = 1});
    }
    for (int is_small = 0; is_small <= 1; is_small++) {
        for (PageTable *page = tables; page < end; page++) {
            size_t count = page->partitions.count, rows = page->table->row_count, taken = 0;
            size_t step = is_trial && count ? CLAMP(rows / TRIAL_ROWS, 1, count) : 1;
            for (size_t i = step / 2; i < count; i += step)
                taken += page->partitions.items[i].row_count;
            for (size_t i = step / 2; (rows < TRIAL_ROWS) == is_small && i < count; i += step)
                VEC_PUSH(&payload->tasks, (Task){page, NULL, &page->partitions.items[i],
                                                 (double)rows / (double)taken});
        }
    }
}

static int64_t encode_stacks(const PageTable *page, Part *part, Buffer *plain)
{
    size_t first = (size_t)(part - page->stack_parts.items) * STACKS_PER_PART;
    size_t nodes = streams_stacks(plain, &page->stacks, first,
                                  LESSER(first + STACKS_PER_PART, page->stacks.stacks.count));
    *part = part_pack(plain);
    part->item_count = nodes;
    return part_size(part);
}

static void run_task(void *context, size_t index, unsigned worker)
{
    Payload *payload = context;
    const Task *task = &payload->tasks.items[index];
    TableScratch *scratch = &payload->scratch[worker];
    if (payload->size > payload->room)
        return;
    int64_t size = task->stacks ? encode_stacks(task->page, task->stacks, &scratch->plain)
                                : encode_partition(task->page, task->partition, scratch);
    payload->size += (int64_t)((double)size * task->stands_for);
}

static void total_table(void *context, size_t index, unsigned worker)
{
    Payload *payload = context;
    if (payload->size <= payload->room)
        payload->size += encode_totals(&payload->tables.items[index / TOTALS_COUNT],
                                       index % TOTALS_COUNT, &payload->scratch[worker]);
}

/* Gives up once `size` is over the room. */
static void encode_tables(Payload *payload, const Detail *detail, bool is_trial)
{
    payload->detail = detail;
    payload->size = 0;
    workers_run(payload->workers, payload->tables.count, plan_table, payload);
    list_tasks(payload, is_trial);
    workers_run(payload->workers, payload->tasks.count, run_task, payload);
    workers_run(payload->workers, TOTALS_COUNT * payload->tables.count, total_table, payload);
}

/* None of these needs another. */
static void run_first_job(void *context, size_t index, unsigned worker)
{
    Payload *payload = context;
    Buffer plain = {0};
    if (index == 0) {
        plain_report_append(&payload->report, payload->dataset,
                            analysis_findings(payload->analysis), payload->options->title);
    } else if (index == 1) {
        encode_tables(payload, &FULL_DETAIL, false);
    } else {
        streams_symbols(&plain, payload->dataset);
        payload->fixed[PART_SYMBOLS] = part_pack(&plain);
        streams_labels(&plain, &payload->dataset->labels);
        payload->fixed[PART_LABELS] = part_pack(&plain);
    }
    free(plain.data);
}

static void place(Payload *payload, Parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        parts->items[i].number = payload->order.count;
        VEC_PUSH(&payload->order, &parts->items[i]);
    }
}

/* What is needed sooner comes first. */
typedef enum { FOR_FIRST_VIEW, FOR_WIDE_QUESTIONS, FOR_THE_REST, NEED_COUNT } Need;

static void place_table(Payload *payload, PageTable *page, Need need)
{
    for (size_t i = 0; need == FOR_FIRST_VIEW && i < TOTALS_COUNT; i++)
        place(payload, &page->totals[i].blocks);
    for (size_t p = 0; need == FOR_WIDE_QUESTIONS && p < page->partitions.count; p++)
        for (size_t i = 0; i < TOTALS_COUNT; i++)
            place(payload, &page->partitions.items[p].totals[i].blocks);
    Need rows =
        page->has_totals && kind_is_profile(page->table->kind) ? FOR_THE_REST : FOR_FIRST_VIEW;
    for (size_t p = 0; need == rows && p < page->partitions.count; p++)
        place(payload, &page->partitions.items[p].blocks);
    if (need == FOR_FIRST_VIEW)
        place(payload, &page->stack_parts);
}

/* The browser hands the parts to the viewer as it comes to them. Returns whether they fit. */
static bool finish(Payload *payload)
{
    payload->order.count = 0;
    for (size_t i = 0; i < FIXED_PARTS; i++)
        VEC_PUSH(&payload->order, &payload->fixed[i]);
    for (Need need = FOR_FIRST_VIEW; need < NEED_COUNT; need++)
        for (size_t i = 0; i < payload->tables.count; i++)
            place_table(payload, &payload->tables.items[i], need);
    Buffer plain = {0};
    manifest_write(&plain, payload->dataset, payload->options, &payload->tables, payload->detail,
                   analysis_findings(payload->analysis));
    free(payload->fixed[PART_MANIFEST].base64.data);
    payload->fixed[PART_MANIFEST] = part_pack(&plain);
    free(plain.data);
    for (size_t i = 0; i < FIXED_PARTS; i++)
        payload->size += part_size(&payload->fixed[i]);
    payload->size += (int64_t)payload->report.size;
    return payload->size <= payload->room;
}

static bool fits(Payload *payload, const Detail *detail, bool is_trial)
{
    encode_tables(payload, detail, is_trial);
    return payload->size <= payload->room && finish(payload);
}

static bool step_down(Payload *payload)
{
    payload->ladder = ladder_make(payload->dataset, analysis_findings(payload->analysis),
                                  payload->options->max_bytes);
    const Detail *steps = payload->ladder.items;
    size_t step = 0;
    for (size_t end = payload->ladder.count - 1; step < end;) {
        size_t middle = (step + end) / 2;
        if (fits(payload, &steps[middle], true))
            end = middle;
        else
            step = middle + 1;
    }
    while (step < payload->ladder.count && !fits(payload, &steps[step], false))
        step++;
    return step < payload->ladder.count;
}

static void explain_least_size(Payload *payload, Error *err)
{
    int64_t around = payload->options->max_bytes - payload->room;
    payload->room = INT64_MAX;
    fits(payload, &payload->ladder.items[payload->ladder.count - 1], false);
    Buffer least = {0};
    /* Rounded up, so that the figure can be given back. */
    units_append(&least, 1.01 * (double)(payload->size + around), UNIT_BYTES);
    error_set(err, "--max-size: the smallest page of this input takes %s",
              buffer_as_string(&least));
    free(least.data);
}

/* The members of busy time, if the page can have them all; it then needs no rows of its own. */
static TargetSet shared_members(const Dataset *dataset)
{
    const Table *busy = dataset_find(dataset, PROFILE_BUSY);
    TargetSet present = 0;
    for (size_t i = 0; i < dataset_table_count(dataset); i++)
        present |= TARGET_BIT(dataset_table(dataset, i)->kind);
    return busy && !(busy->members & ~present) ? busy->members : 0;
}

static void add_tables(Payload *payload, const TableList *tables)
{
    TargetSet members = shared_members(payload->dataset);
    for (const Table *table = tables->items; table && table < tables->items + tables->count;
         table++) {
        bool is_member = members & TARGET_BIT(table->kind);
        if (kind_is_profile(table->kind) || kind_is_track(table->kind) || is_member)
            VEC_PUSH(&payload->tables, (PageTable){table, members && table->members, is_member,
                                                   .groups = &payload->groups});
    }
}

Payload *payload_new(const Dataset *dataset, Analysis *analysis, const PageOptions *options,
                     int64_t room, Workers *workers, Error *err)
{
    enum { FIRST_JOBS = 3 };
    Payload *payload = NEW(Payload);
    *payload = (Payload){dataset,
                         options,
                         workers,
                         room,
                         analysis,
                         .groups = thread_groups_make(dataset),
                         .scratch = NEW_ARRAY(TableScratch, workers_count(workers))};
    add_tables(payload, &dataset->context);
    add_tables(payload, &dataset->profiles);
    workers_run(workers, FIRST_JOBS, run_first_job, payload);
    if ((payload->size <= room && finish(payload)) || step_down(payload))
        return payload;
    explain_least_size(payload, err);
    payload_free(payload);
    return NULL;
}

void payload_free(Payload *payload)
{
    for (size_t i = 0; i < payload->tables.count; i++)
        page_table_release(&payload->tables.items[i]);
    for (unsigned i = 0; i < workers_count(payload->workers); i++)
        table_scratch_release(&payload->scratch[i]);
    for (size_t i = 0; i < FIXED_PARTS; i++)
        free(payload->fixed[i].base64.data);
    free(payload->report.data);
    thread_groups_release(&payload->groups);
    ladder_release(&payload->ladder);
    free(payload->tables.items);
    free(payload->scratch);
    free(payload->tasks.items);
    free((void *)payload->order.items);
    free(payload);
}

const Part *payload_part(const Payload *payload, size_t number)
{
    return number < payload->order.count ? payload->order.items[number] : NULL;
}

const Detail *payload_detail(const Payload *payload)
{
    return payload->detail;
}

Text payload_report(const Payload *payload)
{
    return buffer_as_text(&payload->report);
}
