#include "output/pprof/otlp.h"

#include "base/interner.h"
#include "base/sort.h"
#include "model/names.h"
#include "model/units.h"
#include "output/pprof/protobuf.h"
#include "output/pprof/sample_types.h"

/* The field numbers of opentelemetry/proto/profiles/v1development/profiles.proto. */
enum { DATA_RESOURCE_PROFILES = 1, DATA_DICTIONARY };
enum { RESOURCE_SCOPE_PROFILES = 2 };
enum { SCOPE_PROFILES_SCOPE = 1, SCOPE_PROFILES_PROFILE };
enum { SCOPE_NAME = 1, SCOPE_VERSION };
enum { SAMPLE_TYPE = 1, SAMPLE, TIME, DURATION, PERIOD_TYPE, PERIOD };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_STACK = 1, SAMPLE_ATTRIBUTES, SAMPLE_VALUES = 4, SAMPLE_TIMES };
enum { MAPPINGS = 1, LOCATIONS, FUNCTIONS, LINKS, STRINGS, ATTRIBUTES, STACKS };
enum { LINK_TRACE = 1, LINK_SPAN };
enum { LOCATION_LINE = 3 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 1, FUNCTION_FILE = 3 };
enum { ATTRIBUTE_KEY = 1, ATTRIBUTE_VALUE };
enum { VALUE_TEXT = 1, VALUE_INTEGER = 3 };
enum { STACK_LOCATIONS = 1 };

typedef struct {
    int64_t ms, value;
} Observation;

/* Index 0 of each table is an empty entry, so ids count from 1. */
typedef struct {
    const Dataset *dataset;
    Split dimensions;
    Interner *strings, *attributes;
    Interner *kinds_of_row; /* a thread, and then a value of each dimension */
    VEC(Observation) observations;
    VEC(SortItem) order; /* the key is the kind of row above 32 bits, and the stack below */
    Buffer dictionary, message, inner;
} Encoder;

static void put_text(Encoder *e, Buffer *out, unsigned field, Text text)
{
    put_number(out, field, interner_add(e->strings, text.data, text.size));
}

static void gather_rows(Encoder *e, const Table *profile, const Measure *measure)
{
    size_t width = 1 + e->dimensions.count;
    uint32_t *kind = NEW_ARRAY(uint32_t, width), id = NO_ID;
    ColumnSet columns = BASIC_COLUMNS;
    for (size_t d = 0; d < e->dimensions.count; d++)
        columns |= COLUMN_BIT(e->dimensions.items[d].column);
    Rows rows = {0}, scratch = {0};
    for (size_t s = 0; s < profile->segments.count; s++, rows.count = 0) {
        const Segment *segment = profile->segments.items[s];
        dataset_unpack(e->dataset, segment, &rows, columns);
        const int64_t *values = dataset_values(e->dataset, measure, segment, &scratch);
        for (size_t i = 0; i < rows.count; i++) {
            if (!values[i])
                continue;
            for (size_t d = 0; d < width; d++) {
                uint32_t value = d ? dimension_value(&e->dimensions.items[d - 1], &rows, i)
                                   : (uint32_t)rows.column[COLUMN_THREAD][i];
                id = value == kind[d] ? id : NO_ID;
                kind[d] = value;
            }
            id = id == NO_ID ? interner_add(e->kinds_of_row, kind, width * sizeof *kind) : id;
            VEC_PUSH(&e->order, (SortItem){(int64_t)id << 32 | rows.column[COLUMN_STACK][i],
                                           e->observations.count});
            VEC_PUSH(&e->observations,
                     (Observation){GREATER(rows.column[COLUMN_START][i], e->dataset->range_ms.from),
                                   values[i]});
        }
    }
    sort_by_key(e->order.items, NULL, e->order.count);
    rows_release(&rows);
    rows_release(&scratch);
    free(kind);
}

