#include "recording_text.h"

#include "base/interner.h"
#include "base/memory.h"
#include "formats/jfr/writer.h"

#include <stdio.h>

enum {
    THREAD = JFR_ID_FIRST_FREE,
    CLASS,
    METHOD,
    FRAME_TYPE,
    STATE,
    STACK,
    FRAME,
    WORD,
    SPACE,
    FIRST_EVENT
};
enum { MS_NS = 1000000, WORD_LIMIT = 16, OFFSETS_AT = 16, OFFSETS_BYTES = 16 };

typedef struct {
    char *type, *names[WORD_LIMIT], *values[WORD_LIMIT];
    size_t count;
} Line;

typedef struct {
    JfrWriter writer;
    JfrHeader header;
    bool is_bare;
    Interner *known[FIRST_EVENT + 1]; /* by type; the last has the event types */
} Chunk;

static const char *take(Line *line, const char *name, const char *otherwise)
{
    for (size_t i = 0; i < line->count; i++) {
        if (line->names[i] && strcmp(line->names[i], name) == 0) {
            line->names[i] = NULL;
            return line->values[i];
        }
    }
    return otherwise;
}

static int64_t take_number(Line *line, const char *name, const char *otherwise)
{
    return strtoll(take(line, name, otherwise), NULL, 10);
}

static int64_t take_ns(Line *line, const char *name)
{
    char *fraction;
    const char *text = take(line, name, "0");
    int64_t whole_ns = strtoll(text, &fraction, 10) * MS_NS;
    return whole_ns + (*fraction == '.' ? (int64_t)(strtod(fraction, NULL) * MS_NS + 0.5) : 0);
}

/* Whether the text is new among its type's. Keys count from 1. */
static bool is_new(Chunk *chunk, unsigned type, Text text, uint64_t *key)
{
    size_t count = interner_count(chunk->known[type]);
    *key = interner_add(chunk->known[type], text.data, text.size) + 1;
    return *key > count;
}

static uint64_t named_constant(Chunk *chunk, unsigned type, Text name)
{
    uint64_t key;
    if (is_new(chunk, type, name, &key)) {
        jfr_writer_constant(&chunk->writer, type, key);
        jfr_write_string(&chunk->writer.constants, name);
    }
    return key;
}

/* "NAME", or "NAME:OS_ID:JAVA_ID". The system's id is the key, as async-profiler has it. */
static uint64_t thread_key(Chunk *chunk, const char *thread)
{
    Text name = {thread, strcspn(thread, ":")};
    char *rest = (char *)thread + name.size;
    uint64_t os_id = *rest ? strtoull(rest + 1, &rest, 10) : 0, key;
    uint64_t java_id = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    if (is_new(chunk, THREAD, text_of(thread), &key)) {
        jfr_writer_constant(&chunk->writer, THREAD, os_id ? os_id : key);
        jfr_write_string(&chunk->writer.constants, name);
        buffer_varint(&chunk->writer.constants, os_id);
        buffer_varint(&chunk->writer.constants, java_id);
        buffer_varint(&chunk->writer.constants, java_id && !os_id);
    }
    return os_id ? os_id : key;
}

static uint64_t method_key(Chunk *chunk, Text name)
{
    uint64_t key;
    if (!is_new(chunk, METHOD, name, &key))
        return key;
    bool is_native = text_find(name, "!") < name.size || text_find(name, ".") == name.size;
    size_t split = name.size;
    while (split && name.data[split - 1] != (is_native ? '!' : '.'))
        split--;
    uint64_t owner = named_constant(chunk, CLASS, text_slice(name, 0, split - (split > 0)));
    jfr_writer_constant(&chunk->writer, METHOD, key);
    buffer_varint(&chunk->writer.constants, owner);
    jfr_write_string(&chunk->writer.constants, text_slice(name, split, name.size));
    jfr_write_string(&chunk->writer.constants, text_of(is_native ? "()L;" : "()V"));
    return key;
}

