#include "merge/busy/stack_roles.h"

typedef enum {
    UNKNOWN,
    APPLICATION, /* any Java code but the JDK's */
    PLUMBING,
    COLLECTS,
    PINS,
    LOCKS,
    TRANSFERS,
    AWAITS_WORK,
} FunctionRole;

/* The owner and the name start so. The first that fits counts. */
/* clang-format off */
static const struct {
    FunctionRole role;
    const char *owner, *name;
} RULES[] = {
    {AWAITS_WORK, "java/util/concurrent/ThreadPoolExecutor", "getTask"},
    {AWAITS_WORK, "java/util/concurrent/ForkJoinPool",       "awaitWork"},
    {AWAITS_WORK, "sun/nio/ch/SelectorImpl",                 "select"},
    {AWAITS_WORK, "sun/nio/ch/",                             "accept"},
    {AWAITS_WORK, "java/lang/ref/ReferenceQueue",            "remove"},
    {PINS,        "java/lang/VirtualThread",                 "parkOnCarrierThread"},
    {LOCKS,       "java/util/concurrent/locks/ReentrantLock", "lock"},
    {LOCKS,       "java/util/concurrent/locks/ReentrantReadWriteLock", "lock"},
    {LOCKS,       "java/util/concurrent/Semaphore",          "acquire"},
    {LOCKS,       "",                                        "ObjectMonitor::enter"},
    {TRANSFERS,   "sun/nio/",                                ""},
    {TRANSFERS,   "java/io/File",                            ""},
    {TRANSFERS,   "java/net/",                               ""},
    {COLLECTS,    "",                                        "SafepointSynchronize::block"},
    {COLLECTS,    "",                                        "WorkerThread::run"},
    {PLUMBING,    "java/",                                   ""},
    {PLUMBING,    "jdk/",                                    ""},
    {PLUMBING,    "sun/",                                    ""},
};
/* clang-format on */

enum { IS_KNOWN = 1 << 7, AWAITS = 1 << 6, RUNNING_SHIFT = 3, ACTIVITY_MASK = 7 };

struct StackRoles {
    const Import *import;
    _Atomic uint8_t *of_frame, *of_stack;
};

StackRoles *stack_roles_new(const Import *import)
{
    StackRoles *roles = NEW(StackRoles);
    *roles = (StackRoles){
        import, NEW_ARRAY(_Atomic uint8_t, symbols_frame_count(import->symbols)),
        NEW_ARRAY(_Atomic uint8_t, stack_table_id_limit(import->dataset->stack_table))};
    return roles;
}

void stack_roles_free(StackRoles *roles)
{
    free((void *)roles->of_frame);
    free((void *)roles->of_stack);
    free(roles);
}

static FunctionRole role_of_function(Function function)
{
    for (size_t i = 0; function.role != ROLE_CLASS && i < LENGTH(RULES); i++)
        if (text_starts_with(function.owner, RULES[i].owner) &&
            text_starts_with(function.name, RULES[i].name))
            return RULES[i].role;
    return function.role == ROLE_JAVA ? APPLICATION : PLUMBING;
}

static FunctionRole role_of_frame(StackRoles *roles, FrameId frame)
{
    FunctionRole role = atomic_load_explicit(&roles->of_frame[frame], memory_order_relaxed);
    if (role)
        return role;
    const Symbols *symbols = roles->import->symbols;
    role = role_of_function(symbols_function(symbols, symbols_frame(symbols, frame).function));
    atomic_store_explicit(&roles->of_frame[frame], (uint8_t)role, memory_order_relaxed);
    return role;
}

static StackRole judge(StackRoles *roles, Stack stack)
{
    StackRole role = {ACTIVITY_RUNNING, ACTIVITY_WAIT};
    bool has_application = false;
    for (uint32_t i = stack.depth; i--;) {
        FunctionRole own = role_of_frame(roles, stack.frames[i]);
        role.awaits_work |= own == AWAITS_WORK;
        if (own == COLLECTS)
            role.running = role.held = ACTIVITY_GC;
        else if (own == PINS)
            role.held = ACTIVITY_PINNED;
        else if (!has_application && role.held == ACTIVITY_WAIT)
            role.held = own == LOCKS ? ACTIVITY_LOCK : own == TRANSFERS ? ACTIVITY_IO : role.held;
        has_application |= own == APPLICATION;
    }
    role.awaits_work |= !has_application;
    return role;
}

StackRole stack_role(StackRoles *roles, StackId stack)
{
    uint8_t packed = atomic_load_explicit(&roles->of_stack[stack], memory_order_relaxed);
    if (packed)
        return (StackRole){packed >> RUNNING_SHIFT & ACTIVITY_MASK, packed & ACTIVITY_MASK,
                           packed & AWAITS};
    StackRole role = judge(roles, stack_table_get(roles->import->dataset->stack_table, stack));
    packed = (uint8_t)(IS_KNOWN | (role.awaits_work ? AWAITS : 0) | role.running << RUNNING_SHIFT |
                       role.held);
    atomic_store_explicit(&roles->of_stack[stack], packed, memory_order_relaxed);
    return role;
}
