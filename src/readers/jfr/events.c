#include "readers/jfr/events.h"

#include "base/nearest.h"
#include "base/sort.h"
#include "readers/companions.h"
#include "readers/jfr/dump_rows.h"
#include "readers/jfr/event_labels.h"
#include "readers/jfr/event_values.h"
#include "readers/jfr/parks.h"
#include "readers/request_names.h"

enum { SLICE_EVENTS = 1 << 14, FETCH_AHEAD = 16 };

enum { START, SPAN, THREAD, STACK, STATE, COUNT, FLAG, SCALE, LEAF, TAG, FIRST_VALUE };
_Static_assert(FIRST_VALUE + RULE_VALUE_LIMIT <= JFR_PLAN_SLOTS, "each value needs a slot");

/* A rule, bound to one of the chunk's types. */
typedef struct {
    const EventRule *rule;
    JfrPlan plan;
    Text type_name;
    EventLabels *labels; /* NULL unless the rows go into a table */
    EventValues values;
} Binding;

typedef struct {
    uint64_t missing_key;
    FrameId frame;
} Leaf;

struct EventScratch {
    Rows rows;
    Leaf leaves[SLICE_EVENTS];
    StackId stacks[SLICE_EVENTS];
    uint32_t offsets[SLICE_EVENTS]; /* of each row's event */
    Buffer text;
    char own_cache_lines[128];
};

/* A run of one binding's events, which is decoded apart from the others. */
typedef struct {
    const Binding *binding;
    const uint32_t *offsets;
    size_t count;
    Piece piece; /* without a segment if no event was taken */
    TargetSet present;
    size_t malformed;
} Slice;

typedef struct {
    Import *import;
    const JfrChunk *chunk;
    DecodedChunk *decoded;
    Resolver *resolver;
    EventScratch *scratch;
    bool is_survey; /* only find out which targets have events */
    bool reads_supplements;
    VEC(Binding) bindings;
    VEC(Slice) slices;
} Job;

EventScratch *event_scratch_new(unsigned worker_count)
{
    return NEW_ARRAY(EventScratch, worker_count);
}

void event_scratch_free(EventScratch *scratch, unsigned worker_count)
{
    for (EventScratch *own = scratch; own < scratch + worker_count; own++) {
        free(own->text.data);
        rows_release(&own->rows);
    }
    free(scratch);
}

static bool makes_profile(const EventRule *rule)
{
    return (kind_is_profile(rule->target) && rule->target != PROFILE_REQUESTS) ||
           rule->target == TARGET_CPU_OR_WALL;
}

static bool needs_stacks(const EventRule *rule)
{
    if (rule->target == PROFILE_REQUESTS)
        return rule->type && !rule->name;
    return makes_profile(rule) || kind_has_stacks(rule->target);
}

static EventLabels *bind_labels(const Job *job, const Binding *binding)
{
    const EventRule *rule = binding->rule;
    if (job->is_survey || rule->dump || !(makes_profile(rule) || rule->target < TABLE_KIND_COUNT))
        return NULL;
    const JfrField *columns[JFR_PLAN_SLOTS];
    memcpy((void *)columns, (const void *)binding->plan.bound, sizeof columns);
    columns[LEAF] = rule->leaf ? columns[LEAF] : NULL;
    return event_labels_new(job->import, job->resolver, binding->plan.type, rule, columns,
                            JFR_PLAN_SLOTS);
}

/* A rule without a leaf may still read a field to decide on an event. */
static const char *leaf_field(const EventRule *rule)
{
    if (rule->when == WHEN_TRACED_WAIT || rule->when == WHEN_TRACED_CALL)
        return "method";
    return rule->when == WHEN_IDLE_PARK ? "parkedClass" : rule->leaf;
}

