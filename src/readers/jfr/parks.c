#include "readers/jfr/parks.h"

#include "model/function_pattern.h"
#include "readers/jfr/resolver_state.h"

#define VIRTUAL_THREAD "java/lang/VirtualThread"

/* From the leaf to the lock, the sleep or the poller. */
enum { TELLING_FRAMES = 10 };

/* Symbols cannot be read while others are added, so this reads the chunk. Valid until the worker's
 * text is next used. */
static Function read_method(const Resolver *resolver, WorkerCache *cache, uint64_t key,
                            uint64_t *class_key)
{
    const JfrConstant *constant = jfr_pool_find(resolver->methods.pool, key);
    if (!constant)
        return (Function){ROLE_MARKER, text_of(""), text_of("")};
    JfrValues values;
    read_constant(resolver, &resolver->methods, constant, values);
    *class_key = (uint64_t)values[METHOD_CLASS].integer;
    cache->text.size = 0;
    append_class_name(resolver, *class_key, &cache->text);
    size_t name_at = cache->text.size;
    append_text(resolver, &resolver->methods, values, METHOD_NAME, &cache->text);
    Text both = buffer_as_text(&cache->text);
    return (Function){ROLE_JAVA, text_slice(both, 0, name_at),
                      text_slice(both, name_at, both.size)};
}

bool parks_are_made_by(Resolver *resolver, unsigned worker, uint64_t method_key)
{
    WorkerCache *cache = cache_of(resolver, worker);
    uint32_t parks = key_map_get(&cache->parking_methods, method_key);
    if (parks == NO_ID) {
        uint64_t class_key;
        parks = function_fits(read_method(resolver, cache, method_key, &class_key), VIRTUAL_THREAD,
                              "park parkNanos");
        key_map_put(&cache->parking_methods, method_key, parks);
    }
    return parks;
}

static Park read_park(Resolver *resolver, unsigned worker, const JfrConstant *stack)
{
    Park park = {NO_ID};
    JfrValues values;
    Cursor in = read_constant(resolver, &resolver->stacks, stack, values);
    size_t depth = cursor_count(&in);
    for (size_t i = 0; i < LESSER(depth, TELLING_FRAMES) && park.lock == NO_ID; i++) {
        jfr_plan_read(&resolver->frame, &in, values);
        uint64_t class_key = 0;
        Function method = read_method(resolver, cache_of(resolver, worker),
                                      (uint64_t)values[FRAME_METHOD].integer, &class_key);
        park.is_pinned |= function_fits(method, VIRTUAL_THREAD, "parkOnCarrierThread");
        park.has_own_event |= function_fits(method, VIRTUAL_THREAD, "sleepNanos") ||
                              function_fits(method, "sun/nio/ch/Poller", "poll*");
        if (!park.has_own_event && is_lock_class(method.owner))
            park.lock = resolver_class(resolver, worker, class_key);
    }
    return park;
}

const Park *park_of(Resolver *resolver, unsigned worker, uint64_t stack_key)
{
    WorkerCache *cache = cache_of(resolver, worker);
    uint32_t index = key_map_get(&cache->park_of_stack, stack_key);
    if (index == NO_ID) {
        const JfrConstant *stack = jfr_pool_find(resolver->stacks.pool, stack_key);
        if (!stack || !resolver->frame.type)
            return NULL;
        Park park = read_park(resolver, worker, stack);
        index = (uint32_t)cache->parks.count;
        VEC_PUSH(&cache->parks, park);
        key_map_put(&cache->park_of_stack, stack_key, index);
    }
    return &cache->parks.items[index];
}

bool parks_are_traced_by(Text filter)
{
    return text_find(filter, "VirtualThread::parkNanos") < filter.size &&
           (text_find(filter, "VirtualThread::park;") < filter.size ||
            text_ends_with(filter, "VirtualThread::park"));
}
