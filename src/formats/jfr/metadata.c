#include "formats/jfr/metadata.h"

#include "base/memory.h"
#include "formats/jfr/strings.h"

enum { STRING_LIMIT = 1 << 22, FIELD_LIMIT = 1 << 20 };

/* The element and attribute names that matter; each string is classified once. */
typedef enum {
    WORD_OTHER,
    WORD_CLASS,
    WORD_FIELD,
    WORD_ANNOTATION,
    WORD_NAME,
    WORD_ID,
    WORD_POOL,
    WORD_DIMENSION,
    WORD_VALUE,
    WORD_COUNT
} Word;

static const char *const WORDS[WORD_COUNT] = {
    "", "class", "field", "annotation", "name", "id", "constantPool", "dimension", "value"};

typedef struct {
    Text text;
    Word word;
} String;

typedef struct {
    JfrField field;
    uint64_t type_id;
} FieldDraft;

typedef struct {
    Cursor in;
    JfrMetadata *metadata;
    VEC(String) strings;
    VEC(JfrType) types;
    VEC(FieldDraft) fields; /* of all types, in order */
} Parser;

static void read_strings(Parser *parser)
{
    Buffer scratch = {0};
    size_t count = cursor_count(&parser->in);
    if (count > STRING_LIMIT)
        cursor_fail(&parser->in);
    for (size_t i = 0; i < count && !parser->in.failed; i++) {
        uint64_t unused_key;
        scratch.size = 0;
        jfr_string_read(&parser->in, JFR_STRING_LIMIT_BYTES, &scratch, &unused_key);
        String string = {arena_copy(&parser->metadata->storage, buffer_as_text(&scratch)), 0};
        for (Word word = WORD_CLASS; word < WORD_COUNT; word++)
            if (string.text.data[0] == WORDS[word][0] && text_is(string.text, WORDS[word]))
                string.word = word;
        VEC_PUSH(&parser->strings, string);
    }
    free(scratch.data);
}

static String next_string(Parser *parser)
{
    uint64_t index = cursor_varint(&parser->in);
    if (index < parser->strings.count)
        return parser->strings.items[index];
    cursor_fail(&parser->in);
    return (String){{"", 0}, WORD_OTHER};
}

/* Strings end in a NUL, as arena_copy() leaves them. */
static uint64_t number_in(Text text)
{
    return text.size ? strtoull(text.data, NULL, 10) : 0;
}

static Text modern_name(Parser *parser, Text name)
{
    static const char *const renames[][2] = {{"com.oracle.jdk.", "jdk."},
                                             {"com.oracle.jfr.types.", "jdk.types."}};
    for (size_t i = 0; i < LENGTH(renames); i++) {
        if (!text_starts_with(name, renames[i][0]))
            continue;
        Buffer renamed = {0};
        buffer_string(&renamed, renames[i][1]);
        buffer_text(&renamed, text_slice(name, strlen(renames[i][0]), name.size));
        name = arena_copy(&parser->metadata->storage, buffer_as_text(&renamed));
        free(renamed.data);
    }
    return name;
}

static JfrWire wire_of(Text type_name)
{
    static const struct {
        const char *name;
        JfrWire wire;
    } primitives[] = {{"long", JFR_WIRE_LONG},
                      {"int", JFR_WIRE_INT},
                      {"short", JFR_WIRE_INT},
                      {"char", JFR_WIRE_INT},
                      {"boolean", JFR_WIRE_BYTE},
                      {"byte", JFR_WIRE_BYTE},
                      {"float", JFR_WIRE_FLOAT},
                      {"double", JFR_WIRE_DOUBLE},
                      {"java.lang.String", JFR_WIRE_STRING}};
    for (size_t i = 0; i < LENGTH(primitives); i++)
        if (text_is(type_name, primitives[i].name))
            return primitives[i].wire;
    return JFR_WIRE_STRUCT;
}

/* Only Timespan annotations have these values, so their class need not be looked up. */
static void note_unit(JfrField *field, Text value)
{
    static const char *const units[] = {"NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS"};
    if (!text_ends_with(value, "SECONDS"))
        return;
    int64_t ns = 1;
    for (size_t i = 0; i < LENGTH(units); i++, ns *= 1000)
        if (text_is(value, units[i]))
            field->unit_ns = ns;
}

