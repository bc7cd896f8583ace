#include "output/pprof/pprof.h"

#include "base/interner.h"
#include "model/names.h"
#include "model/units.h"
#include "output/gzip.h"
#include "output/pprof/protobuf.h"
#include "output/pprof/sample_types.h"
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
enum { SAMPLES_PER_PIECE = 4096, PIECES_PER_WORKER = 4, GZIP_LEVEL = 1, FETCH_AHEAD = 4 };

/* Messages joined end to end are one message, and gzip members one stream, so the samples are
 * encoded in pieces, side by side. */
typedef struct {
    const Dataset *dataset;
    const Table *profile;
    PprofOptions options;
    StackTotals totals[MEASURE_LIMIT]; /* all have the same lines */
    Interner *strings;
    Buffer *labels;      /* by group, encoded */
    size_t *first_roots; /* by dimension: the location of its first value */
    size_t first_line;
    Buffer *pieces;
    Buffer message, inner; /* scratch, for all but the samples */
} Encoder;

static void put_text(Encoder *e, Buffer *out, unsigned field, Text text)
{
    put_number(out, field, interner_add(e->strings, text.data, text.size));
}

static void put_type(Encoder *e, Buffer *out, unsigned field, SampleType type)
{
    put_text(e, &e->message, VALUE_TYPE, text_of(type.name));
    put_text(e, &e->message, VALUE_UNIT, text_of(type.unit));
    put_message(out, field, &e->message);
}

static void put_facts(Encoder *e, Buffer *out, const Measure *measure)
{
    const Dataset *dataset = e->dataset;
    const Table *profile = e->profile;
    for (size_t m = 0; m < profile->measure_count; m++)
        put_type(e, out, SAMPLE_TYPE, sample_type(profile, profile->measures[m]));
    put_text(e, out, DEFAULT_SAMPLE_TYPE, text_of(sample_type(profile, measure).name));
    put_number(out, TIME_NANOS, (uint64_t)dataset->range_ms.from * MS_NS);
    put_number(out, DURATION_NANOS, (uint64_t)range_length(dataset->range_ms) * MS_NS);
    if (profile->shortfalls)
        put_text(e, out, COMMENT, profile->remark);
    SamplePeriod period = sample_period(dataset, profile);
    put_type(e, out, PERIOD_TYPE, period.type);
    put_number(out, PERIOD, period.length);
}

static void put_function(Encoder *e, Buffer *out, size_t id, Text name, Text file)
{
    put_number(&e->message, FUNCTION_ID, id);
    put_text(e, &e->message, FUNCTION_NAME, name);
    put_text(e, &e->message, FUNCTION_FILE, file);
    put_message(out, FUNCTION, &e->message);
}

static void put_location(Encoder *e, Buffer *out, size_t id, size_t function, uint32_t line)
{
    put_number(&e->inner, LINE_FUNCTION, function);
    put_number(&e->inner, LINE_NUMBER, line);
    put_number(&e->message, LOCATION_ID, id);
    put_number(&e->message, LOCATION_MAPPING, 1);
    put_message(&e->message, LOCATION_LINE, &e->inner);
    put_message(out, LOCATION, &e->message);
}

static void put_symbols(Encoder *e, Buffer *out)
{
    const Dataset *dataset = e->dataset;
    /* It tells pprof not to look for binaries. */
    put_number(&e->message, MAPPING_ID, 1);
    put_number(&e->message, MAPPING_HAS_FUNCTIONS, true);
    put_message(out, MAPPING, &e->message);
    Buffer name = {0};
    for (size_t i = 0; i < dataset->functions.count; i++, name.size = 0) {
        function_append_name(&name, dataset->functions.items[i]);
        put_function(e, out, i + 1, buffer_as_text(&name), dataset->functions.items[i].owner);
    }
    for (size_t i = 0; i < dataset->frames.count; i++)
        put_location(e, out, i + 1, dataset->frames.items[i].function + 1,
                     dataset->frames.items[i].line);
    size_t id = GREATER(dataset->functions.count, dataset->frames.count) + 1;
    for (size_t depth = 0; depth < e->options.root_count; depth++) {
        const Dimension *root = &e->options.split.items[depth];
        e->first_roots[depth] = id;
        for (uint32_t value = 0; value < root->values.count; value++, id++, name.size = 0) {
            dimension_append_frame(&name, root, value);
            put_function(e, out, id, buffer_as_text(&name), text_of(""));
            put_location(e, out, id, id, 0);
        }
    }
    free(name.data);
}

