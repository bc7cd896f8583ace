#include "import/resolver.h"

#include "base/sort.h"
#include "import/frame_cache.h"

#include <pthread.h>

/* Producers stop at 2048 frames unless told otherwise. Deeper stacks lose their root end. */
enum {
    DEPTH_LIMIT = 1 << 16,
    PEEK_BYTES = 16,
    FETCH_AHEAD = 4,
    BATCH_STACKS = 8,
    USUAL_FRAME_VARINTS = 4
};

enum { STACK_TRUNCATED, STACK_FRAMES };
enum { FRAME_METHOD, FRAME_LINE, FRAME_BCI, FRAME_TYPE };
enum { METHOD_CLASS, METHOD_NAME, METHOD_DESCRIPTOR };
enum { CLASS_NAME };
enum { OBJECT_CLASS };
enum { THREAD_OS_NAME, THREAD_OS_ID, THREAD_JAVA_NAME, THREAD_VIRTUAL };

/* How to read the constants of one type. */
typedef struct {
    JfrPlan plan;
    const JfrPool *pool;
} PoolReader;

typedef struct {
    FrameCache frames;
    KeyMap threads, states, kinds, lock_classes, stacks_with_leaves;
    Buffer stack, text;
    VEC(JfrConstant *) found;
    VEC(SortItem) unresolved;   /* the key is an index in the stack pool */
    VEC(Fingerprint) memo_keys; /* of the unresolved */
    bool *is_listed;            /* by index in the stack pool */
} WorkerCache;

struct Resolver {
    Import *import;
    const JfrChunk *chunk;
    DecodedChunk *decoded;
    PoolReader stacks, methods, classes, objects, threads;
    JfrPlan frame;
    unsigned varints_per_frame; /* 0 when frames are not all varints, and cannot be cached */
    WorkerCache **caches;
    atomic_bool has_all_methods, lacks_a_method;
    _Atomic uint64_t dialect; /* for the stack memo; 0 when it does not apply */
    pthread_mutex_t lock;     /* for the decoded chunk's threads and gaps, and their indexes */
    KeyMap thread_index;
    Interner *gap_index;
};

static JfrPlan *start_reader(const JfrChunk *chunk, PoolReader *reader, const char *type_name)
{
    jfr_plan_init(&reader->plan, jfr_type_named(&chunk->metadata, type_name));
    reader->pool = jfr_chunk_pool(chunk, reader->plan.type);
    return &reader->plan;
}

static void bind_frames(Resolver *resolver)
{
    const JfrType *stack_type = resolver->stacks.plan.type;
    const JfrField *frames = resolver->stacks.plan.bound[STACK_FRAMES];
    JfrPlan *plan = &resolver->frame;
    bool is_readable =
        frames && frames->type->field_count && frames->type->field_count <= JFR_PLAN_FIELDS;
    jfr_plan_init(plan, is_readable ? frames->type : NULL);
    if (!is_readable)
        return;
    jfr_plan_bind(plan, FRAME_METHOD, "method", JFR_KEY);
    jfr_plan_bind(plan, FRAME_TYPE, "type", JFR_KEY);
    if (resolver->import->options->keep_lines)
        jfr_plan_bind(plan, FRAME_LINE, "lineNumber", JFR_INTEGER);
    if (resolver->import->options->keep_bci)
        jfr_plan_bind(plan, FRAME_BCI, "bytecodeIndex", JFR_INTEGER);
    plan->fields_to_read = frames->type->field_count;
    if (frames->type->only_varints && frames->type->field_count <= PEEK_BYTES)
        resolver->varints_per_frame = (unsigned)frames->type->field_count;
    /* Stop where the frames start, rather than skip them only to come back. */
    resolver->stacks.plan.fields_to_read = (size_t)(frames - stack_type->fields);
}

