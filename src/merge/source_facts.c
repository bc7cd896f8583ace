#include "merge/source_facts.h"

#include "merge/estimates/weights.h"

#include <inttypes.h>

enum { FACT_LIMIT = 40 };

/* Takes `value`'s text, unless the source has that fact already. */
static void add_fact(Dataset *dataset, Source *source, Text label, Buffer *value)
{
    bool is_new = value->size && source->facts.count < FACT_LIMIT;
    for (size_t i = 0; is_new && i < source->facts.count; i++)
        is_new = !text_equal(source->facts.items[i].label, label) ||
                 !text_equal(source->facts.items[i].value, buffer_as_text(value));
    if (is_new)
        VEC_PUSH(&source->facts,
                 (SourceFact){label, arena_copy(&dataset->storage, buffer_as_text(value))});
    value->size = 0;
}

static void describe_recorder(Buffer *out, const DecodedChunk *chunk)
{
    static const char *const names[PRODUCER_COUNT] = {"JDK Flight Recorder", "async-profiler",
                                                      "Datadog profiler", "perf"};
    buffer_string(out, names[chunk->producer]);
    Text version = decoded_setting(chunk, "jdk.ActiveRecording", "version");
    buffer_printf(out, "%s%.*s", version.size ? " " : "", TEXT_ARGS(version));
}

/* The JDK writes "20 ms". */
static int64_t period_ns(const DecodedChunk *chunk, const Piece *piece)
{
    int64_t ns = sampling_interval_ns(chunk, piece);
    return ns ? ns : decoded_time_setting(chunk, piece->type.data, "period");
}

static void describe_events(Buffer *out, const DecodedChunk *chunk, const Piece *piece,
                            int64_t interval_ns)
{
    const char *type = piece->type.data;
    buffer_string(out, type);
    if (interval_ns)
        buffer_printf(out, ", every %g ms", (double)interval_ns / MS_NS);
    static const char *const limits[][3] = {
        {"threshold", ", from ", ""},           {"throttle", ", at most ", ""},
        {"lock", ", one for each ", " ns"},     {"nativelock", ", one for each ", " ns"},
        {"alloc", ", one for each ", " bytes"}, {"nativemem", ", one for each ", " bytes"},
        {"ratelimit", ", at most ", "/s"}};
    for (size_t i = 0; i < LENGTH(limits); i++) {
        Text value = decoded_setting(chunk, type, limits[i][0]);
        if (value.size && value.data[0] >= '1' && value.data[0] <= '9')
            buffer_printf(out, "%s%.*s%s", limits[i][1], TEXT_ARGS(value), limits[i][2]);
    }
}

/* The latest that is known counts. */
static void take_resources(Resources *own, const DecodedChunk *chunk)
{
    const Resources *told = &chunk->resources;
    if (told->collector)
        own->collector = told->collector;
    if (told->cores)
        own->cores = told->cores;
    if (told->container_cores > 0)
        own->container_cores = told->container_cores;
    if (told->container_memory_bytes)
        own->container_memory_bytes = told->container_memory_bytes;
    if (told->heap_limit_bytes)
        own->heap_limit_bytes = told->heap_limit_bytes;
    /* async-profiler tells it only with each reading of the heap. */
    FOR_EACH_PIECE (piece, chunk)
        if (!own->heap_limit_bytes && chunk->producer != PRODUCER_JDK)
            own->heap_limit_bytes = segment_range(piece->segment, COLUMN_HEAP_LIMIT).most;
}

static void add_size(Dataset *dataset, Source *source, const char *label, int64_t bytes,
                     Buffer *text)
{
    if (bytes)
        units_append(text, (double)bytes, UNIT_BYTES);
    add_fact(dataset, source, text_of(label), text);
}

static void add_cores(Dataset *dataset, Source *source, const char *label, double cores,
                      Buffer *text)
{
    if (cores > 0)
        buffer_printf(text, "%.4g", cores);
    add_fact(dataset, source, text_of(label), text);
}

static void describe_resources(Dataset *dataset, Source *source, Buffer *text)
{
    const Resources *resources = &source->resources;
    buffer_string(text, COLLECTOR_NAMES[resources->collector]);
    add_fact(dataset, source, text_of("Collector"), text);
    add_size(dataset, source, "Heap limit", resources->heap_limit_bytes, text);
    add_cores(dataset, source, "Cores", (double)resources->cores, text);
    add_cores(dataset, source, "Container's cores", resources->container_cores, text);
    add_size(dataset, source, "Container's memory", resources->container_memory_bytes, text);
}

void source_facts_gather(Import *import)
{
    Dataset *dataset = import->dataset;
    Buffer text = {0};
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        Source *source = &dataset->sources.items[chunk->merged->source];
        if (chunk->has_identity && chunk->producer != PRODUCER_PERF)
            source->started_ms = chunk->jvm_start_ms;
        take_resources(&source->resources, chunk);
        buffer_text(&text, chunk->jvm);
        add_fact(dataset, source, text_of("JVM"), &text);
        describe_recorder(&text, chunk);
        add_fact(dataset, source, text_of("Recorder"), &text);
        FOR_EACH_PIECE (piece, chunk) {
            unsigned kind = piece->rule->target;
            if (!piece->table || !kind_is_builtin_profile(kind) || !piece_has_rows(piece))
                continue;
            int64_t interval_ns = kind_is_timed(kind) ? period_ns(chunk, piece) : 0;
            if (interval_ns)
                source->interval_ns[kind] = interval_ns;
            describe_events(&text, chunk, piece, interval_ns);
            add_fact(dataset, source, text_of(TABLE_TRAITS[kind].title), &text);
        }
    }
    for (size_t s = 0; s < dataset->sources.count; s++)
        describe_resources(dataset, &dataset->sources.items[s], &text);
    free(text.data);
}
