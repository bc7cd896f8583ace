#include "readers/jfr/chunk_facts.h"

#include "formats/jfr/event_reader.h"
#include "readers/jfr/parks.h"
#include "readers/request_names.h"

enum { SETTING_LIMIT = 1024, FACT_LIMIT_BYTES = 200 };

typedef struct {
    DecodedChunk *decoded;
    const JfrChunk *chunk;
    JfrEventReader events;
    Buffer scratch;
} Reader;

static JfrPlan *start_events(Reader *reader, const char *type_name)
{
    return jfr_event_reader_start(&reader->events, reader->chunk,
                                  jfr_type_named(&reader->chunk->metadata, type_name));
}

/* Into the scratch buffer. False if it is null. */
static bool load_text(Reader *reader, unsigned slot)
{
    reader->scratch.size = 0;
    return jfr_chunk_text(reader->chunk, reader->events.plan.bound[slot],
                          reader->events.values[slot], &reader->scratch);
}

static Text whole_text(Reader *reader, unsigned slot)
{
    load_text(reader, slot);
    return buffer_as_text(&reader->scratch);
}

static Text peek_text(Reader *reader, unsigned slot)
{
    Text text = whole_text(reader, slot);
    return text.size <= FACT_LIMIT_BYTES ? text : text_of("");
}

static Text keep(Reader *reader, Text text)
{
    return arena_copy(&reader->decoded->storage, text);
}

static bool pool_has_text(Reader *reader, const char *type_name, const char *wanted)
{
    JfrField key_field = {.type = jfr_type_named(&reader->chunk->metadata, type_name),
                          .pooled = true};
    const JfrPool *pool = jfr_chunk_pool(reader->chunk, key_field.type);
    for (size_t i = 0; i < pool->constants.count; i++) {
        reader->scratch.size = 0;
        JfrValue key = {.integer = (int64_t)pool->constants.items[i].key};
        jfr_chunk_text(reader->chunk, &key_field, key, &reader->scratch);
        if (text_is(buffer_as_text(&reader->scratch), wanted))
            return true;
    }
    return false;
}

/* By what it declares, because a user can name a JDK recording anything. */
static Producer find_producer(Reader *reader)
{
    const JfrMetadata *metadata = &reader->chunk->metadata;
    if (jfr_type_named(metadata, "datadog.ExecutionSample"))
        return PRODUCER_DATADOG;
    if (jfr_type_named(metadata, "profiler.types.LogLevel") ||
        pool_has_text(reader, "jdk.types.FrameType", "Kernel"))
        return PRODUCER_ASPROF;
    return PRODUCER_JDK;
}

static void read_identity(Reader *reader)
{
    enum { PID, START, VERSION };
    JfrPlan *plan = start_events(reader, "jdk.JVMInformation");
    jfr_plan_bind(plan, PID, "pid", JFR_INTEGER);
    jfr_plan_bind(plan, START, "jvmStartTime", JFR_INTEGER);
    jfr_plan_bind(plan, VERSION, "jvmVersion", JFR_TEXT);
    if (!jfr_event_reader_next(&reader->events))
        return;
    DecodedChunk *decoded = reader->decoded;
    decoded->pid = CLAMP(reader->events.values[PID].integer, 0, INT32_MAX);
    decoded->jvm_start_ms = CLAMP(reader->events.values[START].integer, 0, INT64_MAX / MS_NS);
    decoded->has_identity = decoded->jvm_start_ms > 0;
    /* The rest names who built it. */
    Text version = peek_text(reader, VERSION);
    decoded->jvm = keep(reader, text_slice(version, 0, text_find(version, " for ")));
}

static void read_jvm_address(Reader *reader)
{
    enum { NAME, ADDRESS };
    JfrPlan *plan = start_events(reader, "jdk.NativeLibrary");
    jfr_plan_bind(plan, NAME, "name", JFR_TEXT);
    jfr_plan_bind(plan, ADDRESS, "baseAddress", JFR_INTEGER);
    while (!reader->decoded->jvm_address && jfr_event_reader_next(&reader->events)) {
        Text name = whole_text(reader, NAME);
        if (text_ends_with(name, "/libjvm.so") || text_ends_with(name, "/libjvm.dylib"))
            reader->decoded->jvm_address = GREATER(reader->events.values[ADDRESS].integer, 0);
    }
}

/* Of the first such event; 0 if there is none. The JVM writes -1 for "no limit". */
static int64_t read_number(Reader *reader, const char *type_name, const char *field)
{
    jfr_plan_bind(start_events(reader, type_name), 0, field, JFR_INTEGER);
    int64_t number = jfr_event_reader_next(&reader->events) ? reader->events.values[0].integer : 0;
    return GREATER(number, 0);
}

