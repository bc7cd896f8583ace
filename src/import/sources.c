#include "import/sources.h"

#include "base/sort.h"

#include <assert.h>
#include <inttypes.h>

/* A shorter break in a recording is the pause between two of its chunks. */
#define BRIDGED_GAP_NS SECOND_NS
enum { SAME_START_MS = 1000, JFRSYNC_OPTIONS = 15 };

typedef struct {
    const DecodedChunk *identity; /* a chunk that names the process, or NULL */
    const DecodedChunk *last[PRODUCER_COUNT];
    Side side;
} Process;

typedef VEC(Process) Processes;

static const DecodedChunk *identity_of_run(const DecodedChunk *first)
{
    while (first && !first->has_identity)
        first = first->successor;
    return first;
}

static bool clock_runs_on(const DecodedChunk *earlier, const DecodedChunk *later)
{
    const JfrHeader *a = &earlier->extent.header, *b = &later->extent.header;
    double wall_ns = (double)(b->start_ns - a->start_ns);
    double drift_ns =
        (double)jfr_ticks_since_start(a, b->start_ticks) * earlier->ns_per_tick - wall_ns;
    return GREATER(drift_ns, -drift_ns) <= SECOND_NS + wall_ns / 1000;
}

static bool belongs_to(const Process *process, const DecodedChunk *first,
                       const DecodedChunk *identity)
{
    if (process->side != first->side)
        return false;
    /* One recorder writes one chunk at a time, which tells replicas that started together apart. */
    const DecodedChunk *last = process->last[first->producer];
    if (last && decoded_range_ns(last).to > decoded_range_ns(first).from + 10 * MS_NS)
        return false;
    if (!identity || !process->identity)
        return !identity && !process->identity && last && clock_runs_on(last, first);
    return identity->pid == process->identity->pid &&
           llabs(identity->jvm_start_ms - process->identity->jvm_start_ms) <= SAME_START_MS;
}

/* In jfrsync mode async-profiler leaves the process to the JDK's chunks, and appends its own. */
static const DecodedChunk *jfrsync_host(const Import *import, const DecodedChunk *first)
{
    long options = strtol(decoded_setting(first, "jdk.ActiveRecording", "jfropts").data, NULL, 10);
    if (first->producer != PRODUCER_ASPROF || (options & JFRSYNC_OPTIONS) != JFRSYNC_OPTIONS)
        return NULL;
    const DecodedChunk *host = NULL;
    for (size_t i = 0; i < import->chunks.count; i++) {
        const DecodedChunk *chunk = import->chunks.items[i];
        TimeRange range = decoded_range_ns(chunk), own = decoded_range_ns(first);
        bool is_before = chunk->extent.offset < first->extent.offset;
        if (chunk->producer == PRODUCER_JDK && chunk->file_number == first->file_number &&
            range.from < own.to && own.from < range.to &&
            (!host || (is_before && (chunk->extent.offset > host->extent.offset ||
                                     host->extent.offset > first->extent.offset))))
            host = chunk;
    }
    return host;
}

static void assign_run(Processes *processes, DecodedChunk *first, const DecodedChunk *host)
{
    const DecodedChunk *identity = identity_of_run(first);
    size_t index = host ? host->source : 0;
    while (!host && index < processes->count &&
           !belongs_to(&processes->items[index], first, identity))
        index++;
    if (index >= processes->count) {
        index = processes->count;
        VEC_PUSH(processes, (Process){.identity = identity, .side = first->side});
    }
    for (DecodedChunk *chunk = first; chunk; chunk = chunk->successor) {
        chunk->source = (uint32_t)index;
        processes->items[index].last[chunk->producer] = chunk;
    }
}

static void name_source(Dataset *dataset, Source *source, const Process *process,
                        const DecodedChunk *first)
{
    Buffer text = {0};
    Text file = text_of(path_base_name(first->file.data));
    buffer_text(&text, first->process_name.size ? first->process_name
                                                : text_slice(file, 0, text_find(file, ".jfr")));
    if (process->identity && process->identity->pid)
        buffer_printf(&text, " (pid %" PRId64 ")", process->identity->pid);
    source->name = arena_copy(&dataset->storage, buffer_as_text(&text));
    free(text.data);
}

/* Sources from one file, or from containers that all have pid 1, would otherwise read alike. */
static void make_names_distinct(Dataset *dataset)
{
    Interner *names = interner_new();
    uint32_t *uses = NEW_ARRAY(uint32_t, dataset->sources.count);
    Buffer text = {0};
    for (size_t i = 0; i < dataset->sources.count; i++) {
        Text *name = &dataset->sources.items[i].name;
        uint32_t use = ++uses[interner_add(names, name->data, name->size)];
        text.size = 0;
        buffer_printf(&text, "%.*s #%" PRIu32, TEXT_ARGS(*name), use);
        if (use > 1)
            *name = arena_copy(&dataset->storage, buffer_as_text(&text));
    }
    free(text.data);
    free(uses);
    interner_free(names);
}

