#include "merge/chunks/processes.h"

/* Two recorders see the JVM's library through different segments of it. */
#define LIBRARY_BYTES (INT64_C(64) << 20)
/* A recorder can start its next recording a moment before it has closed the last. */
#define HANDOVER_NS (10 * MS_NS)
#define NEXT_FILE_NS (100 * MS_NS)
enum {
    /* One recorder gives the process's start, and the other the end of the JVM's start-up. */
    SAME_START_MS = 1000,
    /* Lower ids come up again in every container. */
    FIRST_TELLING_ID = 1000,
    TELLING_THREADS = 2,
};

/* The chunks that one recorder wrote without a break. */
typedef struct {
    DecodedChunk *first, *last;
    const DecodedChunk *identity; /* a chunk that names the process, or NULL */
    int64_t jvm_address;          /* or 0 */
    TimeRange ns;
} Run;

typedef struct {
    VEC(Run) runs[PRODUCER_COUNT]; /* in order of time */
    const DecodedChunk *identity[PRODUCER_COUNT];
    int64_t jvm_address[PRODUCER_COUNT];
    KeyMap thread_names; /* by the system's id */
    Side side;
} Process;

/* Each outweighs all those before it. */
enum { SHARES_THREADS = 1, SAME_START = 2, SAME_FILE = 4, SAME_ADDRESS = 8 };

typedef struct {
    unsigned evidence;
    bool is_refuted;
    double distance; /* decides between equal evidence */
} Bond;

static Run run_from(DecodedChunk *first)
{
    Run run = {first, .ns = decoded_range_ns(first)};
    for (DecodedChunk *chunk = first; chunk; chunk = chunk->merged->successor) {
        run.last = chunk;
        run.identity = run.identity || !chunk->has_identity ? run.identity : chunk;
        run.jvm_address = run.jvm_address ? run.jvm_address : chunk->jvm_address;
        run.ns = range_hull(run.ns, decoded_range_ns(chunk));
    }
    return run;
}

typedef struct {
    size_t agreeing, telling, conflicting;
} ThreadMatch;

static ThreadMatch match_threads(const Process *process, const Run *run)
{
    ThreadMatch match = {0};
    for (size_t i = 0; i < run->first->thread_marks.count; i++) {
        ThreadMark mark = run->first->thread_marks.items[i];
        uint32_t name = key_map_get(&process->thread_names, mark.os_id);
        bool agrees = name == mark.name || (name != NO_ID && (!name || !mark.name));
        match.agreeing += agrees;
        match.telling += agrees && mark.os_id >= FIRST_TELLING_ID;
        match.conflicting += !agrees && name != NO_ID;
    }
    return match;
}

/* How far the later chunk's ticks are from where the earlier one's clock would have got. */
static double clock_drift_ns(const DecodedChunk *earlier, const DecodedChunk *later)
{
    const Outline *a = &earlier->outline, *b = &later->outline;
    double drift_ns = (double)outline_ticks_between(a, b) * earlier->merged->ns_per_tick -
                      (double)(b->start_ns - a->start_ns);
    return GREATER(drift_ns, -drift_ns);
}

/* One recorder writes one chunk at a time, and says the same of its process each time. */
static void weigh_own_recorder(const Process *process, const Run *run, Bond *bond)
{
    Producer producer = run->first->producer;
    const Run *last = &process->runs[producer].items[process->runs[producer].count - 1];
    const DecodedChunk *identity = process->identity[producer];
    int64_t address = process->jvm_address[producer];
    bool has_addresses = address && run->jvm_address, has_starts = identity && run->identity;
    if (decoded_range_ns(last->last).to > run->ns.from + HANDOVER_NS ||
        (has_addresses && address != run->jvm_address) ||
        (has_starts && (identity->pid != run->identity->pid ||
                        identity->jvm_start_ms != run->identity->jvm_start_ms))) {
        bond->is_refuted = true;
        return;
    }
    double drift_ns = clock_drift_ns(last->last, run->first);
    bool clock_runs_on = drift_ns <= SECOND_NS + (double)(run->ns.from - last->ns.from) / 1000;
    ThreadMatch threads = match_threads(process, run);
    bool has_threads = run->first->thread_marks.count && process->thread_names.count;
    /* The JDK's ticks count from its own start. The other recorders' are the machine's, and so run
     * on through a restart. */
    bool is_next = producer == PRODUCER_JDK || run->ns.from - last->ns.to <= NEXT_FILE_NS;
    bool shares_threads =
        has_threads ? threads.agreeing > threads.conflicting && (threads.telling || is_next)
                    : is_next;
    bond->evidence |= (has_addresses ? SAME_ADDRESS : 0) | (has_starts ? SAME_START : 0) |
                      (clock_runs_on && shares_threads ? SHARES_THREADS : 0);
    if (producer == PRODUCER_JDK)
        bond->distance = drift_ns;
}

/* jfrsync, IntelliJ and Datadog append their chunks to the JDK's of the same time. Returns how
 * many bytes before the run the nearest of those lies, far more if after it, or -1 for none. */
