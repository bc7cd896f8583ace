#include "output/pprof/pprof.h"

#include "base/interner.h"
#include "model/names.h"
#include "model/units.h"
#include "output/gzip.h"
#include "query/stack_totals.h"

/* The field numbers of profile.proto. */
enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING_TABLE,
    TIME_NANOS = 9,
    DURATION_NANOS,
    PERIOD_TYPE,
    PERIOD,
    COMMENT,
    DEFAULT_SAMPLE_TYPE
};
enum { VALUE_TYPE = 1, VALUE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };
enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };
enum { SAMPLES_PER_PIECE = 4096, PIECES_PER_WORKER = 4, GZIP_LEVEL = 1, FETCH_AHEAD = 4 };

/* Messages joined end to end are one message, and gzip members one stream, so the samples are
 * encoded in pieces, side by side. */
typedef struct {
    const Dataset *dataset;
    const Table *profile;
    bool compress;
    StackTotals totals[MEASURE_LIMIT]; /* all have the same lines */
    Interner *strings;
    Buffer *labels; /* by thread, encoded */
    size_t first_line;
    Buffer *pieces;
} Encoder;

static void put_varint(Buffer *out, uint64_t value)
{
    uint8_t *start = buffer_room(out, 10), *at = start;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    out->size += (size_t)(at - start);
}

static void put_number(Buffer *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(Buffer *out, unsigned field, Text bytes)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, bytes.size);
    buffer_text(out, bytes);
}

/* Empties `message`. */
static void put_message(Buffer *out, unsigned field, Buffer *message)
{
    put_bytes(out, field, buffer_as_text(message));
    message->size = 0;
}

static void put_text(Encoder *e, Buffer *out, unsigned field, Text text)
{
    put_number(out, field, interner_add(e->strings, text.data, text.size));
}

static const char *type_name(const Table *profile, const Measure *measure)
{
    return measure->unit == UNIT_NS && kind_is_cpu(profile->kind) ? "cpu" : measure->name;
}

static void put_type(Encoder *e, Buffer *out, unsigned field, const char *name, Unit unit)
{
    Buffer type = {0};
    put_text(e, &type, VALUE_TYPE, text_of(name));
    put_text(e, &type, VALUE_UNIT, text_of(unit == UNIT_NS ? "nanoseconds" : UNIT_NAMES[unit]));
    put_message(out, field, &type);
    free(type.data);
}

static void put_facts(Encoder *e, Buffer *out, const Measure *measure)
{
    const Dataset *dataset = e->dataset;
    const Table *profile = e->profile;
    for (size_t m = 0; m < profile->measure_count; m++)
        put_type(e, out, SAMPLE_TYPE, type_name(profile, profile->measures[m]),
                 profile->measures[m]->unit);
    put_text(e, out, DEFAULT_SAMPLE_TYPE, text_of(type_name(profile, measure)));
    put_number(out, TIME_NANOS, (uint64_t)dataset->range_ms.from * MS_NS);
    put_number(out, DURATION_NANOS, (uint64_t)range_length(dataset->range_ms) * MS_NS);
    if (profile->shortfalls)
        put_text(e, out, COMMENT, profile->remark);
    int64_t interval_ns = 0;
    for (size_t s = 0; kind_is_timed(profile->kind) && s < dataset->sources.count && !interval_ns;
         s++)
        interval_ns = dataset->sources.items[s].interval_ns[profile->kind];
    put_type(e, out, PERIOD_TYPE,
             !interval_ns                    ? "events"
             : profile->kind == PROFILE_WALL ? "wall"
                                             : "cpu",
             interval_ns ? UNIT_NS : UNIT_COUNT);
    put_number(out, PERIOD, interval_ns ? (uint64_t)interval_ns : 1);
}

static void put_symbols(Encoder *e, Buffer *out)
{
    const Dataset *dataset = e->dataset;
    Buffer message = {0}, inner = {0};
    /* It tells pprof not to look for binaries. */
    put_number(&message, MAPPING_ID, 1);
    put_number(&message, MAPPING_HAS_FUNCTIONS, true);
    put_message(out, MAPPING, &message);
    for (size_t i = 0; i < dataset->functions.count; i++, inner.size = 0) {
        Function function = dataset->functions.items[i];
        function_append_name(&inner, function);
        put_number(&message, FUNCTION_ID, i + 1);
        put_text(e, &message, FUNCTION_NAME, buffer_as_text(&inner));
        put_text(e, &message, FUNCTION_FILE, function.owner);
        put_message(out, FUNCTION, &message);
    }
    for (size_t i = 0; i < dataset->frames.count; i++) {
        put_number(&inner, LINE_FUNCTION, dataset->frames.items[i].function + 1);
        put_number(&inner, LINE_NUMBER, dataset->frames.items[i].line);
        put_number(&message, LOCATION_ID, i + 1);
        put_number(&message, LOCATION_MAPPING, 1);
        put_message(&message, LOCATION_LINE, &inner);
        put_message(out, LOCATION, &message);
    }
    free(message.data);
    free(inner.data);
}