static Collector read_collector(Reader *reader)
{
    /* Parallel can have Serial's old collector, so the young one is asked first. */
    static const struct {
        const char *field, *prefix;
        Collector collector;
    } signs[] = {
        {"youngCollector", "ParallelScavenge", COLLECTOR_PARALLEL},
        {"oldCollector", "Serial", COLLECTOR_SERIAL},
        {"oldCollector", "ConcurrentMarkSweep", COLLECTOR_CMS},
        {"oldCollector", "G1", COLLECTOR_G1},
        {"oldCollector", "Z", COLLECTOR_Z},
        {"oldCollector", "Shenandoah", COLLECTOR_SHENANDOAH},
    };
    for (size_t i = 0; i < LENGTH(signs); i++) {
        jfr_plan_bind(start_events(reader, "jdk.GCConfiguration"), 0, signs[i].field, JFR_TEXT);
        if (jfr_event_reader_next(&reader->events) &&
            text_starts_with(peek_text(reader, 0), signs[i].prefix))
            return signs[i].collector;
    }
    return COLLECTOR_UNKNOWN;
}

static void read_resources(Reader *reader)
{
    const char *container = "jdk.ContainerConfiguration";
    Resources *resources = &reader->decoded->resources;
    int64_t cores = read_number(reader, "jdk.CPUInformation", "hwThreads");
    int64_t quota = read_number(reader, container, "cpuQuota");
    int64_t slice = read_number(reader, container, "cpuSlicePeriod");
    resources->collector = read_collector(reader);
    resources->heap_limit_bytes = read_number(reader, "jdk.GCHeapConfiguration", "maxSize");
    resources->cores = LESSER(cores, UINT16_MAX);
    resources->container_cores = slice ? (double)quota / (double)slice : 0;
    resources->container_memory_bytes = read_number(reader, container, "memoryLimit");
}

static bool is_useful_setting(Text name)
{
    static const char *const useful[] = {
        "event",     "engine",     "version",   "begin", "interval", "wall",     "alloc",    "lock",
        "nativemem", "nativelock", "ratelimit", "trace", "period",   "throttle", "threshold"};
    for (size_t i = 0; i < LENGTH(useful); i++)
        if (text_is(name, useful[i]))
            return true;
    return false;
}

static void read_settings(Reader *reader)
{
    enum { TYPE, NAME, VALUE };
    DecodedChunk *decoded = reader->decoded;
    JfrPlan *plan = start_events(reader, "jdk.ActiveSetting");
    jfr_plan_bind(plan, TYPE, "id", JFR_INTEGER);
    jfr_plan_bind(plan, NAME, "name", JFR_TEXT);
    jfr_plan_bind(plan, VALUE, "value", JFR_TEXT);
    while (decoded->settings.count < SETTING_LIMIT && jfr_event_reader_next(&reader->events)) {
        const JfrType *type =
            jfr_type_by_id(&reader->chunk->metadata, (uint64_t)reader->events.values[TYPE].integer);
        Text name = peek_text(reader, NAME);
        bool is_switch = text_is(name, "enabled");
        if (type && text_is(type->name, "jdk.MethodTrace") && text_is(name, "filter")) {
            decoded->traces_parks |= parks_are_traced_by(whole_text(reader, VALUE));
            continue;
        }
        /* async-profiler's is empty when it is on, and null when it is off. */
        if (type && text_is(type->name, "jdk.ActiveRecording") && text_is(name, "filter"))
            decoded->leaves_wall_gaps |= load_text(reader, VALUE);
        if (!type || !(is_switch || is_useful_setting(name)))
            continue;
        TargetSet targets = event_rule_targets(type->name);
        if (is_switch) {
            *(text_is(peek_text(reader, VALUE), "true") ? &decoded->enabled_targets
                                                        : &decoded->disabled_targets) |= targets;
        } else if (targets || is_application_event(type->name) ||
                   text_is(type->name, "jdk.ActiveRecording")) {
            Setting setting = {.event = keep(reader, type->name), .name = keep(reader, name)};
            setting.value = keep(reader, peek_text(reader, VALUE));
            VEC_PUSH(&decoded->settings, setting);
        }
    }
}

/* async-profiler knows only the carriers, but names the method that runs a virtual thread. */
static bool names_continuations(const JfrChunk *chunk)
{
    static const char method[] = "runContinuation";
    const JfrPool *pool =
        jfr_chunk_pool(chunk, jfr_type_named(&chunk->metadata, "jdk.types.Symbol"));
    for (size_t i = 0; i < pool->constants.count; i++)
        if (pool->sizes.items[i] == strlen(method) + 2 && /* with its tag and its length */
            text_ends_with(jfr_pool_bytes(chunk, pool, i), method))
            return true;
    return false;
}

void chunk_facts_read(DecodedChunk *decoded, const JfrChunk *chunk)
{
    Reader reader = {.decoded = decoded, .chunk = chunk};
    decoded->producer = find_producer(&reader);
    decoded->has_default_state = pool_has_text(&reader, "jdk.types.ThreadState", "STATE_DEFAULT");
    decoded->has_virtual_threads = decoded->producer != PRODUCER_JDK && names_continuations(chunk);
    /* A fork of async-profiler writes sleeps as this type, which no profile takes. */
    decoded->leaves_wall_gaps = jfr_type_named(&chunk->metadata, "profiler.WallClockSleeping");
    read_identity(&reader);
    read_jvm_address(&reader);
    read_resources(&reader);
    read_settings(&reader);
    free(reader.scratch.data);
}
