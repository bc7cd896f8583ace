#include "model/numbering.h"

#include "base/sort.h"
#include "model/stack_sort.h"

enum { STACKS_PER_TASK = 8192 };

typedef struct {
    Function function;
    FunctionId old_id;
} FunctionEntry;

typedef struct {
    Dataset *dataset;
    const Symbols *symbols;
    FrameStyle style;
    Workers *workers;
    SortedStack *stacks;
    size_t stack_count;
    IdSet used_frames;
    bool **is_seen; /* by worker and frame: storing a flag is faster than adding to a set */
    VEC(FunctionEntry) functions;             /* all of them, in their final form and order */
    uint32_t *final_functions, *final_frames; /* by id in `symbols` */
} Numbering;

static void gather_stacks(Numbering *n)
{
    const Dataset *dataset = n->dataset;
    IdSet used = id_set_make(stack_table_id_limit(dataset->stack_table));
    for (size_t p = 0; p < dataset_table_count(dataset); p++)
        FOR_EACH_ID (id, &dataset_table(dataset, p)->stacks)
            id_set_add(&used, id);
    id_set_seal(&used);
    n->stacks = memory_bulk(used.count, sizeof *n->stacks);
    FOR_EACH_ID (id, &used) {
        Stack stack = stack_table_get(dataset->stack_table, (StackId)id);
        n->stacks[n->stack_count++] = (SortedStack){stack.frames, stack.depth, (uint32_t)id};
    }
    id_set_release(&used);
}

static size_t stack_tasks(const Numbering *n)
{
    return (n->stack_count + STACKS_PER_TASK - 1) / STACKS_PER_TASK;
}

static size_t task_end(const Numbering *n, size_t task)
{
    return LESSER((task + 1) * STACKS_PER_TASK, n->stack_count);
}

static void mark_frames(void *context, size_t task, unsigned worker)
{
    Numbering *n = context;
    if (!n->is_seen[worker])
        n->is_seen[worker] = NEW_ARRAY(bool, n->used_frames.limit);
    bool *is_seen = n->is_seen[worker];
    for (size_t s = task * STACKS_PER_TASK; s < task_end(n, task); s++) {
        SortedStack stack = n->stacks[s];
        for (uint32_t i = 0; i < stack.depth; i++)
            is_seen[stack.frames[i]] = true;
    }
}

static void renumber_frames(void *context, size_t task, unsigned worker)
{
    const Numbering *n = context;
    for (size_t s = task * STACKS_PER_TASK; s < task_end(n, task); s++) {
        SortedStack stack = n->stacks[s];
        for (uint32_t i = 0; i < stack.depth; i++)
            stack.frames[i] = n->final_frames[stack.frames[i]];
    }
}

static int compare_functions(const void *left, const void *right)
{
    const Function *a = left, *b = right;
    int order = text_compare(a->owner, b->owner);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : ORDER(a->role, b->role);
}

static void sort_functions(Numbering *n)
{
    Buffer scratch = {0};
    for (FunctionId id = 0; id < symbols_function_count(n->symbols); id++) {
        Function function =
            function_styled(symbols_function(n->symbols, id), n->style.names, &scratch);
        if (n->style.as_text && (function.role == ROLE_NATIVE || !function.owner.size))
            function = (Function){.role = ROLE_NATIVE, .name = function.name};
        function.owner = arena_copy(&n->dataset->storage, function.owner);
        function.name = arena_copy(&n->dataset->storage, function.name);
        VEC_PUSH(&n->functions, (FunctionEntry){function, id});
    }
    VEC_SORT(&n->functions, compare_functions);
    free(scratch.data);
}

/* These two need nothing of each other. */
static void sort_functions_or_mark_frames(void *context, size_t task, unsigned worker)
{
    Numbering *n = context;
    if (task == 0) {
        sort_functions(n);
        return;
    }
    gather_stacks(n);
    workers_run(n->workers, stack_tasks(n), mark_frames, n);
}

static void number_functions(Numbering *n)
{
    IdSet used = id_set_make(symbols_function_count(n->symbols));
    FOR_EACH_ID (id, &n->used_frames)
        id_set_add(&used, symbols_frame(n->symbols, (FrameId)id).function);
    n->final_functions = NEW_ARRAY(uint32_t, used.limit);
    const FunctionEntry *last = NULL;
    for (size_t i = 0; i < n->functions.count; i++) {
        const FunctionEntry *entry = &n->functions.items[i];
        if (!id_set_has(&used, entry->old_id))
            continue;
        if (!last || compare_functions(last, entry) != 0)
            VEC_PUSH(&n->dataset->functions, entry->function);
        n->final_functions[entry->old_id] = (uint32_t)n->dataset->functions.count - 1;
        last = entry;
    }
    id_set_release(&used);
}