static void write_frame(Chunk *chunk, Buffer *out, Text frame)
{
    static const char *const kinds[][2] = {{"_[0]", "Interpreted"},
                                           {"_[1]", "C1 compiled"},
                                           {"_[j]", "JIT compiled"},
                                           {"_[i]", "Inlined"},
                                           {"_[k]", "Kernel"}};
    const char *kind = "Native";
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (text_ends_with(frame, kinds[i][0])) {
            kind = kinds[i][1];
            frame.size -= strlen(kinds[i][0]);
        }
    }
    size_t colon = text_find(frame, "::") < frame.size ? frame.size : text_find(frame, ":");
    buffer_varint(out, method_key(chunk, text_slice(frame, 0, colon)));
    buffer_varint(out, colon < frame.size ? strtoull(frame.data + colon + 1, NULL, 10) : 0);
    buffer_varint(out, 0);
    buffer_varint(out, named_constant(chunk, FRAME_TYPE, text_of(kind)));
}

static uint64_t stack_key(Chunk *chunk, Text stack)
{
    uint64_t key = 0, depth = 0;
    if (!stack.size || !is_new(chunk, STACK, stack, &key))
        return key;
    bool is_truncated = text_starts_with(stack, "[truncated];");
    stack = text_slice(stack, is_truncated ? strlen("[truncated];") : 0, stack.size);
    Buffer frames = {0};
    for (size_t end = stack.size, start = end; end; end = start -= start > 0, depth++) {
        while (start && stack.data[start - 1] != ';')
            start--;
        write_frame(chunk, &frames, text_slice(stack, start, end));
    }
    jfr_writer_constant(&chunk->writer, STACK, key);
    buffer_byte(&chunk->writer.constants, is_truncated);
    buffer_varint(&chunk->writer.constants, depth);
    buffer_text(&chunk->writer.constants, buffer_as_text(&frames));
    free(frames.data);
    return key;
}

/* The type that a field has by its name alone, or 0. */
static unsigned type_by_name(const char *name)
{
    static const struct {
        const char *ending;
        unsigned type;
    } rules[] = {{"Class", CLASS},     {"carrierThread", THREAD}, {"caller", THREAD},
                 {"cause", WORD},      {"operation", WORD},       {"when", WORD},
                 {"heapSpace", SPACE}, {"metaspace", SPACE},      {"previousOwner", THREAD}};
    for (size_t i = 0; i < LENGTH(rules); i++)
        if (text_ends_with(text_of(name), rules[i].ending))
            return rules[i].type;
    return 0;
}

static void write_field(Chunk *chunk, Buffer *out, const char *name, const char *value,
                        bool declare)
{
    char *whole_end, *real_end;
    int64_t whole = strtoll(value, &whole_end, 10);
    float real = strtof(value, &real_end);
    unsigned type = type_by_name(name)             ? type_by_name(name)
                    : strcmp(name, "state") == 0   ? STATE
                    : strcmp(name, "method") == 0  ? METHOD
                    : strcmp(name, "value") == 0   ? JFR_ID_STRING
                    : !*whole_end || *value == '@' ? JFR_ID_LONG
                    : !*real_end                   ? JFR_ID_FLOAT
                                                   : JFR_ID_STRING;
    if (declare)
        jfr_writer_field(&chunk->writer, text_of(name), type,
                         type >= THREAD && type != SPACE ? JFR_FIELD_POOLED : 0);
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    if (*value == '@')
        whole =
            FIRST_EVENT + 1 + interner_add(chunk->known[FIRST_EVENT], value + 1, strlen(value + 1));
    if (type == JFR_ID_STRING)
        jfr_write_string(out, text_of(value));
    else if (type == JFR_ID_FLOAT)
        jfr_write_big_endian(out, bits, sizeof bits);
    else if (type == SPACE)
        buffer_varints(out, (int64_t[]){whole, strtoll(whole_end + 1, NULL, 10)}, 2);
    else if (type == THREAD)
        buffer_varint(out, thread_key(chunk, value));
    else if (type == METHOD)
        buffer_varint(out, method_key(chunk, text_of(value)));
    else
        buffer_varint(out, type >= THREAD ? named_constant(chunk, type, text_of(value))
                                          : (uint64_t)whole);
}

