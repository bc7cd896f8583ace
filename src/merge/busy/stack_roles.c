#include "merge/busy/stack_roles.h"

#include "merge/busy/cues.h"

#define RELAXED memory_order_relaxed

enum {
    ALL_CUES = CUE_LIMIT - 1,
    RUNNING_CUES = CUE_COLLECTS | CUE_SUSPENDS | CUE_RECEIVES,
    /* Beside a function's cues: which of them have been sought. */
    HAS_RUNNING_CUES = CUE_LIMIT,
    HAS_ALL_CUES = CUE_LIMIT << 1,
};

/* Zeros mean that a stack has not been looked at. `running` holds an activity plus one, and that of
 * a Wait is never ACTIVITY_RUNNING. */
struct StackRoles {
    const Import *import;
    _Atomic Cues *of_function;
    _Atomic uint8_t *running;
    _Atomic uint16_t *waiting;
};

StackRoles *stack_roles_new(const Import *import)
{
    size_t stack_count = stack_table_id_limit(import->dataset->stack_table);
    StackRoles *roles = NEW(StackRoles);
    *roles = (StackRoles){import, NEW_ARRAY(_Atomic Cues, symbols_function_count(import->symbols)),
                          NEW_ARRAY(_Atomic uint8_t, stack_count),
                          NEW_ARRAY(_Atomic uint16_t, stack_count)};
    return roles;
}

void stack_roles_free(StackRoles *roles)
{
    free((void *)roles->of_function);
    free((void *)roles->running);
    free((void *)roles->waiting);
    free(roles);
}

typedef struct {
    Role role;
    Cues cues;
} Call;

/* Running stacks are the many, and need few of the rules. */
static Call call_of(StackRoles *roles, FrameId frame, bool is_running)
{
    FunctionId id = symbols_frame(roles->import->symbols, frame).function;
    Function function = symbols_function(roles->import->symbols, id);
    Cues cues = atomic_load_explicit(&roles->of_function[id], RELAXED);
    if (!(cues & (is_running ? HAS_RUNNING_CUES : HAS_ALL_CUES))) {
        cues = is_running ? cues_of(function, RUNNING_CUES) | HAS_RUNNING_CUES
                          : cues_of(function, ALL_CUES) | HAS_RUNNING_CUES | HAS_ALL_CUES;
        atomic_store_explicit(&roles->of_function[id], cues, RELAXED);
    }
    return (Call){function.role, cues};
}

static Activity judge_running(StackRoles *roles, Stack stack)
{
    Cues seen = 0;
    for (uint32_t i = stack.depth; i--;) {
        Call call = call_of(roles, stack.frames[i], true);
        bool is_last = i + 1 == stack.depth || seen & CUE_COLLECTS;
        if (call.cues & CUE_SUSPENDS || (call.cues & CUE_RECEIVES && is_last))
            return ACTIVITY_WAIT;
        if (call.role == ROLE_JAVA)
            break;
        seen |= call.cues;
    }
    return seen & CUE_COLLECTS ? ACTIVITY_GC : ACTIVITY_RUNNING;
}

Activity stack_running(StackRoles *roles, StackId stack)
{
    uint8_t known = atomic_load_explicit(&roles->running[stack], RELAXED);
    if (known)
        return known - 1;
    Activity activity =
        judge_running(roles, stack_table_get(roles->import->dataset->stack_table, stack));
    atomic_store_explicit(&roles->running[stack], (uint8_t)(activity + 1), RELAXED);
    return activity;
}

/* A stack, read from its root. */
typedef struct {
    Origin origin;
    unsigned depth;
    unsigned helpers;     /* how many of the last calls in `depth` only wrap the wait */
    bool has_application; /* or may have it, in frames that were cut off */
    Cues task;            /* of all frames since the origin */
    Cues application;     /* of its frames among those */
    Cues tail;            /* of the platform's frames after the application's last */
    Cues innermost;       /* of the last Java frame and the native ones after it */
} Shape;

static void add_application_call(Shape *shape, Cues cues)
{
    if (cues & CUE_MAIN && !shape->has_application)
        shape->origin = ORIGIN_MAIN;
    shape->has_application = true;
    shape->application |= cues;
    Cues kept = cues & CUE_WRAPS_WAIT ? shape->tail | cues : cues;
    shape->tail = kept & (CUE_SELECTS | CUE_TAKES);
    /* The first call counts whatever its name, so that `run` and `serve` are equally deep. */
    if (cues & CUE_LAMBDA || (cues & CUE_PASSES_ON && shape->depth))
        return;
    shape->helpers = cues & CUE_WRAPS_WAIT ? shape->helpers + 1 : 0;
    shape->depth++;
}