/* Its value is in `inner`. */
static void add_attribute(Encoder *e, Buffer *indexes, Text key)
{
    put_text(e, &e->message, ATTRIBUTE_KEY, key);
    put_message(&e->message, ATTRIBUTE_VALUE, &e->inner);
    put_varint(indexes, interner_add(e->attributes, e->message.data, e->message.size));
    e->message.size = 0;
}

static void add_text_attribute(Encoder *e, Buffer *indexes, Text key, Text value)
{
    if (!value.size || text_is(value, NO_VALUE))
        return;
    put_bytes(&e->inner, VALUE_TEXT, value);
    add_attribute(e, indexes, key);
}

static void list_attributes(Encoder *e, Buffer *indexes, const uint32_t *kind)
{
    const Dataset *dataset = e->dataset;
    const Thread *thread = &dataset->threads.items[kind[0]];
    add_text_attribute(e, indexes, text_of("thread.name"), thread->name);
    put_number(&e->inner, VALUE_INTEGER, (uint64_t)thread->tid);
    add_attribute(e, indexes, text_of("thread.id"));
    add_text_attribute(e, indexes, text_of("pool"), dataset->pools.items[thread->pool]);
    add_text_attribute(e, indexes, text_of("source"), dataset->sources.items[thread->source].name);
    for (size_t d = 0; d < e->dimensions.count; d++)
        add_text_attribute(e, indexes, e->dimensions.items[d].name,
                           e->dimensions.items[d].values.items[kind[d + 1]]);
}

static void put_stack(Encoder *e, Stack stack)
{
    for (uint32_t depth = stack.depth; depth--;)
        put_varint(&e->inner, stack.frames[depth] + 1);
    put_message(&e->message, STACK_LOCATIONS, &e->inner);
    put_message(&e->dictionary, STACKS, &e->message);
}

static void put_samples(Encoder *e, Buffer *out)
{
    uint32_t *index_of_stack = NEW_ARRAY(uint32_t, e->dataset->stacks.count), stack_count = 0;
    Buffer attributes = {0}, values = {0}, times = {0}, sample = {0};
    const SortItem *order = e->order.items;
    for (size_t first = 0, end = 0; first < e->order.count; first = end) {
        uint32_t kind = (uint32_t)(order[first].key >> 32), stack = (uint32_t)order[first].key;
        if (!first || order[first - 1].key >> 32 != kind) {
            attributes.size = 0;
            list_attributes(
                e, &attributes,
                (const uint32_t *)(const void *)interner_get(e->kinds_of_row, kind).data);
        }
        if (!index_of_stack[stack]) {
            index_of_stack[stack] = ++stack_count;
            put_stack(e, e->dataset->stacks.items[stack]);
        }
        for (; end < e->order.count && order[end].key == order[first].key; end++) {
            Observation own = e->observations.items[order[end].index];
            put_varint(&values, (uint64_t)own.value);
            put_fixed_64(&times, (uint64_t)own.ms * MS_NS);
        }
        put_number(&sample, SAMPLE_STACK, index_of_stack[stack]);
        put_bytes(&sample, SAMPLE_ATTRIBUTES, buffer_as_text(&attributes));
        put_message(&sample, SAMPLE_VALUES, &values);
        put_message(&sample, SAMPLE_TIMES, &times);
        put_message(out, SAMPLE, &sample);
    }
    void *const blocks[] = {index_of_stack, attributes.data, values.data, times.data, sample.data};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        free(blocks[i]);
}

static void put_type(Encoder *e, Buffer *out, unsigned field, SampleType type)
{
    put_text(e, &e->message, TYPE_NAME, text_of(type.name));
    put_text(e, &e->message, TYPE_UNIT, text_of(type.unit));
    put_message(out, field, &e->message);
}

static void put_facts(Encoder *e, Buffer *out, const Table *profile, const Measure *measure)
{
    SamplePeriod period = sample_period(e->dataset, profile);
    put_type(e, out, SAMPLE_TYPE, sample_type(profile, measure));
    put_varint(out, TIME << 3 | WIRE_FIXED_64);
    put_fixed_64(out, (uint64_t)e->dataset->range_ms.from * MS_NS);
    put_number(out, DURATION, (uint64_t)range_length(e->dataset->range_ms) * MS_NS);
    put_type(e, out, PERIOD_TYPE, period.type);
    put_number(out, PERIOD, period.length);
}

