#include "import/chunk_facts.h"

#include "base/sort.h"

enum { SETTING_LIMIT = 1024, FACT_LIMIT_BYTES = 200, LONGEST_SILENCE_SECONDS = 3600 };

typedef struct {
    DecodedChunk *decoded;
    const JfrChunk *chunk;
    JfrPlan plan;
    const JfrEvents *events;
    size_t events_read;
    JfrValues values;
    Buffer scratch;
} Reader;

static void start_events(Reader *reader, const char *type_name)
{
    const JfrType *type = jfr_type_named(&reader->chunk->metadata, type_name);
    jfr_plan_init(&reader->plan, type);
    reader->events = jfr_chunk_events(reader->chunk, type);
    reader->events_read = 0;
}

static bool next_event(Reader *reader)
{
    while (reader->events_read < reader->events->count) {
        Cursor in = jfr_event_payload(reader->chunk, reader->events->items[reader->events_read++]);
        memset(reader->values, 0, sizeof reader->values);
        jfr_plan_read(&reader->plan, &in, reader->values);
        if (!in.failed)
            return true;
    }
    return false;
}

static Text peek_text(Reader *reader, unsigned slot)
{
    reader->scratch.size = 0;
    jfr_chunk_text(reader->chunk, reader->plan.bound[slot], reader->values[slot], &reader->scratch);
    return reader->scratch.size <= FACT_LIMIT_BYTES ? buffer_as_text(&reader->scratch)
                                                    : text_of("");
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
    start_events(reader, "jdk.JVMInformation");
    jfr_plan_bind(&reader->plan, PID, "pid", JFR_INTEGER);
    jfr_plan_bind(&reader->plan, START, "jvmStartTime", JFR_INTEGER);
    jfr_plan_bind(&reader->plan, VERSION, "jvmVersion", JFR_TEXT);
    if (!next_event(reader))
        return;
    DecodedChunk *decoded = reader->decoded;
    decoded->pid = CLAMP(reader->values[PID].integer, 0, INT32_MAX);
    decoded->jvm_start_ms = CLAMP(reader->values[START].integer, 0, INT64_MAX / MS_NS);
    decoded->has_identity = decoded->jvm_start_ms > 0;
    /* The rest names who built it. */
    Text version = peek_text(reader, VERSION);
    decoded->jvm = keep(reader, text_slice(version, 0, text_find(version, " for ")));
}

static bool is_useful_setting(Text name)
{
    static const char *const useful[] = {"event", "version", "jfropts", "interval", "wall",
                                         "alloc", "lock",    "period",  "throttle", "threshold"};
    for (size_t i = 0; i < LENGTH(useful); i++)
        if (text_is(name, useful[i]))
            return true;
    return false;
}

static void read_settings(Reader *reader)
{
    enum { TYPE, NAME, VALUE };
    start_events(reader, "jdk.ActiveSetting");
    jfr_plan_bind(&reader->plan, TYPE, "id", JFR_INTEGER);
    jfr_plan_bind(&reader->plan, NAME, "name", JFR_TEXT);
    jfr_plan_bind(&reader->plan, VALUE, "value", JFR_TEXT);
    while (reader->decoded->settings.count < SETTING_LIMIT && next_event(reader)) {
        const JfrType *type =
            jfr_type_by_id(&reader->chunk->metadata, (uint64_t)reader->values[TYPE].integer);
        Text name = peek_text(reader, NAME);
        if (!type || !is_useful_setting(name) ||
            !(event_rule_find(type->name, TARGET_LIMIT) ||
              text_is(type->name, "jdk.ActiveRecording")))
            continue;
        Setting setting = {.event = keep(reader, type->name), .name = keep(reader, name)};
        setting.value = keep(reader, peek_text(reader, VALUE));
        VEC_PUSH(&reader->decoded->settings, setting);
    }
}

/* Ticks from the chunk's start to its last event, leaving out wild ones after a long silence. */
static int64_t last_event_ticks(const JfrChunk *chunk)
{
    VEC(SortItem) times = {0};
    Cursor in = jfr_chunk_between(chunk, JFR_HEADER_BYTES, chunk->size);
    for (JfrRecord record; jfr_record_next(&in, &record);) {
        const JfrType *type = jfr_type_by_id(&chunk->metadata, record.type_id);
        if (record.type_id <= JFR_CHECKPOINT_TYPE || !type || !type->field_count ||
            !text_is(type->fields[0].name, "startTime"))
            continue;
        int64_t ticks =
            jfr_ticks_since_start(&chunk->header, (int64_t)cursor_varint(&record.payload));
        if (ticks > 0)
            VEC_PUSH(&times, (SortItem){ticks, 0});
    }
    sort_by_key(times.items, NULL, times.count);
    double longest_silence = (double)chunk->header.ticks_per_second * LONGEST_SILENCE_SECONDS;
    int64_t last = 0;
    for (size_t i = 0; i < times.count && (double)(times.items[i].key - last) <= longest_silence;
         i++)
        last = times.items[i].key;
    free(times.items);
    return last;
}

static void find_end(DecodedChunk *decoded, const JfrChunk *chunk)
{
    JfrHeader *header = &decoded->extent.header;
    double ticks_per_ns = (double)header->ticks_per_second / SECOND_NS;
    double clearly_after_end = (double)header->duration_ns * ticks_per_ns * 1.01;
    if (header->duration_ns == 0) {
        double ns = (double)last_event_ticks(chunk) / ticks_per_ns;
        header->duration_ns = (int64_t)LESSER(ns, (double)JFR_DURATION_LIMIT_NS) + 1;
    } else if (decoded->producer == PRODUCER_JDK &&
               (double)chunk->last_checkpoint_ticks > clearly_after_end &&
               (double)last_event_ticks(chunk) > clearly_after_end) {
        decoded->overrun_ticks = chunk->last_checkpoint_ticks;
    }
}

void chunk_facts_read(DecodedChunk *decoded, const JfrChunk *chunk)
{
    Reader reader = {.decoded = decoded, .chunk = chunk};
    decoded->producer = find_producer(&reader);
    decoded->has_default_state = pool_has_text(&reader, "jdk.types.ThreadState", "STATE_DEFAULT");
    read_identity(&reader);
    read_settings(&reader);
    find_end(decoded, chunk);
    free(reader.scratch.data);
}
