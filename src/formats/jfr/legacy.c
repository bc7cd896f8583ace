#include "formats/jfr/legacy.h"

#include "base/sort.h"
#include "formats/jfr/legacy_metadata.h"
#include "formats/jfr/strings.h"
#include "formats/jfr/writer.h"

enum { RECORD_HEAD_BYTES = 8, FRACTION_UNIT = 11, FIELD_LIMIT = 1 << 20 };

/* The old and new name of a type, then of its fields. */
/* clang-format off */
static const char *const RENAMES[][8] = {
    {"Thread", "java.lang.Thread", "name", "osName"},
    {"Class", "java.lang.Class"},
    {"Method", "jdk.types.Method", "class", "type", "signature", "descriptor"},
    {"StackTrace", "jdk.types.StackTrace"},
    {"ThreadState", "jdk.types.ThreadState"},
    {"FrameType", "jdk.types.FrameType"},
    {"GCCause", "jdk.types.GCCause"},
    {"GCName", "jdk.types.GCName"},
    {"GCWhen", "jdk.types.GCWhen"},
    {"VMOperationType", "jdk.types.VMOperationType"},
    {"", "struct", "line", "lineNumber", "bci", "bytecodeIndex"},
    {"vm/prof/execution_sample", "jdk.ExecutionSample", "thread", "sampledThread", "stacktrace", "stackTrace"},
    {"java/object_alloc_in_new_TLAB", "jdk.ObjectAllocationInNewTLAB", "class", "objectClass"},
    {"java/object_alloc_outside_TLAB", "jdk.ObjectAllocationOutsideTLAB", "class", "objectClass"},
    {"java/monitor_enter", "jdk.JavaMonitorEnter", "klass", "monitorClass"},
    {"java/monitor_wait", "jdk.JavaMonitorWait", "klass", "monitorClass"},
    {"java/thread_park", "jdk.ThreadPark", "klass", "parkedClass"},
    {"java/thread_sleep", "jdk.ThreadSleep"},
    {"java/file_read", "jdk.FileRead"},
    {"java/file_write", "jdk.FileWrite"},
    {"java/socket_read", "jdk.SocketRead"},
    {"java/socket_write", "jdk.SocketWrite"},
    {"java/exception_throw", "jdk.JavaExceptionThrow"},
    {"java/error_throw", "jdk.JavaErrorThrow"},
    {"vm/gc/phases/pause", "jdk.GCPhasePause"},
    {"vm/gc/collector/garbage_collection", "jdk.GarbageCollection"},
    {"vm/gc/heap/summary", "jdk.GCHeapSummary"},
    {"vm/runtime/execute_vm_operation", "jdk.ExecuteVMOperation"},
    {"os/processor/cpu_load", "jdk.CPULoad"},
    {"vm/info", "jdk.JVMInformation"},
};
/* clang-format on */

/* Keys are reused within a chunk, so each definition gets a new one: its place in sorted order. */
typedef struct {
    uint32_t pool;
    uint64_t key;
    int64_t ticks;
    Cursor value;
} Definition;

typedef struct {
    LegacyMetadata metadata;
    JfrWriter writer;
    VEC(Definition) definitions;
    bool is_indexed;
} Rewriter;

static const char *const *renames_of(Text type)
{
    static const char *const none[3] = {NULL};
    for (size_t i = 0; i < LENGTH(RENAMES); i++)
        if (text_is(type, RENAMES[i][0]))
            return RENAMES[i];
    return none;
}

/* Structures, then pools, then event types. */
static uint64_t pool_type_id(const LegacyMetadata *metadata, size_t index)
{
    return JFR_ID_FIRST_FREE + metadata->structures.count + index;
}

static uint64_t event_type_id(const LegacyMetadata *metadata, size_t index)
{
    return pool_type_id(metadata, metadata->pools.count + index);
}

