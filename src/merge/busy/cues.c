#include "merge/busy/cues.h"

#include "base/memory.h"
#include "model/function_pattern.h"

#define CONCURRENT "java/util/concurrent/"

/* Every rule that fits counts. */
/* clang-format off */
static const struct {
    Cues cues;
    const char *classes, *names;
} RULES[] = {
    {CUE_PLATFORM,   "java/* javax/* jdk/* sun/* com/sun/jmx/* com/sun/jndi/* com/sun/net/* kotlin/* scala/*", "*"},
    {CUE_PLATFORM,   "*$$Lambda* java.*", "*"},
    {CUE_PLATFORM,   NATIVE_CODE, "*"},
    {CUE_MAIN,       "*", "main"},
    {CUE_RUNS_TASKS, "*", "runWorker runJob"},
    {CUE_RUNS_TASKS | CUE_VIRTUAL, "java/lang/VirtualThread* jdk/internal/vm/Continuation", "run enter"},
    {CUE_RUNS_TASKS | CUE_VIRTUAL, NATIVE_CODE, "cont_returnBarrier*"},
    {CUE_RUNS_TASKS, "java/util/TimerThread", "mainLoop"},
    {CUE_LAMBDA,     "*", "lambda$* access$* $anonfun$*"},
    {CUE_PASSES_ON,  "*", "run run0 doRun runOnce call invoke doWork loop *Loop"},
    {CUE_WRAPS_WAIT, "*", "sleep* *Sleep* wait* await* *Wait* park* *Park* poll* *Poll take* dequeue select* *Select "
                          "sync syncUninterruptibly join* block* idle* read read0 readLine readFully readFrame readFrom "
                          "readMessage readCommand readObject readInt readByte fill* receive* nextFrame getNext*"},

    {CUE_FETCHES,    "*Executor", "getTask takeTask"},
    {CUE_FETCHES,    "*ForkJoinPool", "awaitWork"},
    {CUE_FETCHES,    "*", "waitForTask reservedWait waitForWork idleJobPoll parseRequestLine"},
    {CUE_FETCHES,    "*Consumer", "poll receive"},
    {CUE_FETCHES,    "java/net/* sun/nio/ch/*", "accept"},
    {CUE_FETCHES,    "java/lang/ref/*", "remove"},
    {CUE_FETCHES,    "sun/nio/fs/*", "take poll"},
    {CUE_FETCHES,    "java/lang/System$In java/io/Console", "read*"},
    /* Kafka's heartbeat thread queues for the lock that the consumer holds while it polls. */
    {CUE_FETCHES,    "*HeartbeatThread", "run"},
    {CUE_NEEDS,      "*", "getConnection borrow* lease* checkOut* checkoutPooled* getResource"},
    {CUE_NEEDS,      "*Queue *Deque", "put* offer* transfer"},
    {CUE_NEEDS,      "sun/net/www/* jdk/internal/net/http/*", "getInputStream send"},
    {CUE_SELECTS,    "sun/nio/ch/*", "select doSelect"},
    {CUE_SELECTS,    "*", "epollWait* keventWait ioUringEnter"},
    {CUE_EXCHANGES,  "*", "read write connect commitSync"},
    {CUE_TAKES,      "*Queue *Deque", "take* poll*"},
    {CUE_SLEEPS,     "java/lang/Thread", "sleep*"},
    {CUE_JOINS,      "*Future *FutureTask *ForkJoinTask", "get join invoke"},
    {CUE_JOINS,      CONCURRENT "*", "invokeAll invokeAny"},
    {CUE_READS_SOCKET, "java/net/Socket* sun/nio/ch/Socket* sun/nio/ch/NioSocketImpl*", "read* implRead blockingRead"},
    {CUE_READS_SOCKET, "java/net/DatagramSocket sun/nio/ch/Datagram*", "receive"},
    {CUE_READS_STREAM, "java/io/FileInputStream", "read*"},
    {CUE_SIGNAL,     CONCURRENT "Semaphore", "acquire* tryAcquire"},
    {CUE_SIGNAL,     CONCURRENT "*", "await*"},
    {CUE_SIGNAL,     "java/lang/Object", "wait*"},

    {CUE_LOCKS,      CONCURRENT "locks/Reentrant* " CONCURRENT "locks/StampedLock*", "lock* tryLock* acquire* *Lock"},
    {CUE_LOCKS,      CONCURRENT "Semaphore", "acquire* tryAcquire"},
    {CUE_LOCKS,      NATIVE_CODE, "ObjectMonitor::enter* *::monitorenter *::complete_monitor_locking_C"},
    {CUE_TRANSFERS,  "java/net/* sun/net/* sun/nio/ch/* sun/nio/fs/* java/io/File* java/io/RandomAccessFile "
                     "java/io/UnixFileSystem java/nio/Mapped* jdk/internal/net/*", "*"},
    {CUE_TRANSFERS,  NATIVE_CODE, "read write recv* send* connect poll epoll_* *fsync *fdatasync pread* pwrite* "
                             "__libc_read __libc_write __libc_recv* __libc_send* __GI_read __GI_write __poll"},
    {CUE_PINS,       "java/lang/VirtualThread", "parkOnCarrierThread"},
    {CUE_ALLOCATES,  NATIVE_CODE, "MemAllocator::* *::mem_allocate *::allocate_new_tlab GCLocker::* VMThread::execute _new_*"},
    {CUE_ALLOCATES,  "java/lang/Runtime", "gc"},
    {CUE_COLLECTS,   NATIVE_CODE, "SafepointSynchronize::* SafepointMechanism::process* VM_Operation::evaluate "
                             "WorkerThread::run GangWorker::loop GCTaskThread::run ConcurrentGCThread::run"},

    {CUE_SUSPENDS,   "jdk/internal/misc/Unsafe sun/misc/Unsafe", "park"},
    {CUE_SUSPENDS,   "java/lang/System$*", "parkVirtualThread"},
    {CUE_SUSPENDS,   "java/lang/Object java/lang/Thread", "wait* sleep*"},
    /* The JDK's sampler, and the threads that it has stopped. */
    {CUE_SUSPENDS,   NATIVE_CODE, "SR_handler JfrSamplerThread::run JfrThreadSampler::run"},
    {CUE_RECEIVES,   "sun/nio/ch/* java/net/* io/netty/channel/*", "wait epollWait* poll poll0 accept accept0 socketAccept read0 socketRead0"},
};
/* clang-format on */

Cues cues_of(Function function, Cues wanted)
{
    Cues cues = 0;
    for (size_t i = 0; i < LENGTH(RULES); i++)
        if (RULES[i].cues & wanted & ~cues &&
            function_fits(function, RULES[i].classes, RULES[i].names))
            cues |= RULES[i].cues;
    return cues;
}