static Shape shape_of(StackRoles *roles, Stack stack)
{
    Shape shape = {ORIGIN_THREAD};
    for (uint32_t i = 0; i < stack.depth; i++) {
        Call call = call_of(roles, stack.frames[i], false);
        if (stack.frames[i] == roles->import->truncated)
            shape = (Shape){ORIGIN_TASK, DEEPEST_PLACE, .has_application = true};
        else if (call.cues & CUE_RUNS_TASKS)
            shape = (Shape){ORIGIN_TASK};
        else if (call.role == ROLE_JAVA && !(call.cues & CUE_PLATFORM))
            add_application_call(&shape, call.cues);
        else
            shape.tail |= call.cues;
        shape.task |= call.cues;
        shape.innermost = call.role == ROLE_JAVA ? call.cues : shape.innermost | call.cues;
    }
    return shape;
}

static Activity activity_of(const Shape *shape)
{
    if (shape->tail & CUE_PINS)
        return ACTIVITY_PINNED;
    /* A thread that wakes into a safepoint has mostly waited for something else. */
    if (shape->innermost & (CUE_COLLECTS | CUE_ALLOCATES) &&
        !(shape->innermost & (CUE_SUSPENDS | CUE_RECEIVES | CUE_LOCKS)))
        return ACTIVITY_GC;
    if (shape->tail & CUE_LOCKS)
        return ACTIVITY_LOCK;
    return shape->tail & (CUE_TRANSFERS | CUE_SELECTS) ? ACTIVITY_IO : ACTIVITY_WAIT;
}

static Manner manner_of(const Shape *shape, Activity activity)
{
    Cues tail = shape->tail;
    if (tail & CUE_SELECTS)
        return shape->application & CUE_EXCHANGES ? MANNER_WORK : MANNER_FETCH;
    if (activity == ACTIVITY_IO)
        return tail & CUE_READS_SOCKET   ? MANNER_SOCKET
               : tail & CUE_READS_STREAM ? MANNER_STREAM
                                         : MANNER_WORK;
    if (tail & CUE_TAKES && shape->innermost & CUE_SUSPENDS)
        return MANNER_QUEUE;
    if (activity != ACTIVITY_WAIT && !(activity == ACTIVITY_LOCK && tail & CUE_SIGNAL))
        return MANNER_WORK;
    return tail & CUE_SLEEPS                    ? MANNER_SLEEP
           : tail & CUE_JOINS                   ? MANNER_JOIN
           : tail & (CUE_SIGNAL | CUE_SUSPENDS) ? MANNER_SIGNAL
                                                : MANNER_WORK;
}

static Place place_of(const Shape *shape, Activity activity)
{
    unsigned depth = LESSER(shape->depth - shape->helpers, DEEPEST_PLACE);
    if (shape->task & CUE_FETCHES)
        return (Place){MANNER_FETCH, depth, shape->origin};
    /* The platform's own waits are nobody's work. Only a pool's have work beneath them. */
    if (!shape->has_application)
        return shape->origin == ORIGIN_TASK && activity == ACTIVITY_WAIT &&
                       !(shape->tail & CUE_JOINS)
                   ? (Place){MANNER_FETCH, 0, ORIGIN_TASK}
                   : (Place){MANNER_FETCH, DEEPEST_PLACE, shape->origin};
    if (shape->task & CUE_NEEDS)
        return (Place){MANNER_WORK, DEEPEST_PLACE, ORIGIN_TASK};
    return (Place){manner_of(shape, activity), depth, shape->origin};
}

static Wait judge_waiting(StackRoles *roles, Stack stack)
{
    Shape shape = shape_of(roles, stack);
    Activity activity = activity_of(&shape);
    return (Wait){place_of(&shape, activity), activity, (shape.task & CUE_VIRTUAL) != 0};
}

Wait stack_waiting(StackRoles *roles, StackId stack)
{
    _Static_assert(sizeof(Wait) == sizeof(uint16_t), "it is stored as one");
    uint16_t packed = atomic_load_explicit(&roles->waiting[stack], RELAXED);
    Wait wait;
    if (packed) {
        memcpy(&wait, &packed, sizeof wait);
        return wait;
    }
    wait = judge_waiting(roles, stack_table_get(roles->import->dataset->stack_table, stack));
    memcpy(&packed, &wait, sizeof wait);
    atomic_store_explicit(&roles->waiting[stack], packed, RELAXED);
    return wait;
}