/* A setting can be about a type that has no events. */
static void declare_named_types(Chunk *chunk, const Line *line)
{
    uint64_t key;
    for (size_t i = 0; i < line->count; i++)
        if (*line->values[i] == '@' &&
            is_new(chunk, FIRST_EVENT, text_of(line->values[i] + 1), &key))
            jfr_writer_type(&chunk->writer, FIRST_EVENT + key, text_of(line->values[i] + 1), 0);
}

static void add_event(Chunk *chunk, Line *line)
{
    JfrWriter *writer = &chunk->writer;
    declare_named_types(chunk, line);
    int64_t at = take_ns(line, "at"), span = take_ns(line, "for");
    int64_t times = take_number(line, "times", "1"), every = take_ns(line, "every");
    Buffer rest = {0};
    buffer_varint(&rest, (uint64_t)span);
    buffer_varint(&rest, thread_key(chunk, take(line, "thread", "main")));
    buffer_varint(&rest, (uint64_t)take_number(line, "stackkey", "0") +
                             stack_key(chunk, text_of(take(line, "stack", ""))));
    size_t field_count = 4;
    for (size_t i = 0; i < line->count; i++)
        field_count += line->names[i] != NULL;
    uint64_t key;
    bool declare = is_new(chunk, FIRST_EVENT, text_of(line->type), &key);
    if (declare) {
        jfr_writer_type(writer, FIRST_EVENT + key, text_of(line->type), field_count);
        jfr_writer_field(writer, text_of("startTime"), JFR_ID_LONG, 0);
        jfr_writer_field(writer, text_of("duration"), JFR_ID_LONG, 0);
        jfr_writer_field(writer, text_of("eventThread"), THREAD, JFR_FIELD_POOLED);
        jfr_writer_field(writer, text_of("stackTrace"), STACK, JFR_FIELD_POOLED);
    }
    for (size_t i = 0; i < line->count; i++)
        if (line->names[i])
            write_field(chunk, &rest, line->names[i], line->values[i], declare);
    for (; times; times--, at += every) {
        int64_t since_start_ns = TEST_EPOCH_MS * MS_NS - chunk->header.start_ns + at;
        buffer_varint(&writer->event, (uint64_t)(chunk->header.start_ticks + since_start_ns));
        buffer_text(&writer->event, buffer_as_text(&rest));
        jfr_writer_end_event(writer, FIRST_EVENT + key);
    }
    free(rest.data);
}

static void declare_types(JfrWriter *writer)
{
    static const struct {
        const char *name;
        struct {
            const char *name;
            unsigned type, flags;
        } fields[5];
    } types[] = {
        {"java.lang.Thread",
         {{"javaName", JFR_ID_STRING},
          {"osThreadId", JFR_ID_LONG},
          {"javaThreadId", JFR_ID_LONG},
          {"virtual", JFR_ID_LONG}}},
        {"java.lang.Class", {{"name", JFR_ID_STRING}}},
        {"jdk.types.Method",
         {{"type", CLASS, JFR_FIELD_POOLED},
          {"name", JFR_ID_STRING},
          {"descriptor", JFR_ID_STRING}}},
        {"jdk.types.FrameType", {{"description", JFR_ID_STRING}}},
        {"jdk.types.ThreadState", {{"name", JFR_ID_STRING}}},
        {"jdk.types.StackTrace", {{"truncated", JFR_ID_BYTE}, {"frames", FRAME, JFR_FIELD_ARRAY}}},
        {"jdk.types.StackFrame",
         {{"method", METHOD, JFR_FIELD_POOLED},
          {"lineNumber", JFR_ID_LONG},
          {"bytecodeIndex", JFR_ID_LONG},
          {"type", FRAME_TYPE, JFR_FIELD_POOLED}}},
        {"jdk.types.Word", {{"word", JFR_ID_STRING}}},
        {"jdk.types.Space", {{"used", JFR_ID_LONG}, {"reservedSize", JFR_ID_LONG}}},
    };
    for (size_t t = 0; t < LENGTH(types); t++) {
        size_t count = 0;
        while (types[t].fields[count].name)
            count++;
        jfr_writer_type(writer, THREAD + t, text_of(types[t].name), count);
        for (size_t f = 0; f < count; f++)
            jfr_writer_field(writer, text_of(types[t].fields[f].name), types[t].fields[f].type,
                             types[t].fields[f].flags);
    }
}