/* The index of the pool that a field's number is a key into, or NO_ID. */
static uint32_t pool_of(const LegacyMetadata *metadata, const LegacyField *field)
{
    bool is_unit = field->content < LEGACY_THREAD_POOL || field->content == FRACTION_UNIT;
    return is_unit || field->data > LEGACY_U64 ? NO_ID
                                               : key_map_get(&metadata->pool_by_id, field->content);
}

static void declare_field(Rewriter *r, const LegacyField *field, const char *const *renames)
{
    static const uint64_t simple_types[] = {[LEGACY_FLOAT] = JFR_ID_FLOAT,
                                            [LEGACY_DOUBLE] = JFR_ID_DOUBLE,
                                            [LEGACY_UTF] = JFR_ID_STRING,
                                            [LEGACY_STRING] = JFR_ID_STRING};
    Text name = field->name;
    for (size_t i = 2; renames[i]; i += 2)
        if (text_is(field->name, renames[i]))
            name = text_of(renames[i + 1]);
    uint32_t pool = pool_of(&r->metadata, field);
    uint64_t type = pool != NO_ID                  ? pool_type_id(&r->metadata, pool)
                    : field->data == LEGACY_STRUCT ? JFR_ID_FIRST_FREE + field->structure
                    : field->data <= LEGACY_U64    ? JFR_ID_LONG
                                                   : simple_types[field->data];
    jfr_writer_field(&r->writer, name, type,
                     (pool != NO_ID ? JFR_FIELD_POOLED : 0) |
                         (field->is_list ? JFR_FIELD_ARRAY : 0));
}

/* The fields that an event has before those of its structure. Returns how many. */
static size_t leading_fields(const LegacyType *event, LegacyField fields[4])
{
    enum { U32 = 6 };
    size_t count = 0;
    fields[count++] = (LegacyField){text_of("startTime")};
    if (event->has_start)
        fields[count++] = (LegacyField){text_of("duration")};
    if (event->has_thread)
        fields[count++] = (LegacyField){text_of("eventThread"), U32, .content = LEGACY_THREAD_POOL};
    if (event->has_stack)
        fields[count++] =
            (LegacyField){text_of("stackTrace"), LEGACY_U64, .content = LEGACY_STACK_POOL};
    return count;
}

static void declare_type(Rewriter *r, uint64_t id, const LegacyType *type, bool is_event)
{
    LegacyField leading[4];
    size_t leading_count = is_event ? leading_fields(type, leading) : 0;
    LegacyStructure structure = r->metadata.structures.items[type->structure];
    const char *const *renames = renames_of(type->name);
    jfr_writer_type(&r->writer, id, renames[1] ? text_of(renames[1]) : type->name,
                    leading_count + structure.field_count);
    for (size_t i = 0; i < leading_count; i++)
        declare_field(r, &leading[i], renames);
    for (size_t i = 0; i < structure.field_count; i++)
        declare_field(r, &r->metadata.fields.items[structure.first_field + i], renames);
}

/* Many types can share one large structure, which would multiply the input. */
static bool declare_types(Rewriter *r, Error *err)
{
    const LegacyMetadata *metadata = &r->metadata;
    size_t pools_end = metadata->structures.count + metadata->pools.count;
    for (size_t i = 0; i < pools_end + metadata->events.count; i++) {
        LegacyType type = i >= pools_end ? metadata->events.items[i - pools_end]
                          : i >= metadata->structures.count
                              ? metadata->pools.items[i - metadata->structures.count]
                              : (LegacyType){.name = text_of(""), .structure = i};
        declare_type(r, JFR_ID_FIRST_FREE + i, &type, i >= pools_end);
        if (r->writer.string_count > FIELD_LIMIT ||
            r->writer.strings.size > 64 * (size_t)FIELD_LIMIT)
            return error_set(err, "the metadata declares too many fields");
    }
    return true;
}

static int compare_definitions(const void *left, const void *right)
{
    const Definition *a = left, *b = right;
    int order = a->pool != b->pool ? ORDER(a->pool, b->pool) : ORDER(a->key, b->key);
    order = order ? order : ORDER(a->ticks, b->ticks);
    return order ? order : ORDER((uintptr_t)a->value.at, (uintptr_t)b->value.at);
}