static void make_labels(Encoder *e)
{
    const Dataset *dataset = e->dataset;
    e->labels = NEW_ARRAY(Buffer, dataset->threads.count);
    Buffer label = {0};
    for (size_t i = 0; i < dataset->threads.count; i++) {
        const Thread *thread = &dataset->threads.items[i];
        put_text(e, &label, LABEL_KEY, text_of("thread"));
        put_text(e, &label, LABEL_TEXT, thread->name);
        put_message(&e->labels[i], SAMPLE_LABEL, &label);
        put_text(e, &label, LABEL_KEY, text_of("tid"));
        put_number(&label, LABEL_NUMBER, (uint64_t)thread->tid);
        put_message(&e->labels[i], SAMPLE_LABEL, &label);
        if (dataset->sources.count == 1)
            continue;
        put_text(e, &label, LABEL_KEY, text_of("source"));
        put_text(e, &label, LABEL_TEXT, dataset->sources.items[thread->source].name);
        put_message(&e->labels[i], SAMPLE_LABEL, &label);
    }
    free(label.data);
}

static void finish_piece(const Encoder *e, Buffer *piece)
{
    if (!e->compress)
        return;
    Buffer packed = {0};
    gzip_append(&packed, buffer_as_text(piece), GZIP_LEVEL);
    free(piece->data);
    *piece = packed;
}

static void encode_samples(void *context, size_t index, unsigned worker)
{
    const Encoder *e = context;
    Buffer piece = e->pieces[index], sample = {0}, list = {0};
    size_t first = e->first_line + index * SAMPLES_PER_PIECE;
    size_t end = LESSER(first + SAMPLES_PER_PIECE, e->totals->lines.count);
    const Stack *stacks = e->dataset->stacks.items;
    VEC(int64_t) locations = {0};
    for (size_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD + FETCH_AHEAD < end) {
            PREFETCH(&stacks[(uint32_t)e->totals->lines.items[i + FETCH_AHEAD + FETCH_AHEAD].key]);
            Stack coming = stacks[(uint32_t)e->totals->lines.items[i + FETCH_AHEAD].key];
            stack_prefetch((Stack){coming.frames, coming.depth});
        }
        SortItem line = e->totals->lines.items[i];
        Stack stack = stacks[(uint32_t)line.key];
        locations.count = 0;
        for (uint32_t depth = stack.depth; depth--;)
            VEC_PUSH(&locations, stack.frames[depth] + 1);
        /* Below 2^56, the two formats' varints are the same. */
        buffer_varints(&list, locations.items, locations.count);
        put_message(&sample, SAMPLE_LOCATIONS, &list);
        for (size_t m = 0; m < e->profile->measure_count; m++)
            put_varint(&list, (uint64_t)e->totals[m].values.items[line.index].of[SIDE_BASELINE]);
        put_message(&sample, SAMPLE_VALUES, &list);
        buffer_text(&sample, buffer_as_text(&e->labels[line.key >> 32]));
        put_message(&piece, SAMPLE, &sample);
    }
    finish_piece(e, &piece);
    e->pieces[index] = piece;
    free(locations.items);
    free(sample.data);
    free(list.data);
}

static void add_up(void *context, size_t index, unsigned worker)
{
    Encoder *e = context;
    e->totals[index] = stack_totals(e->dataset, e->profile, e->profile->measures[index], true);
}

void pprof_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                 bool compress, Workers *workers)
{
    size_t batch = (size_t)PIECES_PER_WORKER * workers_count(workers);
    Encoder e = {dataset, profile, compress, .strings = interner_new(),
                 .pieces = NEW_ARRAY(Buffer, batch)};
    interner_add(e.strings, "", 0);
    workers_run(workers, profile->measure_count, add_up, &e);
    put_facts(&e, e.pieces, measure);
    put_symbols(&e, e.pieces);
    make_labels(&e);
    for (uint32_t i = 0; i < interner_count(e.strings); i++)
        put_bytes(e.pieces, STRING_TABLE, interner_get(e.strings, i));
    for (; e.first_line < e.totals->lines.count && !ferror(out);
         e.first_line += batch * SAMPLES_PER_PIECE) {
        size_t count =
            LESSER(batch, (e.totals->lines.count - e.first_line - 1) / SAMPLES_PER_PIECE + 1);
        workers_run(workers, count, encode_samples, &e);
        for (size_t i = 0; i < count; e.pieces[i++].size = 0)
            fwrite(e.pieces[i].data, 1, e.pieces[i].size, out);
    }
    for (size_t i = 0; i < batch; i++)
        free(e.pieces[i].data);
    for (size_t i = 0; i < dataset->threads.count; i++)
        free(e.labels[i].data);
    for (size_t m = 0; m < profile->measure_count; m++)
        stack_totals_release(&e.totals[m]);
    free(e.pieces);
    free(e.labels);
    interner_free(e.strings);
}