static void open_chunk(Chunk *chunk, Line *line)
{
    int64_t start = take_number(line, "start", "0"), pid = take_number(line, "pid", "1");
    bool is_asprof = strcmp(take(line, "producer", ""), "asprof") == 0;
    int64_t ticks = start + (pid << 30) + is_asprof - take_number(line, "stepped", "0");
    chunk->is_bare = take_number(line, "bare", "0");
    chunk->header = (JfrHeader){.start_ns = (TEST_EPOCH_MS + start) * MS_NS,
                                .duration_ns = take_number(line, "length", "1000") * MS_NS,
                                .start_ticks = ticks * MS_NS,
                                .ticks_per_second = take_number(line, "rate", "1000000000"),
                                .state = (unsigned)take_number(line, "state", "0")};
    for (size_t i = 0; i < LENGTH(chunk->known); i++)
        chunk->known[i] = interner_new();
    declare_types(&chunk->writer);
    if (is_asprof) {
        named_constant(chunk, FRAME_TYPE, text_of("Kernel"));
        named_constant(chunk, STATE, text_of("STATE_DEFAULT"));
    }
    char pid_text[24], start_text[24];
    snprintf(start_text, sizeof start_text, "%lld", (long long)start);
    snprintf(pid_text, sizeof pid_text, "%lld", (long long)pid);
    const char *started = take(line, "started", "1600000000000");
    if (strcmp(started, "unknown") != 0)
        add_event(chunk, &(Line){"jdk.JVMInformation",
                                 {"at", "pid", "jvmStartTime", "jvmArguments"},
                                 {start_text, pid_text, (char *)started, "-Dpassword=hunter2"},
                                 4});
}

static void close_chunk(Chunk *chunk, Buffer *out)
{
    if (!chunk->known[0])
        return;
    Buffer bytes = jfr_writer_finish(&chunk->writer, &chunk->header);
    if (chunk->is_bare)
        memset(bytes.data + OFFSETS_AT, 0, OFFSETS_BYTES);
    buffer_text(out, buffer_as_text(&bytes));
    free(bytes.data);
    for (size_t i = 0; i < LENGTH(chunk->known); i++)
        interner_free(chunk->known[i]);
}

static void unescape(char *text)
{
    char *out = text;
    for (; *text; text++, out++) {
        *out = *text;
        if (*text == '%' && text[1] && text[2]) {
            *out = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
    }
    *out = 0;
}

Buffer recording_from_text(const char *text)
{
    Buffer out = {0};
    Chunk chunk = {0};
    char *copy = strdup(text), *lines = NULL, *words = NULL;
    for (char *row = strtok_r(copy, "\n", &lines); row; row = strtok_r(NULL, "\n", &lines)) {
        Line line = {strtok_r(row, " ", &words)};
        for (char *name;
             line.type && line.count < WORD_LIMIT && (name = strtok_r(NULL, "= ", &words));
             line.count++) {
            line.names[line.count] = name;
            unescape(line.values[line.count] = strtok_r(NULL, " ", &words));
        }
        if (!line.type)
            continue;
        bool is_chunk = strcmp(line.type, "chunk") == 0;
        if (is_chunk)
            close_chunk(&chunk, &out);
        if (is_chunk || !chunk.known[0])
            open_chunk(&chunk, is_chunk ? &line : &(Line){0});
        if (!is_chunk)
            add_event(&chunk, &line);
    }
    close_chunk(&chunk, &out);
    free(copy);
    return out;
}