/* `parent` is WORD_OTHER above the classes, and WORD_ANNOTATION inside what is of no interest. */
static void read_element(Parser *parser, Word parent, unsigned depth)
{
    Word kind = next_string(parser).word;
    Text attributes[WORD_COUNT] = {{0}};
    for (size_t n = cursor_count(&parser->in); n && !parser->in.failed; n--) {
        Word key = next_string(parser).word;
        attributes[key] = next_string(parser).text;
    }

    if (kind == WORD_CLASS && parent == WORD_OTHER) {
        VEC_PUSH(&parser->types, (JfrType){.id = number_in(attributes[WORD_ID]),
                                           .name = modern_name(parser, attributes[WORD_NAME]),
                                           .wire = wire_of(attributes[WORD_NAME])});
    } else if (kind == WORD_FIELD && parent == WORD_CLASS) {
        JfrField field = {.name = attributes[WORD_NAME],
                          .pooled = text_is(attributes[WORD_POOL], "true"),
                          .array = number_in(attributes[WORD_DIMENSION]) != 0};
        VEC_PUSH(&parser->fields, (FieldDraft){field, number_in(attributes[WORD_CLASS])});
        parser->types.items[parser->types.count - 1].field_count++;
    } else if (kind != WORD_OTHER || parent != WORD_OTHER) {
        if (kind == WORD_ANNOTATION && parent == WORD_FIELD)
            note_unit(&parser->fields.items[parser->fields.count - 1].field,
                      attributes[WORD_VALUE]);
        kind = WORD_ANNOTATION;
    }

    if (depth > JFR_NESTING_LIMIT || parser->types.count > JFR_TYPE_LIMIT ||
        parser->fields.count > FIELD_LIMIT)
        cursor_fail(&parser->in);
    for (size_t n = cursor_count(&parser->in); n && !parser->in.failed; n--)
        read_element(parser, kind, depth + 1);
}

/* Stands in for a type that a field names but the chunk does not declare. */
static const JfrType UNDECLARED = {.name = {"", 0}, .wire = JFR_WIRE_STRUCT};

static void link_types(Parser *parser)
{
    JfrMetadata *metadata = parser->metadata;
    for (size_t i = 0; i < metadata->type_count; i++)
        key_map_put(&metadata->index_by_id, metadata->types[i].id, (uint32_t)i);

    size_t next = 0;
    for (size_t i = 0; i < metadata->type_count; i++) {
        JfrType *type = &metadata->types[i];
        type->fields = arena_zeroed(&metadata->storage, type->field_count, sizeof(JfrField));
        type->only_varints = type->wire == JFR_WIRE_STRUCT && type->field_count > 0;
        for (size_t f = 0; f < type->field_count && next < parser->fields.count; f++, next++) {
            JfrField field = parser->fields.items[next].field;
            field.type = jfr_type_by_id(metadata, parser->fields.items[next].type_id);
            if (!field.type)
                field.type = &UNDECLARED;
            field.wire = field.pooled ? JFR_WIRE_LONG : field.type->wire;
            type->only_varints &= jfr_field_is_varint(&field);
            type->fields[f] = field;
        }
    }
}

bool jfr_metadata_read(JfrMetadata *metadata, Cursor in, Error *err)
{
    Parser parser = {.in = in, .metadata = metadata};
    cursor_skip_varints(&parser.in, 3); /* start, duration, id */
    read_strings(&parser);
    read_element(&parser, WORD_OTHER, 0);
    metadata->types = parser.types.items;
    metadata->type_count = parser.types.count;
    link_types(&parser);
    free(parser.strings.items);
    free(parser.fields.items);
    if (metadata->type_count > JFR_TYPE_LIMIT)
        return error_set(err, "the metadata declares over %d types, the limit", JFR_TYPE_LIMIT);
    return !parser.in.failed || error_set(err, "the metadata is damaged");
}

void jfr_metadata_release(JfrMetadata *metadata)
{
    free(metadata->types);
    free(metadata->index_by_id.slots);
    arena_release(&metadata->storage);
    *metadata = (JfrMetadata){0};
}

const JfrType *jfr_type_by_id(const JfrMetadata *metadata, uint64_t id)
{
    uint32_t index = key_map_get(&metadata->index_by_id, id);
    return index == NO_ID ? NULL : &metadata->types[index];
}

const JfrType *jfr_type_named(const JfrMetadata *metadata, const char *name)
{
    Text wanted = text_of(name);
    for (size_t i = 0; i < metadata->type_count; i++)
        if (text_equal(metadata->types[i].name, wanted))
            return &metadata->types[i];
    return NULL;
}

const JfrField *jfr_field_named(const JfrType *type, const char *names)
{
    while (type && names && *names) {
        Text name = {names, strcspn(names, "|")};
        for (size_t i = 0; i < type->field_count; i++)
            if (text_equal(type->fields[i].name, name))
                return &type->fields[i];
        names += name.size + (names[name.size] == '|');
    }
    return NULL;
}