static void bind(Job *job, const EventRule *rule, const JfrType *type)
{
    Binding binding = {.rule = rule};
    binding.type_name = arena_copy(&job->decoded->storage, type->name);
    JfrPlan *plan = &binding.plan;
    jfr_plan_init(plan, type);
    jfr_plan_bind(plan, START, rule->start ? rule->start : "startTime", JFR_INTEGER);
    jfr_plan_bind(plan, SPAN, rule->span, JFR_INTEGER);
    jfr_plan_bind(plan, THREAD, rule->thread ? rule->thread : "sampledThread|eventThread", JFR_KEY);
    if (needs_stacks(rule))
        jfr_plan_bind(plan, STACK, "stackTrace", JFR_KEY);
    jfr_plan_bind(plan, COUNT, rule->count, JFR_INTEGER);
    jfr_plan_bind(plan, FLAG, rule->flag, JFR_INTEGER);
    jfr_plan_bind(plan, SCALE, rule->scale, JFR_REAL);
    binding.values = event_values_bind(plan, FIRST_VALUE, rule, job->chunk);
    jfr_plan_bind(plan, LEAF, leaf_field(rule), JFR_TEXT);
    jfr_plan_bind(plan, TAG, rule->tag, JFR_TEXT);
    const JfrField *state = jfr_field_named(type, "state");
    if (state && text_is(state->type->name, "jdk.types.ThreadState"))
        jfr_plan_bind(plan, STATE, "state", JFR_KEY);
    binding.labels = bind_labels(job, &binding);
    VEC_PUSH(&job->bindings, binding);
}

static bool suits_chunk(const EventRule *rule, const DecodedChunk *decoded)
{
    bool is_jdk = decoded->producer == PRODUCER_JDK;
    switch (rule->when) {
    case WHEN_JDK:
    case WHEN_TRACED_CALL:
        return is_jdk;
    case WHEN_TRACED_LOCK:
    case WHEN_TRACED_WAIT:
        return is_jdk && decoded->has_virtual_threads;
    case WHEN_NOT_JDK:
    case WHEN_MAIN_ENGINE:
        return !is_jdk;
    case WHEN_WALL_ENGINE:
    case WHEN_OLD_ASPROF:
        return !is_jdk && decoded->has_default_state == (rule->when == WHEN_WALL_ENGINE);
    default:
        return true;
    }
}

static bool may_be_request(const ImportOptions *options, const JfrType *type, bool is_usual)
{
    return options->request_types.count ? string_list_has(&options->request_types, type->name)
                                        : is_usual;
}

static void bind_type(Job *job, const JfrType *type, TargetSet targets)
{
    const ImportOptions *options = job->import->options;
    if (!may_be_request(options, type, true))
        targets &= ~TARGET_BIT(PROFILE_REQUESTS);
    bool is_in_a_profile = false, has_request_rule = false;
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++) {
        if (!text_is(type->name, rule->type))
            continue;
        is_in_a_profile |= makes_profile(rule);
        has_request_rule |= rule->target == PROFILE_REQUESTS;
        if (targets & TARGET_BIT(rule->target) && suits_chunk(rule, job->decoded))
            bind(job, rule, type);
    }
    for (size_t i = 0; i < LENGTH(TRACED_PARK_RULES); i++) {
        const EventRule *rule = &TRACED_PARK_RULES[i];
        if (text_is(type->name, rule->type) && targets & TARGET_BIT(rule->target) &&
            suits_chunk(rule, job->decoded))
            bind(job, rule, type);
    }
    if (targets & TARGET_BIT(PROFILE_REQUESTS) && !has_request_rule &&
        may_be_request(options, type, is_application_event(type->name)) &&
        jfr_field_named(type, "duration") && jfr_field_named(type, "eventThread"))
        bind(job, &ANY_REQUEST_RULE, type);
    bool is_offered = targets & TARGET_BIT(PROFILE_EVENT) && !is_in_a_profile &&
                      jfr_field_named(type, "stackTrace");
    if (is_offered || (!job->reads_supplements && string_list_has(&options->events, type->name)))
        bind(job, &ANY_EVENT_RULE, type);
}

/* A pinned thread's park has a second event: its sleep or read, or its trace. */
static bool is_told_twice(Job *job, unsigned worker, const JfrValues values)
{
    const Park *park = job->decoded->has_virtual_threads
                           ? park_of(job->resolver, worker, (uint64_t)values[STACK].integer)
                           : NULL;
    return park && park->is_pinned && (park->has_own_event || job->decoded->traces_parks);
}

static bool is_traced_park(Job *job, unsigned worker, const JfrValues values, bool on_lock)
{
    const Park *park = parks_are_made_by(job->resolver, worker, (uint64_t)values[LEAF].integer)
                           ? park_of(job->resolver, worker, (uint64_t)values[STACK].integer)
                           : NULL;
    return park && !park->has_own_event && (park->lock != NO_ID) == on_lock;
}

