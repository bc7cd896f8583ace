#include "analysis/signals/marks.h"

#include "model/function_pattern.h"
#include "query/code.h"

#define CONCURRENT "java/util/concurrent/"

/* Every rule that fits counts. */
/* clang-format off */
static const struct {
    MarkSet marks;
    const char *classes, *names;
} RULES[] = {
    {MARK_POOL,        "*", "getConnection borrow* lease* checkoutPooled* getResource acquireConnection"},
    {MARK_POOL,        "*Pool *PoolImpl *Pool$* *Bulkhead *Limiter", "acquire* take get checkout checkOut obtain"},
    {MARK_POOL,        CONCURRENT "Semaphore", "acquire* tryAcquire"},
    {MARK_QUEUE,       "*Queue *Deque", "take* poll* put* offer*"},
    {MARK_FUTURE,      "*Future *FutureTask *ForkJoinTask *Promise", "get join await* sync"},
    {MARK_FUTURE,      CONCURRENT "*", "invokeAll invokeAny"},
    {MARK_LOCK,        CONCURRENT "locks/Reentrant* " CONCURRENT "locks/StampedLock*", "lock* tryLock* *Lock"},
    {MARK_TRANSFER,    "java/net/* sun/nio/ch/* jdk/internal/net/http/*", "read* implRead write* connect* socketRead* send"},
    {MARK_TASK,        "*", "runWorker runJob doRunTask runTask safeExecute processSelectedKey* doExec"},
    {MARK_TASK,        "java/lang/VirtualThread", "run"},
    {MARK_SLEEP,       "java/lang/Thread", "sleep*"},
    {MARK_AWAITS_WORK, "*Executor", "getTask takeTask"},
    {MARK_AWAITS_WORK, "java/net/* sun/nio/ch/*", "accept select"},
    {MARK_AWAITS_WORK, "*Consumer", "poll receive"},

    {MARK_SYSTEM_GC,        "java/lang/Runtime java/lang/System", "gc"},
    {MARK_ALLOCATION_STALL, NATIVE_CODE, "*PageAllocator::alloc_page_stall Shenandoah*::handle_alloc_failure* ShenandoahPacer::wait"},
    {MARK_LOADS_CLASS,      "*ClassLoader", "loadClass"},
    {MARK_DEFINES_CLASS,    "java/lang/ClassLoader java/lang/invoke/MethodHandles$Lookup*", "defineClass* defineHiddenClass*"},
    {MARK_STARTS_THREAD,    "java/lang/Thread", "start <init>"},
    {MARK_THROWS,           "java/lang/Throwable", "<init> fillInStackTrace printStackTrace getStackTrace getOurStackTrace"},
    {MARK_THROWS,           NATIVE_CODE, "*::handle_exception* *::exception_handler_for_* *::rethrow_C"},
    {MARK_RECORDER,         "jdk/jfr/internal/PlatformRecord* jdk/jfr/internal/periodic/* jdk/jfr/internal/dcmd/* "
                            "jdk/jfr/internal/ShutdownHook one/profiler/AsyncProfiler com/datadog/profiling/*", "*"},
    {MARK_RECORDER,         NATIVE_CODE, "JfrRecorderService::* JfrSamplerThread::run Profiler::* WallClock::* SR_handler recorderthread_entry"},
    {MARK_COMPILER,         NATIVE_CODE, "CompileBroker::compiler_thread_loop"},
};
/* clang-format on */

Marks marks_make(const Dataset *dataset)
{
    return (Marks){dataset, NEW_ARRAY(MarkSet, dataset->functions.count),
                   NEW_ARRAY(MarkSet, dataset->stacks.count)};
}

void marks_release(Marks *marks)
{
    free(marks->of_function);
    free(marks->of_stack);
}

MarkSet marks_of_function(Marks *marks, FunctionId id)
{
    MarkSet *known = &marks->of_function[id];
    if (*known)
        return *known;
    for (size_t i = 0; i < LENGTH(RULES); i++)
        if (function_fits(marks->dataset->functions.items[id], RULES[i].classes, RULES[i].names))
            *known |= RULES[i].marks;
    return *known |= MARK_LIMIT;
}

MarkSet marks_of_stack(Marks *marks, uint32_t id)
{
    MarkSet *known = &marks->of_stack[id];
    Stack stack = marks->dataset->stacks.items[id];
    /* Only a framework's task is so deep. */
    MarkSet of_depth = !*known && stack_is_truncated(marks->dataset, id) ? MARK_TASK : 0;
    for (uint32_t depth = *known ? stack.depth : 0; depth < stack.depth; depth++)
        *known |=
            marks_of_function(marks, marks->dataset->frames.items[stack.frames[depth]].function);
    return *known |= of_depth;
}