Resolver *resolver_new(Import *import, const JfrChunk *chunk, DecodedChunk *decoded)
{
    Resolver *resolver = NEW(Resolver);
    *resolver = (Resolver){
        .import = import, .chunk = chunk, .decoded = decoded, .gap_index = interner_new()};
    resolver->caches = NEW_ARRAY(WorkerCache *, workers_count(import->workers));
    pthread_mutex_init(&resolver->lock, NULL);

    JfrPlan *plan = start_reader(chunk, &resolver->stacks, "jdk.types.StackTrace");
    jfr_plan_bind(plan, STACK_TRUNCATED, "truncated", JFR_INTEGER);
    jfr_plan_bind(plan, STACK_FRAMES, "frames", JFR_STRUCT_ARRAY);
    bind_frames(resolver);
    plan = start_reader(chunk, &resolver->methods, "jdk.types.Method");
    jfr_plan_bind(plan, METHOD_CLASS, "type", JFR_KEY);
    jfr_plan_bind(plan, METHOD_NAME, "name", JFR_TEXT);
    jfr_plan_bind(plan, METHOD_DESCRIPTOR, "descriptor", JFR_TEXT);
    plan = start_reader(chunk, &resolver->classes, "java.lang.Class");
    jfr_plan_bind(plan, CLASS_NAME, "name", JFR_TEXT);
    plan = start_reader(chunk, &resolver->objects, "jdk.types.OldObject");
    jfr_plan_bind(plan, OBJECT_CLASS, "type", JFR_KEY);
    plan = start_reader(chunk, &resolver->threads, "java.lang.Thread");
    jfr_plan_bind(plan, THREAD_OS_NAME, "osName", JFR_TEXT);
    jfr_plan_bind(plan, THREAD_OS_ID, "osThreadId", JFR_INTEGER);
    jfr_plan_bind(plan, THREAD_JAVA_NAME, "javaName", JFR_TEXT);
    jfr_plan_bind(plan, THREAD_VIRTUAL, "virtual", JFR_INTEGER);
    return resolver;
}

void resolver_drop_caches(Resolver *resolver)
{
    for (unsigned i = 0; i < workers_count(resolver->import->workers); i++) {
        WorkerCache *cache = resolver->caches[i];
        if (!cache)
            continue;
        frame_cache_release(&cache->frames);
        void *const blocks[] = {
            cache->is_listed,       (void *)cache->found.items, cache->unresolved.items,
            cache->memo_keys.items, cache->threads.slots,       cache->states.slots,
            cache->kinds.slots,     cache->lock_classes.slots,  cache->stacks_with_leaves.slots,
            cache->stack.data,      cache->text.data,           cache};
        for (size_t b = 0; b < LENGTH(blocks); b++)
            free(blocks[b]);
        resolver->caches[i] = NULL;
    }
}

void resolver_free(Resolver *resolver)
{
    if (!resolver)
        return;
    resolver_drop_caches(resolver);
    pthread_mutex_destroy(&resolver->lock);
    free((void *)resolver->caches);
    free(resolver->thread_index.slots);
    interner_free(resolver->gap_index);
    free(resolver);
}

static WorkerCache *cache_of(Resolver *resolver, unsigned worker)
{
    if (!resolver->caches[worker]) {
        resolver->caches[worker] = NEW(WorkerCache);
        resolver->caches[worker]->frames =
            frame_cache_make(2 * resolver->methods.pool->constants.count);
        resolver->caches[worker]->is_listed =
            NEW_ARRAY(bool, resolver->stacks.pool->constants.count);
    }
    return resolver->caches[worker];
}

/* Two workers may resolve one constant at once; they come to the same id. */
static uint32_t recall(const JfrConstant *constant)
{
    return atomic_load_explicit(&constant->memo, memory_order_relaxed);
}

static uint32_t remember(JfrConstant *constant, uint32_t id)
{
    atomic_store_explicit(&constant->memo, id, memory_order_relaxed);
    return id;
}