static double distance_in_file(const Process *process, const Run *run)
{
    double least = -1;
    for (size_t i = 0; i < process->runs[PRODUCER_JDK].count; i++) {
        const Run *host = &process->runs[PRODUCER_JDK].items[i];
        for (const DecodedChunk *chunk = host->first;
             chunk && range_length(range_overlap(host->ns, run->ns));
             chunk = chunk->merged->successor) {
            double bytes = (double)(run->first->outline.offset - chunk->outline.offset);
            bytes = bytes > 0 ? bytes : 1e15 - bytes;
            if (chunk->file_number == run->first->file_number && (least < 0 || bytes < least))
                least = bytes;
        }
    }
    return least;
}

static void weigh_jdk(const Process *process, const Run *run, Bond *bond)
{
    const DecodedChunk *identity = process->identity[PRODUCER_JDK];
    const Run *first = process->runs[PRODUCER_JDK].items,
              *last = first + process->runs[PRODUCER_JDK].count - 1;
    int64_t address = process->jvm_address[PRODUCER_JDK];
    bool has_addresses = address && run->jvm_address, has_starts = identity && run->identity;
    /* The JDK gives no pid before version 11. */
    if ((has_addresses && llabs(address - run->jvm_address) > LIBRARY_BYTES) ||
        (has_starts && identity->pid && identity->pid != run->identity->pid) ||
        (identity && (identity->jvm_start_ms - SAME_START_MS) * MS_NS > run->ns.to) ||
        (run->identity && (run->identity->jvm_start_ms - SAME_START_MS) * MS_NS > last->ns.to)) {
        bond->is_refuted = true;
        return;
    }
    ThreadMatch threads = match_threads(process, run);
    bool may_share = threads.agreeing >= threads.conflicting;
    bool is_at_once =
        range_length(range_overlap(run->ns, (TimeRange){first->ns.from, last->ns.to})) > 0;
    double bytes = may_share || has_addresses ? distance_in_file(process, run) : -1;
    bond->evidence |=
        (has_addresses ? SAME_ADDRESS : 0) | (bytes >= 0 ? SAME_FILE : 0) |
        (may_share && has_starts && identity->pid >= FIRST_TELLING_ID &&
                 llabs(identity->jvm_start_ms - run->identity->jvm_start_ms) <= SAME_START_MS
             ? SAME_START
             : 0) |
        (may_share && is_at_once && threads.telling >= TELLING_THREADS ? SHARES_THREADS : 0);
    bond->distance = GREATER(bytes, 0);
}

static Bond bond_between(const Process *process, const Run *run)
{
    Producer producer = run->first->producer;
    Bond bond = {.is_refuted = process->side != run->first->side};
    if (!bond.is_refuted && process->runs[producer].count)
        weigh_own_recorder(process, run, &bond);
    if (!bond.is_refuted && producer != PRODUCER_JDK && process->runs[PRODUCER_JDK].count)
        weigh_jdk(process, run, &bond);
    return bond.is_refuted ? (Bond){0} : bond;
}

/* The one process that the run is most bound to, or `count`. */
static size_t choose_process(const Process *processes, size_t count, const Run *run)
{
    size_t chosen = count;
    Bond best = {0};
    for (size_t i = 0; i < count && run->first->producer != PRODUCER_PERF; i++) {
        Bond bond = bond_between(&processes[i], run);
        int order = bond.evidence != best.evidence ? ORDER(bond.evidence, best.evidence)
                                                   : ORDER(best.distance, bond.distance);
        if (bond.evidence && order >= 0) {
            best = bond;
            chosen = order ? i : count;
        }
    }
    return chosen;
}

static void add_run(Process *process, uint32_t id, Run run)
{
    Producer producer = run.first->producer;
    VEC_PUSH(&process->runs[producer], run);
    if (run.identity)
        process->identity[producer] = run.identity;
    if (run.jvm_address)
        process->jvm_address[producer] = run.jvm_address;
    for (DecodedChunk *chunk = run.first; chunk; chunk = chunk->merged->successor) {
        chunk->merged->source = id;
        for (size_t i = 0; i < chunk->thread_marks.count; i++)
            key_map_put(&process->thread_names, chunk->thread_marks.items[i].os_id,
                        chunk->thread_marks.items[i].name);
    }
}

static void number_by_appearance(Import *import, size_t count)
{
    uint32_t *ids_plus_one = NEW_ARRAY(uint32_t, count), seen = 0;
    for (size_t i = 0; i < import->chunks.count; i++) {
        uint32_t *source = &import->chunks.items[i]->merged->source;
        if (!ids_plus_one[*source])
            ids_plus_one[*source] = ++seen;
        *source = ids_plus_one[*source] - 1;
    }
    free(ids_plus_one);
}

size_t processes_find(Import *import)
{
    Process *processes = NEW_ARRAY(Process, import->chunks.count);
    size_t count = 0;
    /* The JDK's runs go first, so that the other recorders' can find them. */
    for (int is_jdk = 1; is_jdk >= 0; is_jdk--) {
        for (size_t i = 0; i < import->chunks.count; i++) {
            DecodedChunk *first = import->chunks.items[i];
            if (first->merged->predecessor || (first->producer == PRODUCER_JDK) != is_jdk)
                continue;
            Run run = run_from(first);
            size_t chosen = choose_process(processes, count, &run);
            count += chosen == count;
            processes[chosen].side = first->side;
            add_run(&processes[chosen], (uint32_t)chosen, run);
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (Producer producer = PRODUCER_JDK; producer < PRODUCER_COUNT; producer++)
            free(processes[i].runs[producer].items);
        free(processes[i].thread_names.slots);
    }
    free(processes);
    number_by_appearance(import, count);
    return count;
}
