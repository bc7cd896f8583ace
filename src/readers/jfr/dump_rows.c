#include "readers/jfr/dump_rows.h"

#include "base/words.h"
#include "formats/dump/thread_dump.h"
#include "formats/jfr/strings.h"
#include "model/names.h"
#include "readers/jfr/resolver_state.h"

/* The default of -XX:MaxJavaStackTraceDepth, where a dump stops without a word. */
enum { DUMP_DEPTH_LIMIT = 1024 };

typedef struct {
    Resolver *resolver;
    unsigned worker;
    KeyMap by_java_id, by_os_id; /* indexes into the chunk's pool of threads */
    ThreadDump dump;
    VEC(FrameId) stack;
    Buffer name;
} Reader;

static ThreadState state_of(Text state)
{
    static const char *const names[][2] = {
        {"RUNNABLE", "runnable"},
        {"BLOCKED", "blocked_on_monitor_enter"},
        {"WAITING (on object monitor)", "in_object_wait"},
        {"WAITING (parking)", "parked"},
        {"TIMED_WAITING (on object monitor)", "in_object_wait_timed"},
        {"TIMED_WAITING (parking)", "parked_timed"},
        {"TIMED_WAITING (sleeping)", "sleeping"},
        {"NEW", "new"},
        {"TERMINATED", "terminated"},
    };
    for (size_t i = 0; i < LENGTH(names); i++)
        if (text_starts_with(state, names[i][0]))
            return thread_state_starting(text_of(names[i][1]));
    return STATE_NONE;
}

/* As a recording spells it: with slashes, unless the class is hidden. */
static void append_recorded_class(Buffer *out, Text name)
{
    size_t start = out->size;
    bool is_hidden = index_of(name, '/') < name.size;
    buffer_text(out, name);
    for (size_t i = start; !is_hidden && i < out->size; i++)
        out->data[i] = out->data[i] == '.' ? '/' : out->data[i];
}

static FrameId frame_of(Reader *reader, DumpFrame frame)
{
    const Import *import = reader->resolver->import;
    symbols_start_key(&reader->name);
    append_recorded_class(&reader->name, frame.class_name);
    size_t method_at = reader->name.size;
    buffer_text(&reader->name, frame.method);
    FunctionId function = symbols_add_key(import->symbols, ROLE_JAVA, &reader->name, method_at);
    uint32_t line = import->options->keep_lines ? (uint32_t)LESSER(frame.line, INT32_MAX) : 0;
    return symbols_add_frame(import->symbols, (Frame){.function = function, .line = line});
}

static StackId stack_of(Reader *reader, const DumpThread *thread)
{
    const Import *import = reader->resolver->import;
    reader->stack.count = 0;
    if (!thread->frame_count || thread->frame_count == DUMP_DEPTH_LIMIT)
        VEC_PUSH(&reader->stack, thread->frame_count ? import->truncated : import->no_frames);
    for (size_t i = thread->frame_count; i--;)
        VEC_PUSH(&reader->stack,
                 frame_of(reader, reader->dump.frames.items[thread->first_frame + i]));
    if (thread->lock_class.size) {
        reader->name.size = 0;
        append_recorded_class(&reader->name, thread->lock_class);
        Function leaf = function_of_class(buffer_as_text(&reader->name));
        VEC_PUSH(&reader->stack, symbols_add_plain_frame(import->symbols, leaf));
    }
    return stack_table_add(import->dataset->stack_table, reader->stack.items, reader->stack.count);
}

static void index_threads(Reader *reader)
{
    const PoolReader *threads = &reader->resolver->threads;
    for (size_t i = threads->pool->constants.count; i--;) {
        JfrValues values;
        read_constant(reader->resolver, threads, &threads->pool->constants.items[i], values);
        if (values[THREAD_JAVA_ID].integer > 0)
            key_map_put(&reader->by_java_id, (uint64_t)values[THREAD_JAVA_ID].integer, (uint32_t)i);
        else if (values[THREAD_OS_ID].integer > 0)
            key_map_put(&reader->by_os_id, (uint64_t)values[THREAD_OS_ID].integer, (uint32_t)i);
    }
}

