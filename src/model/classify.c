#include "model/classify.h"

#include "base/key_map.h"
#include "base/memory.h"
#include "model/names.h"

#include <fnmatch.h>

typedef enum {
    NONE,
    GC,
    JIT,
    VM,
    VTABLE_STUBS,
    NATIVE,
    INTERPRETER,
    C1,
    C2,
    ADAPTER,
    CLASS_INIT,
    CLASS_LOAD,
    CLASS_RESOLVE,
    CLASS_VERIFY,
    LAMBDA_INIT,
    CATEGORY_COUNT
} Category;

static const char *const TITLES[CATEGORY_COUNT] = {"",
                                                   "[gc]",
                                                   "[jit]",
                                                   "[vm]",
                                                   "[vtable_stubs]",
                                                   "[native]",
                                                   "[Interpreter]",
                                                   "[c1_comp]",
                                                   "[c2_comp]",
                                                   "[c2i_adapter]",
                                                   "[class_init]",
                                                   "[class_load]",
                                                   "[class_resolve]",
                                                   "[class_verify]",
                                                   "[lambda_init]"};

/* What a frame says of its stack. The strongest evidence wins. */
typedef enum {
    SAYS_NOTHING,
    SAYS_THREAD,   /* among the native frames at the root: what the thread is for */
    SAYS_ACTIVITY, /* anywhere; the one nearest the leaf counts */
    SAYS_CALLEE,   /* between the leaf and the first Java frame */
    SAYS_FOREIGN,  /* native code that is not the JVM's doing */
} Evidence;

typedef struct {
    Evidence evidence;
    Category category;
} Clue;

static const struct {
    Clue clue;
    FrameKind kind; /* KIND_OTHER: any */
    const char *glob;
} CLUES[] = {
    {{SAYS_THREAD, JIT}, KIND_CPP, "CompileBroker::compiler_thread_loop"},
    {{SAYS_THREAD, GC}, KIND_CPP, "GCTaskThread::run"},
    {{SAYS_THREAD, GC}, KIND_CPP, "WorkerThread::run"},
    {{SAYS_THREAD, VM}, KIND_CPP, "java_start"},
    {{SAYS_THREAD, VM}, KIND_CPP, "thread_native_entry"},
    {{SAYS_ACTIVITY, CLASS_VERIFY}, KIND_OTHER, "Verifier::verify"},
    {{SAYS_ACTIVITY, CLASS_INIT}, KIND_OTHER, "InstanceKlass::initialize*"},
    {{SAYS_ACTIVITY, CLASS_RESOLVE}, KIND_OTHER, "LinkResolver::*"},
    {{SAYS_ACTIVITY, CLASS_RESOLVE}, KIND_OTHER, "InterpreterRuntime::resolve*"},
    {{SAYS_ACTIVITY, CLASS_RESOLVE}, KIND_OTHER, "SystemDictionary::resolve*"},
    {{SAYS_ACTIVITY, CLASS_LOAD}, KIND_OTHER, "*ClassLoader.loadClass"},
    {{SAYS_ACTIVITY, LAMBDA_INIT}, KIND_OTHER, "*LambdaMetafactory.metafactory"},
    {{SAYS_ACTIVITY, LAMBDA_INIT}, KIND_OTHER, "*LambdaMetafactory.altMetafactory"},
    {{SAYS_ACTIVITY, VTABLE_STUBS}, KIND_OTHER, "*table stub"},
    {{SAYS_ACTIVITY, INTERPRETER}, KIND_OTHER, "Interpreter"},
    {{SAYS_ACTIVITY, ADAPTER}, KIND_OTHER, "I2C/C2I*"},
    {{SAYS_CALLEE, C1}, KIND_CPP, "Runtime1::*"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "JVM_*"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "Unsafe_*"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "MHN_*"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "jni_*"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "call_stub"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "deoptimization"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "unknown_Java"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "not_walkable_Java"},
    {{SAYS_CALLEE, VM}, KIND_NATIVE, "InlineCacheBuffer"},
    {{SAYS_NOTHING, NONE}, KIND_NATIVE, "*_arraycopy"},
    {{SAYS_NOTHING, NONE}, KIND_NATIVE, "*pthread_cond*"},
    {{SAYS_FOREIGN, NATIVE}, KIND_NATIVE, "*"},
};

