#include "analysis/explain/kinds.h"

#define K(name) FINDING_BIT(FINDING_##name)
#define BURSTS (K(CPU_SPIKE) | K(ALLOCATION_SPIKE) | K(IO_WAIT) | K(EXCEPTION_SPIKE))
#define SILENCES (K(STALL) | K(PROCESS_PAUSE))
#define SYMPTOMS (BURSTS | SILENCES | K(SLOW_REQUESTS))
#define BACKLOGS (K(POOL_EXHAUSTION) | K(SHIFT) | K(BOTTLENECK))
#define QUEUES (BACKLOGS | K(LOCK_CONTENTION))
#define PEERS (K(OUTLIER_SOURCE) | K(REGRESSION))
#define ALL_THAT_STOPS (SYMPTOMS | K(LOCK_CONTENTION) | K(GC_PAUSE) | K(SAFEPOINT))

const FindingKinds STATED_KINDS = K(DEADLOCK) | K(RUNAWAY_THREAD) | K(THREAD_LEAK) |
                                  K(MEMORY_LEAK) | K(EXPLICIT_GC) | K(SAFEPOINT) |
                                  K(ALLOCATION_STALL) | K(GC_THRASHING) | K(PINNING) | PEERS;

/* clang-format off */
const FindingTraits FINDING_TRAITS[FINDING_KIND_COUNT] = {
    [FINDING_DEADLOCK] = {"deadlock", "a deadlock", SYMPTOMS | QUEUES | PEERS | K(STUCK_THREADS) | K(THREAD_LEAK) | K(MEMORY_LEAK) | K(PINNING), 0,
        "Take these locks in one order everywhere. Only a restart frees the threads."},
    [FINDING_RUNAWAY_THREAD] = {"runaway-thread", "a spinning thread", SYMPTOMS | QUEUES | PEERS | K(STUCK_THREADS), 0,
        "Look there for a loop that cannot end, or a regular expression that backtracks, and for the input that set it off."},
    [FINDING_THREAD_LEAK] = {"thread-leak", "a growing number of threads", K(STUCK_THREADS) | K(SHIFT) | K(MEMORY_LEAK) | K(BOTTLENECK), 0,
        "Share one executor, or shut each one down."},
    [FINDING_MEMORY_LEAK] = {"memory-leak", "growing memory", K(GC_THRASHING) | K(GC_PAUSE) | K(ALLOCATION_STALL) | SILENCES, 0,
        "Find what keeps those objects, such as a cache or a list of listeners without a bound."},
    [FINDING_EXPLICIT_GC] = {"explicit-gc", "calls of System.gc()", ALL_THAT_STOPS | K(GC_THRASHING) | K(SHIFT), 0,
        "Remove the call, or run with -XX:+ExplicitGCInvokesConcurrent."},
    [FINDING_SAFEPOINT] = {"safepoint", "long safepoints", ALL_THAT_STOPS | K(SHIFT) | K(POOL_EXHAUSTION), 0,
        "Find who asks for that operation; -Xlog:safepoint lists each one."},
    [FINDING_ALLOCATION_STALL] = {"allocation-stall", "allocation stalls", ALL_THAT_STOPS | BACKLOGS | K(GC_THRASHING), 0,
        "Allocate less there, or give the collector more heap (-Xmx) or more threads (-XX:ConcGCThreads)."},
    [FINDING_GC_THRASHING] = {"gc-thrashing", "constant garbage collection", ALL_THAT_STOPS | BACKLOGS, 0,
        "The heap is too small for what is live: keep less, or raise -Xmx."},
    [FINDING_PINNING] = {"pinning", "pinned virtual threads", SYMPTOMS | QUEUES | K(STUCK_THREADS), 0,
        "Move the blocking call out of the synchronized block, class initialiser or native frame above it."},
    [FINDING_STUCK_THREADS] = {"stuck-threads", "stuck threads", SYMPTOMS | QUEUES | PEERS, 0,
        "Give that call a timeout, and look at what it waits for."},
    [FINDING_POOL_EXHAUSTION] = {"pool-exhaustion", "an exhausted pool", SYMPTOMS | QUEUES, 0,
        "Make that call faster, give it a timeout, or make it without holding on to the pool. A larger pool only puts the trouble off."},
    [FINDING_REGRESSION] = {"regression", "a regression", K(BOTTLENECK), 0,
        "See what changed in that code, in its callers, or in its settings."},
    [FINDING_OUTLIER_SOURCE] = {"outlier-source", "a difference from its peers", K(BOTTLENECK), 0,
        "Compare its settings, version and traffic with theirs."},
    [FINDING_BOTTLENECK] = {"bottleneck", "a bottleneck", K(LOCK_CONTENTION) | K(SLOW_REQUESTS) | K(IO_WAIT) | K(EXCEPTION_SPIKE) | K(STALL), K(SHIFT) | BURSTS,
        "Shorten what is done there, or let more threads do it at once."},
    [FINDING_GC_PAUSE] = {"gc-pause", "long GC pauses", SYMPTOMS | K(LOCK_CONTENTION), 0,
        "See what is allocated just before, and how full the heap is; ZGC has no such pauses."},
    [FINDING_LOCK_CONTENTION] = {"lock-contention", "waits for a lock", SYMPTOMS | K(SHIFT), 0,
        "Do the slow part outside the lock."},
    [FINDING_SHIFT] = {"shift", "a change in the work", SYMPTOMS | K(SHIFT), 0,
        "See what changed at that time: a flag, a deployment, the traffic, or a service that it calls."},
    [FINDING_SLOW_REQUESTS] = {"slow-requests", "slow requests", 0, 0,
        "See which inputs take that path, and cache or bound what it does."},
    [FINDING_CPU_STARVATION] = {"cpu-starvation", "a lack of CPU", 0, SILENCES | K(SHIFT) | K(CPU_SPIKE),
        "Find the other processes, or give this one cores of its own."},
    [FINDING_PROCESS_PAUSE] = {"process-pause", "a standstill of the process", K(SLOW_REQUESTS), 0,
        "Look outside the JVM: swapping, a frozen container or virtual machine, a debugger."},
    [FINDING_STALL] = {"stall", "a stall", K(SLOW_REQUESTS), 0,
        "See what the threads wait for then, in the Busy profile."},
    [FINDING_CPU_SPIKE] = {"cpu-spike", "CPU spikes", K(SLOW_REQUESTS), 0,
        "Spread that work out, or move it off this process."},
    [FINDING_ALLOCATION_SPIKE] = {"allocation-spike", "bursts of allocation", K(SLOW_REQUESTS), 0,
        "Stream the data there instead of building it in memory."},
    [FINDING_IO_WAIT] = {"io-wait", "waits for I/O", K(SLOW_REQUESTS), 0,
        "Look at the other end at that time, and give the call a timeout."},
    [FINDING_EXCEPTION_SPIKE] = {"exception-spike", "a burst of exceptions", K(ALLOCATION_SPIKE) | K(CPU_SPIKE), 0,
        "Look in the logs of that time for what fails."},
};
/* clang-format on */

FindingKind finding_kind_named(Text name)
{
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && !text_is(name, FINDING_TRAITS[kind].name))
        kind++;
    return kind;
}