static Frame final_frame(const Numbering *n, size_t id)
{
    Frame frame = symbols_frame(n->symbols, (FrameId)id);
    frame.function = n->final_functions[frame.function];
    if (n->style.as_text && (frame.kind == KIND_NATIVE || frame.kind == KIND_CPP))
        frame.kind = KIND_OTHER;
    return frame;
}

/* By function, line, bytecode index and kind. */
static void number_frames(Numbering *n)
{
    VEC(SortItem) order = {0};
    FOR_EACH_ID (id, &n->used_frames) {
        Frame frame = final_frame(n, id);
        VEC_PUSH(&order, (SortItem){(int64_t)frame.bci * FRAME_KIND_COUNT + frame.kind, id});
    }
    sort_by_key(order.items, NULL, order.count);
    for (size_t i = 0; i < order.count; i++) {
        Frame frame = final_frame(n, order.items[i].index);
        order.items[i].key = (int64_t)frame.function << 31 | frame.line;
    }
    sort_by_key(order.items, NULL, order.count);

    Dataset *dataset = n->dataset;
    n->final_frames = NEW_ARRAY(uint32_t, n->used_frames.limit);
    for (size_t i = 0; i < order.count; i++) {
        Frame frame = final_frame(n, order.items[i].index);
        if (i == 0 ||
            memcmp(&frame, &dataset->frames.items[dataset->frames.count - 1], sizeof frame) != 0)
            VEC_PUSH(&dataset->frames, frame);
        n->final_frames[order.items[i].index] = (uint32_t)dataset->frames.count - 1;
    }
    free(order.items);
}

static void number_stacks(Numbering *n)
{
    Dataset *dataset = n->dataset;
    stack_sort(n->stacks, n->stack_count, n->workers);
    dataset->final_stack_ids =
        memory_bulk_zeroed(stack_table_id_limit(dataset->stack_table), sizeof(StackId));
    dataset->stacks.items = memory_bulk(dataset->stacks.capacity = n->stack_count, sizeof(Stack));
    for (size_t i = 0; i < n->stack_count; i++) {
        if (!stack_repeats(n->stacks, i))
            VEC_PUSH(&dataset->stacks,
                     (Stack){n->stacks[i].frames, n->stacks[i].depth, n->stacks[i].shared});
        dataset->final_stack_ids[n->stacks[i].id] = (StackId)dataset->stacks.count - 1;
    }
    for (size_t p = 0; p < dataset_table_count(dataset); p++) {
        if (!kind_has_stacks(dataset_table(dataset, p)->kind))
            continue;
        IdSet *stacks = &dataset_table(dataset, p)->stacks,
              final = id_set_make(dataset->stacks.count);
        FOR_EACH_ID (id, stacks)
            id_set_add(&final, dataset->final_stack_ids[id]);
        id_set_seal(&final);
        id_set_release(stacks);
        *stacks = final;
    }
}

void dataset_number(Dataset *dataset, const Symbols *symbols, FrameStyle style, Workers *workers)
{
    Numbering n = {dataset,
                   symbols,
                   style,
                   workers,
                   .used_frames = id_set_make(symbols_frame_count(symbols)),
                   .is_seen = NEW_ARRAY(bool *, workers_count(workers))};
    workers_run(workers, 2, sort_functions_or_mark_frames, &n);
    for (unsigned worker = 0; worker < workers_count(workers); worker++)
        for (size_t frame = 0; n.is_seen[worker] && frame < n.used_frames.limit; frame++)
            if (n.is_seen[worker][frame])
                id_set_add(&n.used_frames, frame);
    number_functions(&n);
    number_frames(&n);
    workers_run(workers, stack_tasks(&n), renumber_frames, &n);
    number_stacks(&n);
    id_set_release(&n.used_frames);
    for (unsigned worker = 0; worker < workers_count(workers); worker++)
        free(n.is_seen[worker]);
    free((void *)n.is_seen);
    free(n.functions.items);
    free(n.stacks);
    free(n.final_functions);
    free(n.final_frames);
}