typedef struct {
    Clue clue;
    FrameKind kind;
} FrameFacts;

static FrameFacts facts_of(const Symbols *symbols, FrameId id, Buffer *name)
{
    Frame frame = symbols_frame(symbols, id);
    Function function = symbols_function(symbols, frame.function);
    name->size = 0;
    function_append_name(name, function);
    for (size_t i = 0; i < LENGTH(CLUES) && function.role != ROLE_CLASS; i++)
        if ((!CLUES[i].kind || CLUES[i].kind == frame.kind) &&
            fnmatch(CLUES[i].glob, buffer_as_string(name), 0) == 0)
            return (FrameFacts){CLUES[i].clue, (FrameKind)frame.kind};
    return (FrameFacts){.kind = (FrameKind)frame.kind};
}

static Category by_thread(Stack stack, const FrameFacts *facts)
{
    Category category = NONE;
    for (uint32_t i = 0; i < stack.depth && (category == NONE || category == VM); i++) {
        const FrameFacts *frame = &facts[stack.frames[i]];
        if (frame->kind != KIND_CPP && frame->kind != KIND_NATIVE)
            break;
        if (frame->clue.evidence == SAYS_THREAD)
            category = frame->clue.category;
    }
    return category;
}

static Category by_activity(Stack stack, const FrameFacts *facts)
{
    for (uint32_t i = stack.depth; i--;) {
        Clue clue = facts[stack.frames[i]].clue;
        bool is_called_by_interpreter =
            i > 0 && facts[stack.frames[i - 1]].kind == KIND_INTERPRETED;
        if (clue.evidence == SAYS_ACTIVITY)
            return clue.category == ADAPTER && is_called_by_interpreter ? INTERPRETER
                                                                        : clue.category;
    }
    return NONE;
}

static Category by_running_code(Stack stack, const FrameFacts *facts)
{
    static const Category by_kind[FRAME_KIND_COUNT] = {
        [KIND_INTERPRETED] = INTERPRETER, [KIND_C1] = C1, [KIND_JIT] = C2};
    bool is_foreign = false;
    for (uint32_t i = stack.depth; i--;) {
        const FrameFacts *frame = &facts[stack.frames[i]];
        if (frame->clue.evidence == SAYS_CALLEE)
            return frame->clue.category;
        if (by_kind[frame->kind])
            return is_foreign ? NATIVE : by_kind[frame->kind];
        is_foreign =
            frame->kind != KIND_INLINED && (is_foreign || frame->clue.evidence == SAYS_FOREIGN);
    }
    return NATIVE;
}

StackId *classify_stacks(StackTable *stacks, Symbols *symbols)
{
    size_t frame_count = symbols_frame_count(symbols), limit = stack_table_id_limit(stacks);
    FrameFacts *facts = NEW_ARRAY(FrameFacts, frame_count);
    Buffer name = {0};
    for (FrameId id = 0; id < frame_count; id++)
        facts[id] = facts_of(symbols, id, &name);
    free(name.data);

    /* Each entry holds its category at first: no stack may be added while they are read. */
    StackId *classified = NEW_ARRAY(StackId, limit);
    for (StackId id = 0; id < limit; id++) {
        Stack stack = stack_table_get(stacks, id);
        Category category = by_thread(stack, facts);
        category = category ? category : by_activity(stack, facts);
        classified[id] = category ? category : by_running_code(stack, facts);
    }
    free(facts);
    FrameId roots[CATEGORY_COUNT];
    for (Category category = GC; category < CATEGORY_COUNT; category++)
        roots[category] = symbols_add_marker(symbols, TITLES[category]);
    for (StackId id = 0; id < limit; id++)
        classified[id] = stack_table_extend(stacks, roots[classified[id]], id, NO_ID);
    return classified;
}