static void put_label(Encoder *e, Buffer *out, Text key, Text value)
{
    put_text(e, &e->message, LABEL_KEY, key);
    put_text(e, &e->message, LABEL_TEXT, value);
    put_message(out, SAMPLE_LABEL, &e->message);
}

static void put_labels(Encoder *e, Buffer *out, size_t group)
{
    const Dataset *dataset = e->dataset;
    size_t depth = e->options.root_count;
    const Thread *thread = &dataset->threads.items[group_value(e->totals, group, depth)];
    put_label(e, out, text_of("thread"), thread->name);
    put_text(e, &e->message, LABEL_KEY, text_of("tid"));
    put_number(&e->message, LABEL_NUMBER, (uint64_t)thread->tid);
    put_message(out, SAMPLE_LABEL, &e->message);
    put_label(e, out, text_of("pool"), dataset->pools.items[thread->pool]);
    if (dataset->sources.count > 1)
        put_label(e, out, text_of("source"), dataset->sources.items[thread->source].name);
    while (++depth < e->options.split.count) {
        const Dimension *field = &e->options.split.items[depth];
        Text value = field->values.items[group_value(e->totals, group, depth)];
        if (!text_is(value, NO_VALUE))
            put_label(e, out, field->name, value);
    }
}

static void finish_piece(const Encoder *e, Buffer *piece)
{
    if (!e->options.compress)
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
        bool has_value = false;
        for (size_t m = 0; m < e->profile->measure_count; m++)
            has_value |= e->totals[m].values.items[line.index].of[SIDE_BASELINE] != 0;
        if (!has_value)
            continue;
        Stack stack = stacks[(uint32_t)line.key];
        locations.count = 0;
        for (uint32_t depth = stack.depth; depth--;)
            VEC_PUSH(&locations, stack.frames[depth] + 1);
        for (size_t depth = e->options.root_count; depth--;)
            VEC_PUSH(&locations, (int64_t)e->first_roots[depth] +
                                     group_value(e->totals, line_group(line), depth));
        /* Below 2^56, the two formats' varints are the same. */
        buffer_varints(&list, locations.items, locations.count);
        put_message(&sample, SAMPLE_LOCATIONS, &list);
        for (size_t m = 0; m < e->profile->measure_count; m++)
            put_varint(&list, (uint64_t)e->totals[m].values.items[line.index].of[SIDE_BASELINE]);
        put_message(&sample, SAMPLE_VALUES, &list);
        buffer_text(&sample, buffer_as_text(&e->labels[line_group(line)]));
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
    e->totals[index] =
        stack_totals(e->dataset, e->profile, e->profile->measures[index], e->options.split);
    stack_totals_coarsen(&e->totals[index], e->options.grain);
}

void pprof_write(FILE *out, const Dataset *dataset, const Table *profile, const Measure *measure,
                 PprofOptions options, Workers *workers)
{
    size_t batch = (size_t)PIECES_PER_WORKER * workers_count(workers);
    Encoder e = {dataset,
                 profile,
                 options,
                 .strings = interner_new(),
                 .first_roots = NEW_ARRAY(size_t, options.root_count),
                 .pieces = NEW_ARRAY(Buffer, batch)};
    interner_add(e.strings, "", 0);
    workers_run(workers, profile->measure_count, add_up, &e);
    put_facts(&e, e.pieces, measure);
    put_symbols(&e, e.pieces);
    e.labels = NEW_ARRAY(Buffer, e.totals->group_count);
    for (size_t group = 0; group < e.totals->group_count; group++)
        put_labels(&e, &e.labels[group], group);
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
    for (size_t i = 0; i < e.totals->group_count; i++)
        free(e.labels[i].data);
    for (size_t m = 0; m < profile->measure_count; m++)
        stack_totals_release(&e.totals[m]);
    free(e.pieces);
    free(e.labels);
    free(e.first_roots);
    free(e.message.data);
    free(e.inner.data);
    interner_free(e.strings);
}