static Cursor read_constant(const Resolver *resolver, const PoolReader *reader,
                            const JfrConstant *constant, JfrValues values)
{
    memset(values, 0, sizeof(JfrValues));
    Cursor in = jfr_constant_value(resolver->chunk, constant);
    jfr_plan_read(&reader->plan, &in, values);
    return in;
}

static bool append_text(const Resolver *resolver, const PoolReader *reader, const JfrValues values,
                        unsigned slot, Buffer *out)
{
    return jfr_chunk_text(resolver->chunk, reader->plan.bound[slot], values[slot], out);
}

static bool append_class_name(const Resolver *resolver, uint64_t key, Buffer *out)
{
    const JfrConstant *constant = jfr_pool_find(resolver->classes.pool, key);
    if (!constant)
        return false;
    JfrValues values;
    read_constant(resolver, &resolver->classes, constant, values);
    return append_text(resolver, &resolver->classes, values, CLASS_NAME, out);
}

static FunctionId resolve_method(Resolver *resolver, WorkerCache *cache, uint64_t key)
{
    Symbols *symbols = resolver->import->symbols;
    JfrConstant *constant = jfr_pool_find(resolver->methods.pool, key);
    if (!constant) {
        resolver->lacks_a_method = true;
        return symbols_add_function(symbols, (Function){ROLE_NATIVE, .name = text_of("unknown")});
    }
    if (recall(constant) != NO_ID)
        return recall(constant);
    JfrValues values;
    read_constant(resolver, &resolver->methods, constant, values);
    Buffer *text = &cache->text;
    text->size = 0;
    append_text(resolver, &resolver->methods, values, METHOD_DESCRIPTOR, text);
    /* No Java method can have this descriptor, whatever the frame's type says. */
    Role role = text_ends_with(buffer_as_text(text), ")L;") ? ROLE_NATIVE : ROLE_JAVA;
    text->size = 0;
    append_class_name(resolver, (uint64_t)values[METHOD_CLASS].integer, text);
    size_t name_at = text->size;
    append_text(resolver, &resolver->methods, values, METHOD_NAME, text);
    Text both = buffer_as_text(text);
    Function function = {role, text_slice(both, 0, name_at), text_slice(both, name_at, both.size)};
    return remember(constant, symbols_add_function(symbols, function));
}

static Text text_of_key(const Resolver *resolver, WorkerCache *cache, const JfrField *field,
                        uint64_t key)
{
    cache->text.size = 0;
    jfr_chunk_text(resolver->chunk, field, (JfrValue){.integer = (int64_t)key}, &cache->text);
    return buffer_as_text(&cache->text);
}

static uint32_t resolve_kind(Resolver *resolver, WorkerCache *cache, uint64_t key)
{
    static const char *const descriptions[FRAME_KIND_COUNT] = {
        "", "Interpreted", "C1 compiled", "JIT compiled", "Inlined", "Kernel", "Native", "C++"};
    uint32_t kind = key_map_get(&cache->kinds, key);
    if (kind != NO_ID)
        return kind;
    Text description = text_of_key(resolver, cache, resolver->frame.bound[FRAME_TYPE], key);
    kind = FRAME_KIND_COUNT - 1;
    while (kind > KIND_OTHER && !text_is(description, descriptions[kind]))
        kind--;
    key_map_put(&cache->kinds, key, kind);
    return kind;
}

static FrameId decode_frame(Resolver *resolver, WorkerCache *cache, Cursor *in)
{
    JfrValues values = {{0}};
    jfr_plan_read(&resolver->frame, in, values);
    Frame frame = {resolve_method(resolver, cache, (uint64_t)values[FRAME_METHOD].integer),
                   (uint32_t)CLAMP(values[FRAME_LINE].integer, 0, INT32_MAX),
                   (uint32_t)CLAMP(values[FRAME_BCI].integer, 0, INT32_MAX),
                   resolve_kind(resolver, cache, (uint64_t)values[FRAME_TYPE].integer)};
    return symbols_add_frame(resolver->import->symbols, frame);
}