/* Chunks come in order of their starts, so each extends its source's last period or opens one. */
static void find_periods(Import *import, const Processes *processes)
{
    Dataset *dataset = import->dataset;
    size_t count = import->chunks.count;
    VEC(TimeRange) periods = {0};
    size_t *period_of = NEW_ARRAY(size_t, count),
           *last_period = NEW_ARRAY(size_t, processes->count);
    for (size_t i = 0; i < count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        Source *source = &dataset->sources.items[chunk->source];
        bool is_first = !source->name.data;
        if (is_first) {
            name_source(dataset, source, &processes->items[chunk->source], chunk);
            source->side = chunk->side;
            if (import->options->align_starts)
                source->shift_ms = (import->chunks.items[0]->extent.header.start_ns -
                                    chunk->extent.header.start_ns) /
                                   MS_NS;
        }
        chunk->shift_ns = source->shift_ms * MS_NS;
        TimeRange range = decoded_range_ns(chunk);
        if (is_first || !periods.count ||
            range.from > periods.items[last_period[chunk->source]].to + BRIDGED_GAP_NS) {
            last_period[chunk->source] = periods.count;
            VEC_PUSH(&periods, range);
        }
        TimeRange *period = &periods.items[period_of[i] = last_period[chunk->source]];
        period->to = GREATER(period->to, range.to);
    }
    import->span_ns[SIDE_BASELINE] = import->span_ns[SIDE_TARGET] = (TimeRange){INT64_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        TimeRange period = chunk->period_ns = periods.items[period_of[i]];
        import->span_ns[chunk->side] = range_hull(import->span_ns[chunk->side], period);
        Source *source = &dataset->sources.items[chunk->source];
        TimeRange ms = {floor_divide(period.from, MS_NS), ceiling_divide(period.to, MS_NS)};
        if (!source->recorded_ms.count ||
            source->recorded_ms.items[source->recorded_ms.count - 1].from != ms.from)
            VEC_PUSH(&source->recorded_ms, ms);
    }
    free(periods.items);
    free(period_of);
    free(last_period);
}

void sources_assign(Import *import)
{
    Processes processes = {0};
    /* Guests come second, when their hosts have a source. */
    for (int guests = 0; guests <= 1; guests++) {
        for (size_t i = 0; i < import->chunks.count; i++) {
            DecodedChunk *first = import->chunks.items[i];
            const DecodedChunk *host = first->predecessor ? NULL : jfrsync_host(import, first);
            if (!first->predecessor && (host != NULL) == guests)
                assign_run(&processes, first, host);
        }
    }
    assert(processes.items);
    for (size_t i = 0; i < processes.count; i++)
        VEC_PUSH(&import->dataset->sources, (Source){0});
    find_periods(import, &processes);
    make_names_distinct(import->dataset);
    free(processes.items);
}

typedef struct {
    Thread thread;
    uint32_t first_id; /* in order of arrival */
} ThreadEntry;

static int compare_threads(const void *left, const void *right)
{
    const Thread *a = left, *b = right;
    int order = ORDER(a->source, b->source);
    order = order ? order : text_compare(a->name, b->name);
    return order ? order : ORDER(a->tid, b->tid);
}

void sources_number_threads(Import *import)
{
    Dataset *dataset = import->dataset;
    unsigned *producers = NEW_ARRAY(unsigned, dataset->sources.count);
    for (size_t c = 0; c < import->chunks.count; c++)
        producers[import->chunks.items[c]->source] |= 1u << import->chunks.items[c]->producer;

    /* Each chunk names most threads again, so they are told apart before they are sorted. */
    Interner *known = interner_new();
    Buffer key = {0};
    VEC(ThreadEntry) entries = {0};
    for (size_t c = 0; c < import->chunks.count; c++) {
        DecodedChunk *chunk = import->chunks.items[c];
        /* The JDK's key is a counter; the other producers' is the OS id, which joins them. */
        bool is_jdk = chunk->producer == PRODUCER_JDK;
        bool joins =
            is_jdk && !import->options->style.as_text && bits_count(producers[chunk->source]) > 1;
        for (size_t i = 0; i < chunk->threads.count; i++) {
            ChunkThread *thread = &chunk->threads.items[i];
            int64_t tid = is_jdk && !thread->is_known ? 0
                          : joins && thread->os_id    ? thread->os_id
                                                      : (int64_t)thread->key;
            key.size = 0;
            buffer_varint(&key, chunk->source);
            buffer_varint(&key, (uint64_t)tid);
            buffer_text(&key, thread->name);
            thread->final_id = interner_add(known, key.data, key.size);
            if (thread->final_id == entries.count)
                VEC_PUSH(&entries,
                         (ThreadEntry){{thread->name, tid, chunk->source}, thread->final_id});
        }
    }
    VEC_SORT(&entries, compare_threads);
    uint32_t *final_ids = NEW_ARRAY(uint32_t, entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        Thread thread = entries.items[i].thread;
        thread.name = arena_copy(&dataset->storage, thread.name);
        VEC_PUSH(&dataset->threads, thread);
        final_ids[entries.items[i].first_id] = (uint32_t)i;
    }
    for (size_t c = 0; c < import->chunks.count; c++) {
        ChunkThread *threads = import->chunks.items[c]->threads.items;
        for (size_t i = 0; i < import->chunks.items[c]->threads.count; i++)
            threads[i].final_id = final_ids[threads[i].final_id];
    }
    interner_free(known);
    free(key.data);
    free(final_ids);
    free(entries.items);
    free(producers);
}
