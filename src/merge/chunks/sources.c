#include "merge/chunks/sources.h"

#include "merge/chunks/processes.h"

#include <inttypes.h>

/* A shorter break in a recording is the pause between two of its files. */
#define BRIDGED_GAP_NS SECOND_NS

static void name_source(Dataset *dataset, Source *source, const DecodedChunk *first, int64_t pid)
{
    Buffer text = {0};
    Text file = text_of(path_base_name(first->file.data));
    buffer_text(&text, first->process_name.size ? first->process_name
                                                : text_slice(file, 0, text_find(file, ".jfr")));
    if (pid)
        buffer_printf(&text, " (pid %" PRId64 ")", pid);
    source->name = arena_copy(&dataset->storage, buffer_as_text(&text));
    free(text.data);
}

/* Sources from one file, or from containers that all have pid 1, would otherwise read alike. */
static void make_names_distinct(Dataset *dataset)
{
    Interner *names = interner_new();
    uint32_t *uses = NEW_ARRAY(uint32_t, dataset->sources.count);
    Buffer text = {0};
    for (size_t i = 0; i < dataset->sources.count; i++) {
        Text *name = &dataset->sources.items[i].name;
        uint32_t use = ++uses[interner_add(names, name->data, name->size)];
        text.size = 0;
        buffer_printf(&text, "%.*s #%" PRIu32, TEXT_ARGS(*name), use);
        if (use > 1)
            *name = arena_copy(&dataset->storage, buffer_as_text(&text));
    }
    free(text.data);
    free(uses);
    interner_free(names);
}

static void describe_sources(Import *import)
{
    Dataset *dataset = import->dataset;
    int64_t *pids = NEW_ARRAY(int64_t, dataset->sources.count);
    for (size_t i = 0; i < import->chunks.count; i++)
        if (import->chunks.items[i]->pid)
            pids[import->chunks.items[i]->merged->source] = import->chunks.items[i]->pid;
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        Source *source = &dataset->sources.items[chunk->merged->source];
        if (!source->name.data) {
            name_source(dataset, source, chunk, pids[chunk->merged->source]);
            source->side = chunk->side;
            if (import->options->align_starts)
                source->shift_ms =
                    (import->chunks.items[0]->outline.start_ns - chunk->outline.start_ns) / MS_NS;
        }
        chunk->merged->shift_ns = source->shift_ms * MS_NS;
    }
    free(pids);
}

static void find_periods(Import *import)
{
    Dataset *dataset = import->dataset;
    TimeRanges *periods = NEW_ARRAY(TimeRanges, dataset->sources.count);
    for (size_t i = 0; i < import->chunks.count; i++) {
        const DecodedChunk *chunk = import->chunks.items[i];
        /* A run has no break, however far the wall clock jumps. */
        ranges_append(&periods[chunk->merged->source], decoded_range_ns(chunk),
                      chunk->merged->predecessor ? INT64_MAX : BRIDGED_GAP_NS);
    }
    import->merged->span_ns[SIDE_BASELINE] = import->merged->span_ns[SIDE_TARGET] =
        (TimeRange){INT64_MAX, 0};
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *chunk = import->chunks.items[i];
        const TimeRanges *own = &periods[chunk->merged->source];
        Source *source = &dataset->sources.items[chunk->merged->source];
        chunk->merged->period_ns =
            own->items[ranges_first_after(own, decoded_range_ns(chunk).from)];
        import->merged->span_ns[chunk->side] =
            range_hull(import->merged->span_ns[chunk->side], chunk->merged->period_ns);
        ranges_append(&source->periods_ms, range_in_ms(chunk->merged->period_ns), 0);
        VEC_PUSH(&source->recorded_ms, range_in_ms(decoded_recorded_ns(chunk)));
    }
    for (size_t s = 0; s < dataset->sources.count; s++) {
        ranges_unite(&dataset->sources.items[s].recorded_ms, SHORTEST_BREAK_MS);
        free(periods[s].items);
    }
    free(periods);
}

void sources_assign(Import *import)
{
    for (size_t count = processes_find(import); count; count--)
        VEC_PUSH(&import->dataset->sources, (Source){0});
    describe_sources(import);
    make_names_distinct(import->dataset);
    find_periods(import);
}
