/* Turns stack constants into stack ids. This is where most of a conversion's time goes. */
#include "readers/jfr/resolver_state.h"

#include "readers/jfr/resolver.h"

/* Producers stop at 2048 frames unless told otherwise. Deeper stacks lose their root end. */
enum { DEPTH_LIMIT = 1 << 16, FETCH_AHEAD = 6, BATCH_STACKS = 64, USUAL_FRAME_VARINTS = 4 };

static Role resolve_role(Resolver *resolver, WorkerCache *cache, const JfrValues method)
{
    const JfrField *field = resolver->methods.plan.bound[METHOD_DESCRIPTOR];
    JfrConstant *descriptor = field && field->pooled && field->type == resolver->symbol_type
                                  ? jfr_pool_find(jfr_chunk_pool(resolver->chunk, field->type),
                                                  (uint64_t)method[METHOD_DESCRIPTOR].integer)
                                  : NULL;
    if (descriptor && recall(descriptor) != NO_ID)
        return (Role)recall(descriptor);
    cache->text.size = 0;
    append_text(resolver, &resolver->methods, method, METHOD_DESCRIPTOR, &cache->text);
    /* No Java method can have this descriptor, whatever the frame's type says. */
    Role role = text_ends_with(buffer_as_text(&cache->text), ")L;") ? ROLE_NATIVE : ROLE_JAVA;
    return descriptor ? (Role)remember(descriptor, role) : role;
}

FunctionId resolve_method(Resolver *resolver, WorkerCache *cache, uint64_t key)
{
    Symbols *symbols = resolver->import->symbols;
    JfrConstant *constant = jfr_pool_find(resolver->methods.pool, key);
    if (!constant)
        return symbols_add_function(symbols, (Function){ROLE_NATIVE, .name = text_of("unknown")});
    if (recall(constant) != NO_ID)
        return recall(constant);
    JfrValues values;
    read_constant(resolver, &resolver->methods, constant, values);
    Buffer *function = &cache->function_key;
    if (!function->size || cache->last_class != values[METHOD_CLASS].integer) {
        cache->last_class = values[METHOD_CLASS].integer;
        symbols_start_key(function);
        append_class_name(resolver, (uint64_t)cache->last_class, function);
    }
    size_t name_at = function->size;
    append_text(resolver, &resolver->methods, values, METHOD_NAME, function);
    Role role = resolve_role(resolver, cache, values);
    return remember(constant, symbols_add_key(symbols, role, function, name_at));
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
    /* With a map of where varints end, finding a frame's end does not wait for the frame before. */
    while (cursor_left(in) >= VARINT_MAP_BYTES + FRAME_READ_BYTES) {
        const uint8_t *at = in->at;
        size_t start = 0;
        for (uint64_t ends = varint_end_map(at);; ends &= ends - 1) {
            for (unsigned i = 1; i < varints; i++)
                ends &= ends - 1;
            if (!ends && start)
                break;
            size_t end = ends ? bits_lowest(ends) + 1 : VARINT_MAP_BYTES;
            FrameId frame = depth && end - start <= CACHED_FRAME_BYTES
                                ? frame_cache_find(&known, frame_key(at + start, end - start))
                                : NO_ID;
            if (frame == NO_ID) {
                in->at = at + start;
                return depth;
            }
            frames[--depth] = frame;
            start = end;
        }
        in->at = at + start;
    }
    return depth;
}

/* A varint of nine bytes could end elsewhere than the map says, so such frames stay out. So do
 * those too near the end for recall_frames() to ask. */
static bool is_cacheable(Cursor frame, size_t size)
{
    return size <= CACHED_FRAME_BYTES && cursor_left(&frame) >= VARINT_MAP_BYTES &&
           !varint_long_runs(varint_end_map(frame.at) | UINT64_MAX << size);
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
        size_t size = (size_t)(in.at - before.at);
        if (varints && is_cacheable(before, size))
            frame_cache_put(&cache->frames, frame_key(before.at, size), frames[depth]);
    }
}

/* Appends the stack's frames to the worker's buffer, and returns how many they are. */
static size_t decode_stack(Resolver *resolver, WorkerCache *cache, uint32_t index)
{
    const JfrPool *pool = resolver->stacks.pool;
    JfrValues values;
    Cursor in = read_constant(resolver, &resolver->stacks, &pool->constants.items[index], values);
    size_t recorded = cursor_count(&in), depth = LESSER(recorded, DEPTH_LIMIT);
    bool has_marker = !depth || depth < recorded || values[STACK_TRUNCATED].integer;
    size_t size = (depth + has_marker) * sizeof(FrameId);
    FrameId *frames = (FrameId *)(void *)buffer_room(&cache->stack, size);
    cache->stack.size += size;
    if (has_marker)
        frames[0] = depth ? resolver->import->truncated : resolver->import->no_frames;
    decode_frames(resolver, cache, in, frames + has_marker, depth);
    return depth + has_marker;
}

/* Announces the reading of the `left` stacks from `next` on: where they lie, and then their bytes.
 */
static void fetch_ahead(const Resolver *resolver, const uint32_t *next, size_t left)
{
    const JfrPool *pool = resolver->stacks.pool;
    if (left <= FETCH_AHEAD + FETCH_AHEAD)
        return;
    PREFETCH(&pool->constants.items[next[FETCH_AHEAD + FETCH_AHEAD]]);
    PREFETCH(&pool->sizes.items[next[FETCH_AHEAD + FETCH_AHEAD]]);
    Text bytes = jfr_pool_bytes(resolver->chunk, pool, next[FETCH_AHEAD]);
    for (size_t at = 0; at < bytes.size + 64 && at < 768; at += 64)
        PREFETCH(bytes.data + LESSER(at, bytes.size));
}

/* A few at a time, so that the wait for one stack's memory overlaps with decoding the next. */
static void resolve_batch(Resolver *resolver, unsigned worker, size_t first)
{
    WorkerCache *cache = cache_of(resolver, worker);
    StackTable *table = resolver->import->dataset->stack_table;
    JfrConstant *pool = resolver->stacks.pool->constants.items;
    const uint32_t *stacks = cache->unresolved.items + first;
    size_t left = cache->unresolved.count - first, count = LESSER(left, BATCH_STACKS);
    InternerEntry decoded[BATCH_STACKS];
    cache->stack.size = 0;
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(resolver, stacks + i, left - i);
        size_t start = cache->stack.size, depth = decode_stack(resolver, cache, stacks[i]);
        decoded[i] =
            stack_table_announce(table, (FrameId *)(void *)(cache->stack.data + start), depth);
    }
    for (size_t i = 0, at = 0; i < count; at += decoded[i++].bytes.size)
        decoded[i].bytes.data = (const char *)cache->stack.data + at;
    stack_table_add_announced(table, worker, decoded, count);
    for (size_t i = 0; i < count; i++)
        remember(&pool[stacks[i]], decoded[i].id);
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
        VEC_PUSH(&cache->unresolved, (uint32_t)index);
    }
    for (size_t first = 0; first < cache->unresolved.count; first += BATCH_STACKS)
        resolve_batch(resolver, worker, first);
    for (size_t i = 0; i < count; i++)
        ids[i] = found[i] ? recall(found[i]) : NO_ID;
}