static bool accepts(Job *job, unsigned worker, const Binding *binding, const JfrValues values,
                    ThreadState state)
{
    const EventRule *rule = binding->rule;
    if (rule->only_tag) {
        Buffer *text = &job->scratch[worker].text;
        text->size = 0;
        return jfr_chunk_text(job->chunk, binding->plan.bound[TAG], values[TAG], text) &&
               text_is(buffer_as_text(text), rule->only_tag);
    }
    switch (rule->when) {
    case WHEN_MAIN_ENGINE:
        return state == STATE_DEFAULT;
    case WHEN_WALL_ENGINE:
    case WHEN_OLD_ASPROF:
        return state != STATE_DEFAULT;
    case WHEN_LOCK_PARK:
    case WHEN_IDLE_PARK:
        return resolver_is_lock_class(job->resolver, worker, (uint64_t)values[LEAF].integer) ==
                   (rule->when == WHEN_LOCK_PARK) &&
               !is_told_twice(job, worker, values);
    case WHEN_TRACED_LOCK:
    case WHEN_TRACED_WAIT:
        return is_traced_park(job, worker, values, rule->when == WHEN_TRACED_LOCK);
    case WHEN_TRACED_CALL:
        return !parks_are_made_by(job->resolver, worker, (uint64_t)values[LEAF].integer);
    case WHEN_LASTING:
        return values[SPAN].integer > 0;
    case WHEN_FLAGGED:
        return values[FLAG].integer != 0;
    default:
        return true;
    }
}

static bool has_leaves(const Binding *binding)
{
    return binding->rule->leaf && binding->plan.bound[LEAF];
}

/* Leaves keys in the stack column, and each row's leaf in `leaves`. */
static void read_rows(Job *job, unsigned worker, Slice *slice)
{
    const Binding *binding = slice->binding;
    EventScratch *scratch = &job->scratch[worker];
    const JfrPlan *plan = &binding->plan;
    const EventRule *rule = binding->rule;
    rows_start(&scratch->rows, BASIC_COLUMNS | binding->values.columns |
                                   (plan->bound[STATE] ? COLUMN_BIT(COLUMN_STATE) : 0));
    rows_reserve(&scratch->rows, slice->count);
    Rows rows = scratch->rows;
    FOR_EACH_COLUMN (c, binding->values.columns)
        memset(rows.column[c], 0, slice->count * sizeof(int64_t));
    ThreadState state = STATE_NONE;
    int64_t state_key = 0;
    JfrValues values = {[START] = {job->chunk->header.start_ticks}, [COUNT] = {1}};
    for (size_t i = 0; i < slice->count; i++) {
        if (i + FETCH_AHEAD < slice->count) {
            size_t coming = slice->offsets[i + FETCH_AHEAD];
            PREFETCH(job->chunk->data + coming);
            PREFETCH(job->chunk->data + LESSER(coming + VARINT_MAP_BYTES, job->chunk->size));
        }
        Cursor in = jfr_event_payload(job->chunk, slice->offsets[i]);
        const uint8_t *record_end = in.end;
        /* Varints read fastest with bytes to spare, so the record's end is checked afterwards. */
        if (plan->fields_to_read <= plan->leading_varints)
            in.end = job->chunk->data + job->chunk->size;
        jfr_plan_read(plan, &in, values);
        if (in.failed || in.at > record_end) {
            slice->malformed++;
            continue;
        }
        if (plan->bound[STATE] && (state == STATE_NONE || values[STATE].integer != state_key)) {
            state_key = values[STATE].integer;
            state = resolver_state(job->resolver, worker, plan->bound[STATE], (uint64_t)state_key);
        }
        if (!accepts(job, worker, binding, values, state))
            continue;
        if (job->is_survey) {
            slice->present |= TARGET_BIT(rule->target);
            break;
        }
        size_t row = rows.count++;
        scratch->offsets[row] = slice->offsets[i];
        rows.column[COLUMN_START][row] =
            jfr_ticks_since_start(&job->chunk->header, values[START].integer);
        rows.column[COLUMN_SPAN][row] = GREATER(values[SPAN].integer, 0);
        rows.column[COLUMN_THREAD][row] = values[THREAD].integer;
        if (plan->bound[STATE])
            rows.column[COLUMN_STATE][row] = state;
        rows.column[COLUMN_COUNT][row] = CLAMP(values[COUNT].integer, 1, COUNT_LIMIT);
        if (binding->values.count)
            event_values_add(&binding->values, values, plan->bound[SCALE] ? values[SCALE].real : 1,
                             &rows, row);
        rows.column[COLUMN_STACK][row] = values[STACK].integer;
        if (has_leaves(binding)) {
            Leaf *leaf = &scratch->leaves[row];
            leaf->missing_key = 0;
            leaf->frame =
                rule->when == WHEN_TRACED_LOCK
                    ? park_of(job->resolver, worker, (uint64_t)values[STACK].integer)->lock
                    : resolver_leaf(job->resolver, worker, plan->bound[LEAF], values[LEAF],
                                    &leaf->missing_key);
        }
    }
    scratch->rows.count = rows.count;
    resolver_threads(job->resolver, worker, rows.column[COLUMN_THREAD], rows.count);
    event_values_resolve_threads(&rows, job->resolver, worker);
}