static void complete_dictionary(Encoder *e)
{
    const Dataset *dataset = e->dataset;
    Buffer *out = &e->dictionary;
    /* Some decoders insist on ids of full length, even in the empty link. */
    static const char zeros[16];
    put_bytes(&e->message, LINK_TRACE, (Text){zeros, 16});
    put_bytes(&e->message, LINK_SPAN, (Text){zeros, 8});
    put_message(out, LINKS, &e->message);
    for (size_t i = 0; i < dataset->functions.count; i++, e->inner.size = 0) {
        function_append_name(&e->inner, dataset->functions.items[i]);
        put_text(e, &e->message, FUNCTION_NAME, buffer_as_text(&e->inner));
        put_text(e, &e->message, FUNCTION_FILE, dataset->functions.items[i].owner);
        put_message(out, FUNCTIONS, &e->message);
    }
    for (size_t i = 0; i < dataset->frames.count; i++) {
        put_number(&e->inner, LINE_FUNCTION, dataset->frames.items[i].function + 1);
        put_number(&e->inner, LINE_NUMBER, dataset->frames.items[i].line);
        put_message(&e->message, LOCATION_LINE, &e->inner);
        put_message(out, LOCATIONS, &e->message);
    }
    for (uint32_t i = 0; i < interner_count(e->attributes); i++)
        put_bytes(out, ATTRIBUTES, interner_get(e->attributes, i));
    for (uint32_t i = 0; i < interner_count(e->strings); i++)
        put_bytes(out, STRINGS, interner_get(e->strings, i));
}

/* Puts the head of a field in front of `heads`, which `size` more bytes of that field follow. */
static void wrap(Buffer *heads, unsigned field, size_t size)
{
    Buffer outer = {0};
    put_head(&outer, field, heads->size + size);
    buffer_text(&outer, buffer_as_text(heads));
    free(heads->data);
    *heads = outer;
}

void otlp_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                Split dimensions)
{
    static const unsigned unnumbered_tables[] = {MAPPINGS, LOCATIONS, FUNCTIONS, STACKS};
    Encoder e = {dataset, dimensions, interner_new(), interner_new(), interner_new()};
    interner_add(e.strings, "", 0);
    interner_add(e.attributes, "", 0);
    for (size_t i = 0; i < LENGTH(unnumbered_tables); i++)
        put_head(&e.dictionary, unnumbered_tables[i], 0);
    Buffer body = {0}, heads = {0}, dictionary_head = {0};
    gather_rows(&e, profile, measure);
    put_facts(&e, &body, profile, measure);
    put_samples(&e, &body);
    complete_dictionary(&e);

    put_bytes(&e.message, SCOPE_NAME, text_of("jfr2heatmap"));
    put_bytes(&e.message, SCOPE_VERSION, text_of(JFR2HEATMAP_VERSION));
    put_message(&heads, SCOPE_PROFILES_SCOPE, &e.message);
    put_head(&heads, SCOPE_PROFILES_PROFILE, body.size);
    wrap(&heads, RESOURCE_SCOPE_PROFILES, body.size);
    wrap(&heads, DATA_RESOURCE_PROFILES, body.size);
    put_head(&dictionary_head, DATA_DICTIONARY, e.dictionary.size);
    const Buffer pieces[] = {heads, body, dictionary_head, e.dictionary};
    for (size_t i = 0; i < LENGTH(pieces); i++) {
        fwrite(pieces[i].data, 1, pieces[i].size, out);
        free(pieces[i].data);
    }
    Interner *const interners[] = {e.strings, e.attributes, e.kinds_of_row};
    for (size_t i = 0; i < LENGTH(interners); i++)
        interner_free(interners[i]);
    free(e.observations.items);
    free(e.order.items);
    free(e.message.data);
    free(e.inner.data);
}
