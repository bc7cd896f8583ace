#include "merge/row_filter.h"

#include "merge/fields/where.h"
#include "model/classify.h"

#include <stdatomic.h>

enum { MATCH_INCLUDE = 1, MATCH_EXCLUDE = 2, MATCHES_PER_TASK = 2048 };

struct RowFilter {
    Import *import;
    const ImportOptions *options;
    uint8_t *function_matches, *stack_matches, *thread_matches; /* NULL without patterns */
    StackId *classified;                                        /* NULL without --classify */
    atomic_bool has_failed;                                     /* whoever sets it fills `err` */
    Error *err;
    Where *where;
};

/* After one failure nothing is tried, as each can take long. */
static bool matches_any(RowFilter *filter, const PatternList *patterns, const Buffer *name)
{
    if (filter->has_failed)
        return false;
    Error err;
    PatternResult result = patterns_match(patterns, buffer_as_text(name), &err);
    if (result == PATTERN_UNDECIDED && !atomic_exchange(&filter->has_failed, true))
        *filter->err = err;
    return result == PATTERN_MATCHES;
}

static uint8_t match(RowFilter *filter, const Buffer *name)
{
    return (uint8_t)((matches_any(filter, &filter->options->include, name) ? MATCH_INCLUDE : 0) |
                     (matches_any(filter, &filter->options->exclude, name) ? MATCH_EXCLUDE : 0));
}

static void match_functions(void *context, size_t task, unsigned worker)
{
    (void)worker;
    RowFilter *filter = context;
    const Symbols *symbols = filter->import->symbols;
    Buffer name = {0}, scratch = {0};
    size_t end = LESSER((task + 1) * MATCHES_PER_TASK, symbols_function_count(symbols));
    for (size_t id = task * MATCHES_PER_TASK; id < end; id++) {
        name.size = 0;
        function_append_name(&name, function_styled(symbols_function(symbols, (FunctionId)id),
                                                    filter->options->matched_names, &scratch));
        filter->function_matches[id] = match(filter, &name);
    }
    free(name.data);
    free(scratch.data);
}

static void match_names(RowFilter *filter)
{
    const Import *import = filter->import;
    const Dataset *dataset = import->dataset;
    size_t function_count = symbols_function_count(import->symbols),
           frame_count = symbols_frame_count(import->symbols);
    filter->function_matches = NEW_ARRAY(uint8_t, function_count);
    workers_run(import->workers, function_count / MATCHES_PER_TASK + 1, match_functions, filter);
    uint8_t *frame_matches = NEW_ARRAY(uint8_t, frame_count);
    for (FrameId id = 0; id < frame_count; id++)
        frame_matches[id] = filter->function_matches[symbols_frame(import->symbols, id).function];

    size_t stack_limit = stack_table_id_limit(dataset->stack_table);
    filter->stack_matches = NEW_ARRAY(uint8_t, stack_limit);
    for (StackId id = 0; id < stack_limit; id++) {
        Stack stack = stack_table_get(dataset->stack_table, id);
        uint8_t matches = 0;
        for (uint32_t i = 0; i < stack.depth; i++)
            matches |= frame_matches[stack.frames[i]];
        filter->stack_matches[id] = matches;
    }
    free(frame_matches);

    filter->thread_matches = NEW_ARRAY(uint8_t, dataset->threads.count);
    Buffer label = {0};
    for (size_t i = 0; filter->options->match_threads && i < dataset->threads.count; i++) {
        label.size = 0;
        thread_append_label(&label, &dataset->threads.items[i]);
        filter->thread_matches[i] = match(filter, &label);
    }
    free(label.data);
}

RowFilter *row_filter_new(Import *import, Error *err)
{
    const ImportOptions *options = import->options;
    RowFilter *filter = NEW(RowFilter);
    *filter = (RowFilter){.import = import, .options = options, .err = err};
    if (options->classify)
        filter->classified = classify_stacks(import->dataset->stack_table, import->symbols);
    if (options->include.count || options->exclude.count)
        match_names(filter);
    filter->where = filter->has_failed ? NULL : where_new(import, err);
    if (!filter->where) {
        row_filter_free(filter);
        return NULL;
    }
    return filter;
}

void row_filter_free(RowFilter *filter)
{
    if (!filter)
        return;
    free(filter->function_matches);
    free(filter->stack_matches);
    free(filter->thread_matches);
    free(filter->classified);
    where_free(filter->where);
    free(filter);
}

void row_filter_apply(const RowFilter *filter, const Piece *piece, Rows *rows)
{
    const ImportOptions *options = filter->options;
    int64_t *count = rows->column[COLUMN_COUNT], *stack = rows->column[COLUMN_STACK];
    const int64_t *thread = rows->column[COLUMN_THREAD], *state = rows->column[COLUMN_STATE];
    uint8_t wanted_matches = options->include.count ? MATCH_INCLUDE : 0;
    for (size_t i = 0; filter->classified && i < rows->count; i++)
        stack[i] = filter->classified[stack[i]];
    for (size_t i = 0; filter->stack_matches && i < rows->count; i++)
        count[i] *=
            (filter->stack_matches[stack[i]] | filter->thread_matches[thread[i]]) == wanted_matches;
    where_apply(filter->where, rows);
    /* A CPU sample is of a running thread, whatever state it carries. */
    bool is_cpu = kind_is_cpu(piece->rule->target);
    uint32_t states = is_cpu && options->states >> STATE_RUNNABLE & 1 ? 0 : options->states;
    for (size_t i = 0; states && i < rows->count; i++)
        count[i] *= states >> (state ? state[i] : STATE_NONE) & 1;
    for (size_t i = 0;
         options->only_leaks && piece->rule->target == PROFILE_NATIVEMEM && i < rows->count; i++)
        count[i] *= rows->column[COLUMN_UNRELEASED_COUNT][i];
}