/* Of the first definition at or after `ticks`, else of the last. Threads keep their OS ids. */
static uint64_t new_key(const Rewriter *r, uint32_t pool, uint64_t key, int64_t ticks)
{
    if (!r->is_indexed || r->metadata.pools.items[pool].id == LEGACY_THREAD_POOL)
        return key;
    const Definition wanted = {pool, key, ticks}, *all = r->definitions.items;
    size_t at;
    BISECT(at, r->definitions.count, compare_definitions(&all[at], &wanted) < 0);
    if (at < r->definitions.count && all[at].pool == pool && all[at].key == key)
        return at + 1;
    return at && all[at - 1].pool == pool && all[at - 1].key == key ? at : 0;
}

/* Keys are read without a sign, so that fields of different types agree on them. */
static uint64_t read_integer(Cursor *in, unsigned data, bool is_key)
{
    unsigned size = data ? 1u << (LESSER(data, LEGACY_U64) - 1) / 2 : 1;
    uint64_t value = cursor_big_endian(in, size), sign = UINT64_C(1) << (8 * size - 1);
    return data % 2 && !is_key ? (value ^ sign) - sign : value;
}

static void copy_structure(Rewriter *r, Cursor *in, Buffer *out, size_t index, int64_t ticks,
                           unsigned depth);

static void copy_field(Rewriter *r, Cursor *in, Buffer *out, const LegacyField *field,
                       int64_t ticks, unsigned depth)
{
    uint32_t pool = pool_of(&r->metadata, field);
    size_t count = field->is_list ? legacy_count(in) : 1;
    if (field->is_list)
        buffer_varint(out, count);
    for (; count && !in->failed; count--) {
        if (field->data <= LEGACY_U64) {
            uint64_t value = read_integer(in, field->data, pool != NO_ID);
            buffer_varint(out, pool == NO_ID ? value : new_key(r, pool, value, ticks));
        } else if (field->data <= LEGACY_DOUBLE) {
            buffer_text(out, cursor_bytes(in, field->data == LEGACY_FLOAT ? 4 : 8));
        } else if (field->data == LEGACY_UTF) {
            jfr_write_string(out, legacy_utf(in));
        } else if (field->data == LEGACY_STRING) {
            size_t units = legacy_count(in);
            buffer_byte(out, JFR_STRING_UTF16);
            for (buffer_varint(out, units); units; units--)
                buffer_varint(out, cursor_big_endian(in, 2));
        } else {
            copy_structure(r, in, out, field->structure, ticks, depth + 1);
        }
    }
}

static void copy_structure(Rewriter *r, Cursor *in, Buffer *out, size_t index, int64_t ticks,
                           unsigned depth)
{
    LegacyStructure structure = r->metadata.structures.items[index];
    if (depth > JFR_NESTING_LIMIT || (depth && !structure.field_count))
        cursor_fail(in);
    for (size_t i = 0; i < structure.field_count && !in->failed; i++)
        copy_field(r, in, out, &r->metadata.fields.items[structure.first_field + i], ticks, depth);
}

static bool index_checkpoint(Rewriter *r, Cursor in)
{
    int64_t ticks = (int64_t)cursor_big_endian(&in, 8);
    cursor_bytes(&in, 8); /* link */
    while (cursor_left(&in)) {
        uint32_t pool = key_map_get(&r->metadata.pool_by_id, cursor_big_endian(&in, 4));
        for (size_t count = legacy_count(&in); count && !in.failed; count--) {
            if (pool == NO_ID)
                return false;
            const LegacyType *type = &r->metadata.pools.items[pool];
            Definition definition = {pool, read_integer(&in, type->key_data, true), ticks};
            definition.value = in;
            copy_structure(r, &in, &r->writer.event, type->structure, ticks, 0);
            r->writer.event.size = 0;
            if (!in.failed)
                VEC_PUSH(&r->definitions, definition);
        }
    }
    return !in.failed;
}