/* Fills `frames` from `depth` down for as long as the cache knows them; returns what is left. */
static inline size_t recall_frames(const FrameCache *cache, unsigned varints, Cursor *in,
                                   FrameId *frames, size_t depth)
{
    const FrameCache known = *cache;
    Cursor at = *in;
    while (depth && cursor_left(&at) >= PEEK_BYTES) {
        VarintRun bytes = cursor_peek_varints(&at, varints);
        FrameId frame = frame_cache_find(&known, bytes);
        if (frame == NO_ID)
            break;
        frames[--depth] = frame;
        at.at += bytes.size;
    }
    in->at = at.at;
    return depth;
}

/* The recording has the leaf first, so `frames` fills from its end. */
static void decode_frames(Resolver *resolver, WorkerCache *cache, Cursor in, FrameId *frames,
                          size_t depth)
{
    const unsigned varints = resolver->varints_per_frame;
    for (;;) {
        /* With the usual count as a constant, the compiler unrolls the hottest loop there is. */
        if (varints == USUAL_FRAME_VARINTS)
            depth = recall_frames(&cache->frames, USUAL_FRAME_VARINTS, &in, frames, depth);
        else if (varints)
            depth = recall_frames(&cache->frames, varints, &in, frames, depth);
        if (!depth)
            return;
        Cursor before = in;
        frames[--depth] = decode_frame(resolver, cache, &in);
        if (!varints || cursor_left(&before) < PEEK_BYTES)
            continue;
        VarintRun bytes = cursor_peek_varints(&before, varints);
        if (in.at - before.at == bytes.size)
            frame_cache_put(&cache->frames, bytes, frames[depth]);
    }
}

/* Appends the stack's frames to the worker's buffer, and returns how many they are. */
static size_t decode_stack(Resolver *resolver, WorkerCache *cache, const JfrConstant *stack)
{
    JfrValues values;
    Cursor in = read_constant(resolver, &resolver->stacks, stack, values);
    size_t recorded = cursor_count(&in), depth = LESSER(recorded, DEPTH_LIMIT);
    FrameId *frames = (FrameId *)(void *)buffer_room(&cache->stack, (depth + 1) * sizeof(FrameId));
    bool has_marker = !depth || depth < recorded || values[STACK_TRUNCATED].integer;
    frames[0] = depth ? resolver->import->truncated : resolver->import->no_frames;
    decode_frames(resolver, cache, in, frames + has_marker, depth);
    cache->stack.size += (depth + has_marker) * sizeof(FrameId);
    return depth + has_marker;
}

static void fetch_stack(const Resolver *resolver, int64_t index)
{
    Text bytes = jfr_pool_bytes(resolver->chunk, resolver->stacks.pool, (size_t)index);
    for (size_t at = 0; at < bytes.size && at < 768; at += 64)
        PREFETCH(bytes.data + at);
}

/* A few at a time, so that the wait for one stack's memory overlaps with decoding the next. */
static void resolve_batch(Resolver *resolver, WorkerCache *cache, size_t first)
{
    StackTable *table = resolver->import->dataset->stack_table;
    JfrConstant *pool = resolver->stacks.pool->constants.items;
    const SortItem *stacks = cache->unresolved.items + first;
    size_t left = cache->unresolved.count - first, count = LESSER(left, BATCH_STACKS),
           depths[BATCH_STACKS];
    Fingerprint prints[BATCH_STACKS];
    cache->stack.size = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < left)
            fetch_stack(resolver, stacks[i + FETCH_AHEAD].key);
        size_t start = cache->stack.size;
        depths[i] = decode_stack(resolver, cache, &pool[stacks[i].key]);
        prints[i] =
            stack_table_announce(table, (FrameId *)(void *)(cache->stack.data + start), depths[i]);
    }
    const FrameId *frames = (FrameId *)(void *)cache->stack.data;
    for (size_t i = 0; i < count; frames += depths[i++])
        remember(&pool[stacks[i].key],
                 stack_table_add_announced(table, frames, depths[i], prints[i]));
}

