#include "readers/jfr/event_labels.h"

#include "base/unicode.h"
#include "readers/field_rules.h"
#include "readers/jfr/field_text.h"
#include "readers/jfr/resolver_state.h"
#include "readers/request_names.h"

enum { VALUE_LIMIT_BYTES = 1000, MEMO_LIMIT = 1 << 14 };

typedef struct {
    const JfrField *field, *second; /* see StandIn */
    Text name;
    StoredField *stored;
    const StandIn *stand_in;
    bool names_request;
} KeptField;

/* Within a chunk equal bytes are equal values, so few events need any text. */
typedef struct {
    Interner *seen;
    VEC(uint32_t) sets; /* by id in `seen` */
} Memo;

struct EventLabels {
    Import *import;
    const Resolver *resolver;
    const JfrType *type;
    VEC(KeptField) kept;
    bool *is_used; /* by field of the type */
    size_t fields_to_read;
    PieceFields fields;
    Memo memos[WORKERS_LIMIT];
};

static bool is_column(const JfrField *field, const JfrField *const *columns, size_t count)
{
    static const char *const always[] = {"startTime", "duration", "eventThread", "gcId"};
    for (size_t i = 0; i < count; i++)
        if (columns[i] == field)
            return true;
    for (size_t i = 0; i < LENGTH(always); i++)
        if (text_is(field->name, always[i]))
            return true;
    return false;
}

static void mark_used(EventLabels *labels, const JfrField *field)
{
    size_t index = (size_t)(field - labels->type->fields);
    labels->is_used[index] = true;
    labels->fields_to_read = GREATER(labels->fields_to_read, index + 1);
}

static void keep(EventLabels *labels, const JfrField *field, Field description,
                 const StandIn *stand_in)
{
    LabelStore *store = labels->import->labels;
    description.stand_in = stand_in ? stand_in->noun : NULL;
    description.holds_classes = field_type_of(field) == FIELD_CLASS;
    KeptField kept = {
        field, stand_in ? jfr_field_named(labels->type, stand_in->second_field) : NULL,
        label_store_keep(store, description.name), label_store_field(store, description), stand_in};
    mark_used(labels, field);
    if (kept.second)
        mark_used(labels, kept.second);
    VEC_PUSH(&labels->kept, kept);
}

/* Returns whether the field is left out. */
static bool choose(EventLabels *labels, unsigned target, const JfrField *field, Text name,
                   bool is_a_column)
{
    const ImportOptions *options = labels->import->options;
    bool is_asked_for =
        field_options_name(&options->fields, name) || (options->fields.keeps_all && !is_a_column);
    if (is_a_column && !is_asked_for)
        return false;
    const FieldRule *rule =
        field_rule_find(labels->type->name, target, field->name, field->type->name,
                        field_type_of(field) == FIELD_ENUMERATION);
    if (is_asked_for)
        keep(labels, field, (Field){name, .is_asked_for = !rule || rule->stand_in}, NULL);
    else if (rule && options->shows_fields)
        keep(labels, field, (Field){name}, rule->stand_in);
    return !is_asked_for && !rule;
}

static const JfrField *naming_field(const JfrType *type, const EventRule *rule)
{
    if (rule->type)
        return jfr_field_named(type, rule->name);
    const JfrField *best = NULL;
    unsigned best_rank = NO_NAME_RANK;
    for (const JfrField *own = type->fields; own < type->fields + type->field_count; own++) {
        unsigned rank = request_name_rank(own->name);
        if (field_type_of(own) == FIELD_STRING && rank < best_rank) {
            best = own;
            best_rank = rank;
        }
    }
    return best;
}

static void keep_request_name(EventLabels *labels, const EventRule *rule)
{
    const JfrField *field = naming_field(labels->type, rule);
    if (!field || field_type_of(field) == FIELD_UNREADABLE || field_type_of(field) == FIELD_CLASS)
        return;
    keep(labels, field, (Field){text_of(REQUEST_FIELD)}, NULL);
    labels->kept.items[labels->kept.count - 1].names_request = field_type_of(field) != FIELD_METHOD;
}

EventLabels *event_labels_new(Import *import, const Resolver *resolver, const JfrType *type,
                              const EventRule *rule, const JfrField *const *columns,
                              size_t column_count)
{
    EventLabels *labels = NEW(EventLabels);
    *labels = (EventLabels){import, resolver, type, .is_used = NEW_ARRAY(bool, type->field_count)};
    Buffer name = {0}, all = {0}, left_out = {0};
    for (size_t i = 0; i < type->field_count; i++, name.size = 0) {
        const JfrField *field = &type->fields[i];
        if (field_type_of(field) == FIELD_UNREADABLE)
            continue;
        bool is_a_column = is_column(field, columns, column_count);
        if (dimension_is_reserved(field->name)) {
            if (is_a_column)
                continue;
            buffer_string(&name, SHADOWED_FIELD_PREFIX);
        }
        buffer_text(&name, field->name);
        name_list_add(&all, buffer_as_text(&name));
        if (choose(labels, rule->target, field, buffer_as_text(&name), is_a_column))
            name_list_add(&left_out, buffer_as_text(&name));
    }
    if (rule->target == PROFILE_REQUESTS)
        keep_request_name(labels, rule);
    labels->fields = (PieceFields){label_store_keep(import->labels, buffer_as_text(&all)),
                                   label_store_keep(import->labels, buffer_as_text(&left_out))};
    free(name.data);
    free(all.data);
    free(left_out.data);
    return labels;
}