/* Returns whether any row has a real stack. */
static bool resolve_stacks(Job *job, unsigned worker, const Binding *binding)
{
    EventScratch *scratch = &job->scratch[worker];
    int64_t *column = scratch->rows.column[COLUMN_STACK];
    StackTable *table = job->import->dataset->stack_table;
    const StackId no_stack = job->import->no_stack;
    resolver_stacks(job->resolver, worker, column, scratch->rows.count, scratch->stacks);
    bool any_stack = false;
    for (size_t i = 0; i < scratch->rows.count; i++) {
        size_t coming = i + FETCH_AHEAD;
        if (has_leaves(binding) && coming < scratch->rows.count)
            stack_table_announce_leaf(table, scratch->stacks[coming],
                                      scratch->leaves[coming].frame);
        Leaf leaf = has_leaves(binding) ? scratch->leaves[i] : (Leaf){0, NO_ID};
        StackId stack = scratch->stacks[i] == NO_ID && !column[i] ? no_stack : scratch->stacks[i];
        any_stack |= stack != NO_ID && stack != no_stack;
        if (stack == NO_ID || leaf.missing_key)
            column[i] = -1 - (int64_t)resolver_gap(
                                 job->resolver,
                                 (Gap){(uint64_t)column[i], leaf.missing_key, stack, leaf.frame});
        else
            column[i] = stack_table_extend(table, NO_ID, stack, leaf.frame);
    }
    return any_stack;
}

static void decode_slice(void *context, size_t index, unsigned worker)
{
    Job *job = context;
    Slice *slice = &job->slices.items[index];
    const Binding *binding = slice->binding;
    Rows *rows = &job->scratch[worker].rows;
    bool is_dump = binding->rule->dump && !job->is_survey;
    if (is_dump)
        slice->malformed = dump_rows_read(job->resolver, worker, binding->rule, slice->offsets,
                                          slice->count, rows);
    else
        read_rows(job, worker, slice);
    if (!rows->count)
        return;
    slice->piece = (Piece){.rule = binding->rule,
                           .type = binding->type_name,
                           .has_span = binding->plan.bound[SPAN] != NULL,
                           .has_stacks = is_dump || resolve_stacks(job, worker, binding)};
    if (binding->labels) {
        slice->piece.fields = event_labels_fields(binding->labels);
        event_labels_read(binding->labels, worker, job->scratch[worker].offsets, rows);
    }
    slice->piece.segment = segment_pack(rows);
}

/* In the order of the file, which is roughly that of time. */
static int compare_slices(const void *left, const void *right)
{
    const Slice *a = left, *b = right;
    return *a->offsets != *b->offsets ? ORDER(*a->offsets, *b->offsets)
                                      : ORDER(a->binding, b->binding);
}

static void cut_slices(Job *job)
{
    job->slices.count = 0;
    for (size_t i = 0; i < job->bindings.count; i++) {
        const Binding *binding = &job->bindings.items[i];
        const JfrEvents *events = jfr_chunk_events(job->chunk, binding->plan.type);
        for (size_t first = 0; first < events->count; first += SLICE_EVENTS)
            VEC_PUSH(&job->slices, (Slice){binding, events->items + first,
                                           LESSER(events->count - first, SLICE_EVENTS)});
    }
    VEC_SORT(&job->slices, compare_slices);
}

static size_t decode_pass(Job *job, TargetSet targets)
{
    const JfrChunk *chunk = job->chunk;
    job->bindings.count = 0;
    for (size_t i = 0; i < chunk->metadata.type_count; i++) {
        const JfrType *type = &chunk->metadata.types[i];
        if (jfr_chunk_events(chunk, type)->count &&
            jfr_type_by_id(&chunk->metadata, type->id) == type)
            bind_type(job, type, targets);
    }

    cut_slices(job);
    workers_run(job->import->workers, job->slices.count, decode_slice, job);
    size_t malformed = 0;
    for (size_t i = 0; i < job->slices.count; i++) {
        const Slice *slice = &job->slices.items[i];
        if (slice->piece.segment)
            VEC_PUSH(&job->decoded->pieces, slice->piece);
        job->decoded->unread_targets |= slice->present;
        malformed += slice->malformed;
    }
    for (size_t i = 0; i < job->bindings.count; i++)
        event_labels_free(job->bindings.items[i].labels);
    return malformed;
}

