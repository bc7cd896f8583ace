/* What the parts of the resolver share: resolver.c, resolver_stacks.c and parks.c. */
#pragma once

#include "formats/jfr/chunk.h"
#include "readers/import_state.h"
#include "readers/jfr/frame_cache.h"

#include <pthread.h>

enum { STACK_TRUNCATED, STACK_FRAMES };
enum { FRAME_METHOD, FRAME_LINE, FRAME_BCI, FRAME_TYPE };
enum { METHOD_CLASS, METHOD_NAME, METHOD_DESCRIPTOR };
enum { CLASS_NAME };
enum { OBJECT_CLASS };
enum { THREAD_OS_NAME, THREAD_OS_ID, THREAD_JAVA_NAME, THREAD_JAVA_ID, THREAD_VIRTUAL };

/* How to read the constants of one type. */
typedef struct {
    JfrPlan plan;
    const JfrPool *pool;
} PoolReader;

typedef struct {
    FrameCache frames;
    KeyMap threads, states, kinds, lock_classes, parking_methods, park_of_stack;
    VEC(struct Park) parks;
    Buffer stack, text;
    Buffer function_key; /* holds the name of `last_class`, as methods come class by class */
    int64_t last_class;
    VEC(JfrConstant *) found;
    VEC(uint32_t) unresolved; /* indexes in the stack pool */
    bool *is_listed;          /* by index in the stack pool */
} WorkerCache;

typedef struct Resolver {
    Import *import;
    const JfrChunk *chunk;
    DecodedChunk *decoded;
    PoolReader stacks, methods, classes, objects, threads;
    const JfrType *symbol_type; /* its constants remember the role that they give as a descriptor */
    JfrPlan frame;
    unsigned varints_per_frame; /* 0 when frames are not all varints, and cannot be cached */
    WorkerCache **caches;
    pthread_mutex_t lock; /* for the decoded chunk's threads and gaps, and their indexes */
    KeyMap thread_index;
    Interner *gap_index;
} Resolver;

static inline WorkerCache *cache_of(Resolver *resolver, unsigned worker)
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

/* In resolver_stacks.c. */
FunctionId resolve_method(Resolver *resolver, WorkerCache *cache, uint64_t key);

/* Two workers may resolve one constant at once; they come to the same id. */
static inline uint32_t recall(const JfrConstant *constant)
{
    return atomic_load_explicit(&constant->memo, memory_order_relaxed);
}

static inline uint32_t remember(JfrConstant *constant, uint32_t id)
{
    atomic_store_explicit(&constant->memo, id, memory_order_relaxed);
    return id;
}

static inline Cursor read_constant(const Resolver *resolver, const PoolReader *reader,
                                   const JfrConstant *constant, JfrValues values)
{
    memset(values, 0, sizeof(JfrValues));
    Cursor in = jfr_constant_value(resolver->chunk, constant);
    jfr_plan_read(&reader->plan, &in, values);
    return in;
}

static inline bool append_text(const Resolver *resolver, const PoolReader *reader,
                               const JfrValues values, unsigned slot, Buffer *out)
{
    return jfr_chunk_text(resolver->chunk, reader->plan.bound[slot], values[slot], out);
}

static inline bool append_class_name(const Resolver *resolver, uint64_t key, Buffer *out)
{
    const JfrConstant *constant = jfr_pool_find(resolver->classes.pool, key);
    if (!constant)
        return false;
    JfrValues values;
    read_constant(resolver, &resolver->classes, constant, values);
    return append_text(resolver, &resolver->classes, values, CLASS_NAME, out);
}

static inline Text text_of_key(const Resolver *resolver, WorkerCache *cache, const JfrField *field,
                               uint64_t key)
{
    cache->text.size = 0;
    jfr_chunk_text(resolver->chunk, field, (JfrValue){.integer = (int64_t)key}, &cache->text);
    return buffer_as_text(&cache->text);
}
