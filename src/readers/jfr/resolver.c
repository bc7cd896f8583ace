#include "readers/jfr/resolver_state.h"

#include "model/names.h"
#include "readers/jfr/resolver.h"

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
    if (frames->type->only_varints && frames->type->field_count <= CACHED_FRAME_BYTES)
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
    resolver->symbol_type = jfr_type_named(&chunk->metadata, "jdk.types.Symbol");
    plan = start_reader(chunk, &resolver->classes, "java.lang.Class");
    jfr_plan_bind(plan, CLASS_NAME, "name", JFR_TEXT);
    plan = start_reader(chunk, &resolver->objects, "jdk.types.OldObject");
    jfr_plan_bind(plan, OBJECT_CLASS, "type", JFR_KEY);
    plan = start_reader(chunk, &resolver->threads, "java.lang.Thread");
    jfr_plan_bind(plan, THREAD_OS_NAME, "osName", JFR_TEXT);
    jfr_plan_bind(plan, THREAD_OS_ID, "osThreadId", JFR_INTEGER);
    jfr_plan_bind(plan, THREAD_JAVA_NAME, "javaName", JFR_TEXT);
    jfr_plan_bind(plan, THREAD_JAVA_ID, "javaThreadId", JFR_INTEGER);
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
        void *const blocks[] = {cache->is_listed,           (void *)cache->found.items,
                                cache->unresolved.items,    cache->threads.slots,
                                cache->states.slots,        cache->kinds.slots,
                                cache->lock_classes.slots,  cache->parking_methods.slots,
                                cache->park_of_stack.slots, cache->parks.items,
                                cache->stack.data,          cache->text.data,
                                cache->function_key.data,   cache};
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
    if (field->type == resolver->methods.plan.type) {
        if (!jfr_pool_find(resolver->methods.pool, key))
            return NO_ID;
        FunctionId method = resolve_method(resolver, cache_of(resolver, worker), key);
        return symbols_add_frame(resolver->import->symbols, (Frame){.function = method});
    }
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

static Text thread_name(const Resolver *resolver, const JfrValues values, Buffer *scratch)
{
    if (!append_text(resolver, &resolver->threads, values, THREAD_JAVA_NAME, scratch))
        append_text(resolver, &resolver->threads, values, THREAD_OS_NAME, scratch);
    Text name = buffer_as_text(scratch);
    bool is_placeholder = text_starts_with(name, "[tid=") && text_ends_with(name, "]");
    return is_placeholder ? text_of("") : name;
}

void resolver_describe_thread(const Resolver *resolver, ChunkThread *thread, Arena *storage)
{
    const JfrConstant *constant = jfr_pool_find(resolver->threads.pool, thread->key);
    if (!constant)
        return;
    JfrValues values;
    read_constant(resolver, &resolver->threads, constant, values);
    Buffer name = {0};
    thread->name = arena_copy(storage, thread_name(resolver, values, &name));
    thread->os_id = values[THREAD_OS_ID].integer;
    thread->java_id = values[THREAD_JAVA_ID].integer;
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

uint32_t resolver_add_thread(Resolver *resolver, ChunkThread thread)
{
    DecodedChunk *decoded = resolver->decoded;
    pthread_mutex_lock(&resolver->lock);
    uint32_t index = (uint32_t)decoded->threads.count;
    thread.name = arena_copy(&decoded->storage, thread.name);
    VEC_PUSH(&decoded->threads, thread);
    pthread_mutex_unlock(&resolver->lock);
    return index;
}

void resolver_threads(Resolver *resolver, unsigned worker, int64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = key_map_get(&cache_of(resolver, worker)->threads, (uint64_t)keys[i]);
        keys[i] = index != NO_ID ? index : resolver_thread(resolver, worker, (uint64_t)keys[i]);
    }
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

void resolver_mark_threads(const Resolver *resolver)
{
    enum { MARK_LIMIT = 1024, SYSTEM_NAME_BYTES = 15 };
    DecodedChunk *decoded = resolver->decoded;
    const JfrPool *pool = resolver->threads.pool;
    Buffer name = {0};
    for (size_t i = 0; i < pool->constants.count; i++, name.size = 0) {
        JfrValues values;
        read_constant(resolver, &resolver->threads, &pool->constants.items[i], values);
        decoded->has_virtual_threads |= values[THREAD_VIRTUAL].integer != 0;
        if (values[THREAD_OS_ID].integer <= 0 || decoded->thread_marks.count == MARK_LIMIT)
            continue;
        Text text = thread_name(resolver, values, &name);
        uint32_t hash = fingerprint_of(text.data, LESSER(text.size, SYSTEM_NAME_BYTES)).low >> 1;
        /* The main thread takes this name in the end. */
        hash = text_is(text, "DestroyJavaVM") ? 0 : hash;
        if (text.size)
            VEC_PUSH(&decoded->thread_marks,
                     (ThreadMark){(uint32_t)values[THREAD_OS_ID].integer, hash});
    }
    free(name.data);
}

static void list_stacks(Resolver *resolver, unsigned worker)
{
    enum { BATCH = 1024 };
    const JfrPool *pool = resolver->stacks.pool;
    int64_t keys[BATCH];
    StackId ids[BATCH];
    for (size_t first = 0; first < pool->constants.count; first += BATCH) {
        size_t count = LESSER(pool->constants.count - first, BATCH);
        for (size_t i = 0; i < count; i++)
            keys[i] = (int64_t)pool->constants.items[first + i].key;
        resolver_stacks(resolver, worker, keys, count, ids);
        for (size_t i = 0; i < count; i++)
            VEC_PUSH(&resolver->decoded->known_stacks, (KnownKey){(uint64_t)keys[i], ids[i]});
    }
}

void resolver_list_known_keys(Resolver *resolver, unsigned worker)
{
    DecodedChunk *decoded = resolver->decoded;
    list_stacks(resolver, worker);
    for (size_t i = 0; i < resolver->classes.pool->constants.count; i++) {
        uint64_t key = resolver->classes.pool->constants.items[i].key;
        VEC_PUSH(&decoded->known_classes, (KnownKey){key, resolver_class(resolver, worker, key)});
    }
    for (size_t i = 0; i < resolver->threads.pool->constants.count; i++) {
        ChunkThread thread = {.key = resolver->threads.pool->constants.items[i].key};
        resolver_describe_thread(resolver, &thread, &decoded->storage);
        VEC_PUSH(&decoded->known_threads, thread);
    }
}