static void copy_constants(Rewriter *r)
{
    VEC_SORT(&r->definitions, compare_definitions);
    r->is_indexed = true;
    for (size_t i = 0; i < r->definitions.count; i++) {
        Definition definition = r->definitions.items[i];
        const LegacyType *pool = &r->metadata.pools.items[definition.pool];
        jfr_writer_constant(&r->writer, pool_type_id(&r->metadata, definition.pool),
                            pool->id == LEGACY_THREAD_POOL ? definition.key : i + 1);
        copy_structure(r, &definition.value, &r->writer.constants, pool->structure,
                       definition.ticks, 0);
    }
}

/* An event that is cut short stays so, and is reported as any other would be. */
static void copy_event(Rewriter *r, Cursor in, uint32_t index)
{
    const LegacyType *type = &r->metadata.events.items[index];
    Buffer *out = &r->writer.event;
    uint64_t end = cursor_big_endian(&in, 8),
             start = type->has_start ? cursor_big_endian(&in, 8) : end;
    buffer_varint(out, start);
    if (type->has_start)
        buffer_varint(out, end - start);
    LegacyField leading[4];
    for (size_t i = 1 + type->has_start, count = leading_fields(type, leading); i < count; i++)
        copy_field(r, &in, out, &leading[i], (int64_t)end, 0);
    copy_structure(r, &in, out, type->structure, (int64_t)end, 0);
    out->size = in.failed ? 0 : out->size;
    jfr_writer_end_event(&r->writer, event_type_id(&r->metadata, index));
}

static bool next_record(Cursor *in, JfrRecord *record)
{
    Cursor head = *in;
    uint64_t size = cursor_big_endian(&head, 4);
    record->type_id = cursor_big_endian(&head, 4);
    if (size < RECORD_HEAD_BYTES || size > cursor_left(in))
        return false;
    in->at += size;
    record->payload = (Cursor){head.at, in->at, false};
    return true;
}

static JfrChunk *rewrite(Rewriter *r, JfrHeader header, Cursor records, Error *err)
{
    JfrRecord record;
    bool has_all_constants = true;
    for (Cursor in = records; next_record(&in, &record);)
        if (record.type_id == JFR_CHECKPOINT_TYPE)
            has_all_constants &= index_checkpoint(r, record.payload);
    copy_constants(r);
    while (next_record(&records, &record)) {
        uint32_t index = key_map_get(&r->metadata.event_by_id, record.type_id);
        if (record.type_id > JFR_CHECKPOINT_TYPE && index != NO_ID)
            copy_event(r, record.payload, index);
    }
    Buffer bytes = jfr_writer_finish(&r->writer, &header);
    JfrChunk *chunk =
        jfr_header_check(&header, err) ? jfr_chunk_new(&header, bytes.data, bytes.size, err) : NULL;
    if (!chunk) {
        free(bytes.data);
        return NULL;
    }
    chunk->owned_data = bytes.data;
    chunk->unread_bytes = cursor_left(&records);
    if (!has_all_constants)
        chunk->has_broken_constants =
            !error_set(&chunk->constants_error, "a checkpoint is damaged");
    return chunk;
}

JfrChunk *jfr_legacy_chunk_new(const JfrHeader *header, const uint8_t *data, size_t size,
                               Error *err)
{
    Rewriter r = {0};
    JfrHeader own = *header;
    Cursor in = cursor_over(data, size);
    cursor_bytes(&in, JFR_LEGACY_HEADER_BYTES);
    Text records = cursor_bytes(&in, (uint64_t)header->metadata_offset - JFR_LEGACY_HEADER_BYTES);
    JfrChunk *chunk = NULL;
    if (legacy_metadata_read(&r.metadata, &own, in, err) && declare_types(&r, err))
        chunk = rewrite(&r, own, cursor_over((const uint8_t *)records.data, records.size), err);
    legacy_metadata_release(&r.metadata);
    jfr_writer_release(&r.writer);
    free(r.definitions.items);
    return chunk;
}