static uint32_t thread_of(Reader *reader, const DumpThread *thread)
{
    Resolver *resolver = reader->resolver;
    uint32_t index = key_map_get(&reader->by_java_id, (uint64_t)thread->java_id);
    if (index == NO_ID)
        index = key_map_get(&reader->by_os_id, (uint64_t)thread->os_id);
    if (index != NO_ID)
        return resolver_thread(resolver, reader->worker,
                               resolver->threads.pool->constants.items[index].key);
    return resolver_add_thread(resolver, (ChunkThread){.key = (uint64_t)thread->os_id,
                                                       .os_id = thread->os_id,
                                                       .java_id = thread->java_id,
                                                       .name = thread->name,
                                                       .is_known = true,
                                                       .lacks_key = true});
}

static void add_rows(Reader *reader, int64_t ticks, Rows *rows)
{
    const DumpThread *threads = reader->dump.threads.items;
    size_t first = rows->count, count = reader->dump.threads.count;
    for (size_t i = 0; i < count; i++)
        rows_append(rows, (int64_t[COLUMN_LIMIT]){[COLUMN_START] = ticks,
                                                  [COLUMN_COUNT] = 1,
                                                  [COLUMN_THREAD] = thread_of(reader, &threads[i]),
                                                  [COLUMN_STACK] = stack_of(reader, &threads[i]),
                                                  [COLUMN_STATE] = state_of(threads[i].state),
                                                  [COLUMN_DEADLOCKED] = threads[i].is_deadlocked});
    for (size_t i = 0; i < count; i++)
        if (threads[i].holder != DUMP_NOBODY)
            rows->column[COLUMN_OWNER][first + i] =
                rows->column[COLUMN_THREAD][first + threads[i].holder] + 1;
}

/* All of it, however long. The JVM never pools it, which would let tiny events multiply the input.
 */
static bool read_inline_text(const JfrChunk *chunk, const JfrField *field, JfrValue value,
                             Buffer *text)
{
    if (!field || field->pooled || field->type != chunk->string_type)
        return false;
    Cursor in = jfr_chunk_from(chunk, value.at);
    uint64_t unused_key;
    return jfr_string_read(&in, SIZE_MAX, text, &unused_key) >= JFR_STRING_UTF8;
}

size_t dump_rows_read(Resolver *resolver, unsigned worker, const EventRule *rule,
                      const uint32_t *offsets, size_t count, Rows *rows)
{
    enum { START, TEXT };
    const JfrChunk *chunk = resolver->chunk;
    JfrPlan plan;
    jfr_plan_init(&plan, jfr_type_named(&chunk->metadata, rule->type));
    jfr_plan_bind(&plan, START, "startTime", JFR_INTEGER);
    jfr_plan_bind(&plan, TEXT, rule->dump, JFR_TEXT);
    Reader reader = {resolver, worker};
    index_threads(&reader);
    rows_start(rows, BASIC_COLUMNS | COLUMN_BIT(COLUMN_STATE) | COLUMN_BIT(COLUMN_OWNER) |
                         COLUMN_BIT(COLUMN_DEADLOCKED));
    Buffer text = {0};
    size_t damaged = 0;
    for (size_t i = 0; i < count; i++, text.size = 0) {
        JfrValues values = {[START] = {chunk->header.start_ticks}};
        Cursor in = jfr_event_payload(chunk, offsets[i]);
        jfr_plan_read(&plan, &in, values);
        if (in.failed || !read_inline_text(chunk, plan.bound[TEXT], values[TEXT], &text)) {
            damaged += in.failed;
            continue;
        }
        thread_dump_parse(&reader.dump, buffer_as_text(&text));
        add_rows(&reader, jfr_ticks_since_start(&chunk->header, values[START].integer), rows);
    }
    thread_dump_release(&reader.dump);
    free(text.data);
    free(reader.by_java_id.slots);
    free(reader.by_os_id.slots);
    free(reader.stack.items);
    free(reader.name.data);
    return damaged;
}