/* Only async-profiler keeps its keys from chunk to chunk, and defines every one that it uses. */
static void enter_memo(Resolver *resolver, WorkerCache *cache, const KeyMeanings *functions)
{
    const JfrField *kind_field = resolver->frame.bound[FRAME_TYPE];
    if (resolver->decoded->producer != PRODUCER_ASPROF ||
        !extent_is_whole(&resolver->decoded->extent) || resolver->chunk->has_broken_constants ||
        resolver->chunk->unread_bytes || !resolver->varints_per_frame || !kind_field)
        return;
    const JfrPool *pool = jfr_chunk_pool(resolver->chunk, kind_field->type);
    KeyMeanings kinds = {0};
    for (size_t i = 0; i < pool->constants.count; i++)
        VEC_PUSH(&kinds, (KeyMeaning){pool->constants.items[i].key,
                                      resolve_kind(resolver, cache, pool->constants.items[i].key)});
    uint64_t dialect = stack_memo_enter(resolver->import->stack_memo, functions, &kinds);
    /* Bytes mean the same only under the same order of fields, too. */
    if (dialect)
        resolver->dialect =
            dialect +
            (fingerprint_of(resolver->frame.slot_of_field, resolver->varints_per_frame).high << 32);
    free(kinds.items);
}

/* In the pool's order this is several times faster than on demand, so a busy chunk gains. */
static void resolve_all_methods(Resolver *resolver, WorkerCache *cache)
{
    if (atomic_exchange(&resolver->has_all_methods, true))
        return;
    const JfrPool *methods = resolver->methods.pool;
    KeyMeanings functions = {0};
    for (size_t i = 0; i < methods->constants.count; i++) {
        uint64_t key = methods->constants.items[i].key;
        VEC_PUSH(&functions, (KeyMeaning){key, resolve_method(resolver, cache, key)});
    }
    enter_memo(resolver, cache, &functions);
    free(functions.items);
}

/* Takes those that the memo knows off the unresolved stacks, and keeps the keys of the others. */
static void recall_stacks(Resolver *resolver, WorkerCache *cache, uint64_t dialect)
{
    const StackMemo *memo = resolver->import->stack_memo;
    const JfrPool *pool = resolver->stacks.pool;
    SortItem *stacks = cache->unresolved.items;
    size_t count = cache->unresolved.count, kept = 0;
    cache->memo_keys.count = 0;
    for (size_t i = 0; i < count + FETCH_AHEAD; i++) {
        if (i + FETCH_AHEAD < count)
            fetch_stack(resolver, stacks[i + FETCH_AHEAD].key);
        if (i < count)
            VEC_PUSH(&cache->memo_keys,
                     stack_memo_key(memo, dialect,
                                    jfr_pool_bytes(resolver->chunk, pool, (size_t)stacks[i].key)));
        if (i < FETCH_AHEAD)
            continue;
        size_t at = i - FETCH_AHEAD;
        StackId known = stack_memo_find(memo, cache->memo_keys.items[at]);
        if (known != NO_ID) {
            remember(&pool->constants.items[stacks[at].key], known);
            continue;
        }
        stacks[kept] = stacks[at];
        cache->memo_keys.items[kept++] = cache->memo_keys.items[at];
    }
    cache->unresolved.count = kept;
}