/* Supplements come last, which tells the threads that only they name. */
static size_t decode_targets(Job *job, TargetSet targets)
{
    TargetSet supplements = 0;
    for (unsigned kind = 0; kind < TABLE_KIND_COUNT; kind++)
        supplements |= kind_is_supplement(kind) ? targets & TARGET_BIT(kind) : 0;
    job->reads_supplements = false;
    size_t malformed = decode_pass(job, targets & ~supplements);
    if (!supplements)
        return malformed;
    size_t first_thread = job->decoded->threads.count;
    job->reads_supplements = true;
    malformed += decode_pass(job, supplements);
    for (size_t i = first_thread; i < job->decoded->threads.count; i++)
        job->decoded->threads.items[i].is_supplement = true;
    return malformed;
}

static bool has_profile_rows(const DecodedChunk *decoded, const FieldOptions *fields)
{
    FOR_EACH_PIECE (piece, decoded)
        if (makes_profile(piece->rule) && piece_has_needed_dimensions(piece, fields))
            return true;
    return false;
}

/* Offers a name in full, and without its package. */
static void offer_type(Nearest *nearest, Text *whole, Text name)
{
    size_t start = name.size;
    if (!start)
        return;
    while (start && name.data[start - 1] != '.')
        start--;
    nearest_offer(nearest, name);
    nearest_offer(nearest, text_slice(name, start, name.size));
    if (nearest->name.data + nearest->name.size == name.data + name.size)
        *whole = name;
}

/* So that a message can say what a mistyped --event may have meant. */
static void find_near_events(const Job *job, const StringList *wanted)
{
    const JfrMetadata *metadata = &job->chunk->metadata;
    Arena *storage = &job->decoded->storage;
    job->decoded->near_events = arena_zeroed(storage, wanted->count, sizeof(Text));
    for (size_t e = 0; e < wanted->count; e++) {
        Nearest nearest = {text_of(wanted->items[e]), {"", 0}};
        Text whole = {"", 0};
        size_t count = jfr_type_named(metadata, wanted->items[e]) ? 0 : metadata->type_count;
        for (size_t i = 0; i < count; i++)
            if (jfr_chunk_events(job->chunk, &metadata->types[i])->count)
                offer_type(&nearest, &whole, metadata->types[i].name);
        job->decoded->near_events[e] = arena_copy(storage, whole);
    }
}

size_t events_decode(Import *import, const JfrChunk *chunk, DecodedChunk *decoded,
                     Resolver *resolver, EventScratch *scratch)
{
    const ImportOptions *options = import->options;
    const TargetSet all = TARGET_BIT(PROFILE_KIND_COUNT) - 1;
    Job job = {.import = import,
               .chunk = chunk,
               .decoded = decoded,
               .resolver = resolver,
               .scratch = scratch};
    bool has_endpoints = jfr_type_named(&chunk->metadata, "datadog.Endpoint");
    size_t malformed = 0;
    if (options->profiles || options->events.count) {
        malformed =
            decode_targets(&job, with_companions(options->profiles, options, has_endpoints));
        find_near_events(&job, &options->events);
        /* So that a message can say what the input holds instead. */
        job.is_survey = true;
        if (!has_profile_rows(decoded, &(FieldOptions){0}))
            decode_targets(&job,
                           (all & ~TARGET_BIT(PROFILE_EVENT)) | TARGET_BIT(TARGET_CPU_OR_WALL));
    } else if (options->every_profile) {
        malformed = decode_targets(&job, with_companions(all, options, has_endpoints));
    } else {
        /* Only the first profile is wanted, and it cannot come after this chunk's first. */
        TargetSet tried = 0;
        for (unsigned kind = 0;
             kind < PROFILE_KIND_COUNT && !has_profile_rows(decoded, &options->fields); kind++) {
            if (kind_is_derived(kind))
                continue;
            TargetSet targets = with_companions(TARGET_BIT(kind), options, has_endpoints) & ~tried;
            malformed += decode_targets(&job, targets);
            tried |= targets;
        }
    }
    free(job.bindings.items);
    free(job.slices.items);
    return malformed;
}