void event_labels_free(EventLabels *labels)
{
    if (!labels)
        return;
    for (size_t i = 0; i < WORKERS_LIMIT; i++) {
        interner_free(labels->memos[i].seen);
        free(labels->memos[i].sets.items);
    }
    free(labels->kept.items);
    free(labels->is_used);
    free(labels);
}

PieceFields event_labels_fields(const EventLabels *labels)
{
    return labels->fields;
}

/* One thread's reading of a run of events. */
typedef struct {
    const EventLabels *labels;
    JfrValue *values; /* by field of the type */
    Label *set;
    Buffer bytes, text, recorded;
} Reader;

static bool append_value(Reader *reader, Buffer *out, const JfrField *field)
{
    return field && field_append_text(out, reader->labels->resolver, field,
                                      reader->values[field - reader->labels->type->fields]);
}

static bool spell_stand_in(Reader *reader, const KeptField *kept)
{
    const StandIn *stand_in = kept->stand_in;
    const DecodedChunk *chunk = reader->labels->resolver->decoded;
    Buffer *own = &reader->recorded, *out = &reader->text;
    own->size = 0;
    bool has_value = append_value(reader, own, kept->field);
    if (stand_in->shown_part)
        buffer_text(out, stand_in->shown_part(buffer_as_text(own)));
    buffer_byte(out, STAND_IN_SEPARATOR);
    buffer_counted(out, buffer_as_text(own));
    if (stand_in->is_per_process) {
        buffer_varint(out, (uint64_t)chunk->pid);
        buffer_varint(out, (uint64_t)chunk->jvm_start_ms);
    }
    return append_value(reader, out, kept->second) || has_value;
}

/* A name that --tag gives in full stays so. */
static bool spell_request_name(Reader *reader, const KeptField *kept)
{
    const char *tag = reader->labels->import->options->tag;
    Buffer *own = &reader->recorded;
    own->size = 0;
    append_value(reader, own, kept->field);
    if (tag && text_is(buffer_as_text(own), tag))
        buffer_string(&reader->text, tag);
    else
        request_name_append(&reader->text, buffer_as_text(own));
    return reader->text.size;
}

static bool is_essential(const Reader *reader, const KeptField *kept)
{
    const ImportOptions *options = reader->labels->import->options;
    if (kept->names_request && options->tag && text_is(buffer_as_text(&reader->text), options->tag))
        return true;
    return field_options_want(&options->fields, kept->name, buffer_as_text(&reader->text),
                              field_type_of(kept->field) == FIELD_CLASS);
}

static uint32_t make_set(Reader *reader)
{
    const EventLabels *labels = reader->labels;
    Buffer *text = &reader->text;
    size_t count = 0;
    for (size_t i = 0; i < labels->kept.count; i++) {
        const KeptField *kept = &labels->kept.items[i];
        text->size = 0;
        if (kept->stand_in        ? !spell_stand_in(reader, kept)
            : kept->names_request ? !spell_request_name(reader, kept)
                                  : !append_value(reader, text, kept->field))
            continue;
        if (!is_essential(reader, kept))
            unicode_shorten(text, VALUE_LIMIT_BYTES);
        reader->set[count++] =
            label_store_value(kept->stored, buffer_as_text(text), is_essential(reader, kept));
    }
    return label_store_set(labels->import->labels, reader->set, count);
}

/* Fills `values`, and `bytes` with those of the used fields. */
static bool read_event(Reader *reader, uint32_t offset)
{
    const EventLabels *labels = reader->labels;
    Cursor in = jfr_event_payload(labels->resolver->chunk, offset);
    reader->bytes.size = 0;
    for (size_t i = 0; i < labels->fields_to_read; i++) {
        const JfrField *field = &labels->type->fields[i];
        const uint8_t *start = in.at;
        if (jfr_field_is_varint(field))
            reader->values[i].integer = (int64_t)cursor_varint(&in);
        else
            reader->values[i] = jfr_field_read(&in, field);
        if (labels->is_used[i])
            buffer_append(&reader->bytes, start, (size_t)(in.at - start));
    }
    return !in.failed;
}

void event_labels_read(EventLabels *labels, unsigned worker, const uint32_t *offsets, Rows *rows)
{
    if (!labels->kept.count)
        return;
    Reader reader = {labels, NEW_ARRAY(JfrValue, labels->fields_to_read),
                     NEW_ARRAY(Label, labels->kept.count)};
    Memo memo = labels->memos[worker];
    /* Values that never repeat would only make it slow. */
    if (!memo.seen || memo.sets.count >= MEMO_LIMIT) {
        interner_free(memo.seen);
        memo.seen = interner_new();
        memo.sets.count = 0;
    }
    int64_t *column = rows_add_column(rows, COLUMN_LABELS);
    for (size_t i = 0; i < rows->count; i++) {
        if (!read_event(&reader, offsets[i]))
            continue;
        uint32_t id = interner_add(memo.seen, reader.bytes.data, reader.bytes.size);
        if (id >= memo.sets.count) {
            id = (uint32_t)memo.sets.count;
            VEC_PUSH(&memo.sets, make_set(&reader));
        }
        column[i] = memo.sets.items[id];
    }
    labels->memos[worker] = memo;
    void *const blocks[] = {reader.values, reader.set, reader.bytes.data, reader.text.data,
                            reader.recorded.data};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}