static void resolve_listed(Resolver *resolver, WorkerCache *cache)
{
    /* In the order of the file, the processor finds the pages sooner. */
    sort_by_key(cache->unresolved.items, NULL, cache->unresolved.count);
    if (8 * cache->unresolved.count > resolver->methods.pool->constants.count)
        resolve_all_methods(resolver, cache);
    uint64_t dialect = resolver->dialect;
    if (dialect)
        recall_stacks(resolver, cache, dialect);
    size_t count = cache->unresolved.count;
    for (size_t first = 0; first < count; first += BATCH_STACKS)
        resolve_batch(resolver, cache, first);
    if (!dialect || resolver->lacks_a_method)
        return;
    StackId *ids = NEW_ARRAY(StackId, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = recall(&resolver->stacks.pool->constants.items[cache->unresolved.items[i].key]);
    stack_memo_put(resolver->import->stack_memo, cache->memo_keys.items, ids, count);
    free(ids);
}

void resolver_stacks(Resolver *resolver, unsigned worker, const int64_t *keys, size_t count,
                     StackId *ids)
{
    WorkerCache *cache = cache_of(resolver, worker);
    while (cache->found.count < count)
        VEC_PUSH(&cache->found, NULL);
    JfrConstant **found = cache->found.items;
    jfr_pool_find_all(resolver->frame.type ? resolver->stacks.pool
                                           : jfr_chunk_pool(resolver->chunk, NULL),
                      keys, count, found);

    const JfrConstant *first_stack = resolver->stacks.pool->constants.items;
    cache->unresolved.count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = found[i] ? (size_t)(found[i] - first_stack) : 0;
        if (!found[i] || recall(found[i]) != NO_ID || cache->is_listed[index])
            continue;
        cache->is_listed[index] = true;
        VEC_PUSH(&cache->unresolved, (SortItem){(int64_t)index, 0});
    }
    resolve_listed(resolver, cache);
    for (size_t i = 0; i < count; i++)
        ids[i] = found[i] ? recall(found[i]) : NO_ID;
}

StackId resolver_stack_with_leaf(Resolver *resolver, unsigned worker, StackId stack, FrameId leaf)
{
    KeyMap *known = &cache_of(resolver, worker)->stacks_with_leaves;
    uint64_t pair = (uint64_t)stack << 32 | leaf;
    StackId id = key_map_get(known, pair);
    if (id == NO_ID) {
        id = stack_table_extend(resolver->import->dataset->stack_table, NO_ID, stack, leaf);
        key_map_put(known, pair, id);
    }
    return id;
}

static FrameId add_leaf(Resolver *resolver, const Buffer *class_name)
{
    return symbols_add_plain_frame(resolver->import->symbols,
                                   function_of_class(buffer_as_text(class_name)));
}

FrameId resolver_class(Resolver *resolver, unsigned worker, uint64_t key)
{
    JfrConstant *constant = jfr_pool_find(resolver->classes.pool, key);
    if (!constant || recall(constant) != NO_ID)
        return constant ? recall(constant) : NO_ID;
    Buffer *name = &cache_of(resolver, worker)->text;
    name->size = 0;
    append_class_name(resolver, key, name);
    return name->size ? remember(constant, add_leaf(resolver, name)) : NO_ID;
}

FrameId resolver_leaf(Resolver *resolver, unsigned worker, const JfrField *field, JfrValue value,
                      uint64_t *missing_key)
{
    if (field->type->wire == JFR_WIRE_STRING) {
        Buffer *name = &cache_of(resolver, worker)->text;
        name->size = 0;
        return jfr_chunk_text(resolver->chunk, field, value, name) ? add_leaf(resolver, name)
                                                                   : NO_ID;
    }
    uint64_t key = (uint64_t)value.integer;
    if (field->type == resolver->objects.plan.type) {
        const JfrConstant *object = jfr_pool_find(resolver->objects.pool, key);
        if (!object)
            return NO_ID;
        JfrValues values;
        read_constant(resolver, &resolver->objects, object, values);
        key = (uint64_t)values[OBJECT_CLASS].integer;
    }
    FrameId leaf = resolver_class(resolver, worker, key);
    if (leaf == NO_ID)
        *missing_key = key;
    return leaf;
}

bool resolver_is_lock_class(Resolver *resolver, unsigned worker, uint64_t key)
{
    WorkerCache *cache = cache_of(resolver, worker);
    uint32_t is_lock = key_map_get(&cache->lock_classes, key);
    if (is_lock == NO_ID) {
        cache->text.size = 0;
        /* async-profiler records no other parks, which helps when its constants are lost. */
        is_lock = append_class_name(resolver, key, &cache->text)
                      ? is_lock_class(buffer_as_text(&cache->text))
                      : resolver->decoded->producer == PRODUCER_ASPROF;
        key_map_put(&cache->lock_classes, key, is_lock);
    }
    return is_lock;
}

ThreadState resolver_state(Resolver *resolver, unsigned worker, const JfrField *field, uint64_t key)
{
    WorkerCache *cache = cache_of(resolver, worker);
    uint32_t state = key_map_get(&cache->states, key);
    if (state == NO_ID) {
        state = thread_state_starting(text_of_key(resolver, cache, field, key));
        /* async-profiler's keys are fixed, and an unfinished chunk has no pool for them. */
        if (state == STATE_NONE && resolver->decoded->producer == PRODUCER_ASPROF && key <= 2)
            state = STATE_DEFAULT + (uint32_t)key;
        key_map_put(&cache->states, key, state);
    }
    return (ThreadState)state;
}

void resolver_describe_thread(const Resolver *resolver, ChunkThread *thread, Arena *storage)
{
    const JfrConstant *constant = jfr_pool_find(resolver->threads.pool, thread->key);
    if (!constant)
        return;
    JfrValues values;
    read_constant(resolver, &resolver->threads, constant, values);
    Buffer name = {0};
    if (!append_text(resolver, &resolver->threads, values, THREAD_JAVA_NAME, &name))
        append_text(resolver, &resolver->threads, values, THREAD_OS_NAME, &name);
    Text text = buffer_as_text(&name);
    bool is_placeholder = text_starts_with(text, "[tid=") && text_ends_with(text, "]");
    thread->name = arena_copy(storage, is_placeholder ? text_of("") : text);
    thread->os_id = values[THREAD_OS_ID].integer;
    thread->is_virtual = values[THREAD_VIRTUAL].integer != 0;
    thread->is_known = true;
    free(name.data);
}

uint32_t resolver_thread(Resolver *resolver, unsigned worker, uint64_t key)
{
    KeyMap *known = &cache_of(resolver, worker)->threads;
    uint32_t index = key_map_get(known, key);
    if (index != NO_ID)
        return index;
    DecodedChunk *decoded = resolver->decoded;
    pthread_mutex_lock(&resolver->lock);
    index = key_map_get(&resolver->thread_index, key);
    if (index == NO_ID) {
        ChunkThread thread = {.key = key};
        resolver_describe_thread(resolver, &thread, &decoded->storage);
        index = (uint32_t)decoded->threads.count;
        VEC_PUSH(&decoded->threads, thread);
        key_map_put(&resolver->thread_index, key, index);
    }
    pthread_mutex_unlock(&resolver->lock);
    key_map_put(known, key, index);
    return index;
}

uint32_t resolver_gap(Resolver *resolver, Gap gap)
{
    pthread_mutex_lock(&resolver->lock);
    uint32_t index = interner_add(resolver->gap_index, &gap, sizeof gap);
    if (index == resolver->decoded->gaps.count)
        VEC_PUSH(&resolver->decoded->gaps, gap);
    pthread_mutex_unlock(&resolver->lock);
    return index;
}

static void list_resolved(const JfrPool *pool, KnownKeys *known)
{
    for (size_t i = 0; i < pool->constants.count; i++) {
        const JfrConstant *constant = &pool->constants.items[i];
        if (recall(constant) != NO_ID)
            VEC_PUSH(known, (KnownKey){constant->key, recall(constant)});
    }
}

void resolver_list_known_keys(const Resolver *resolver)
{
    list_resolved(resolver->stacks.pool, &resolver->decoded->known_stacks);
    list_resolved(resolver->classes.pool, &resolver->decoded->known_classes);
}
