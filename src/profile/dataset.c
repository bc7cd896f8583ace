#include "profile/dataset.h"

Dataset *dataset_new(void)
{
    Dataset *dataset = NEW(Dataset);
    dataset->stack_table = stack_table_new();
    return dataset;
}

void profile_release(Profile *profile)
{
    for (size_t i = 0; i < profile->segments.count; i++)
        free(profile->segments.items[i]);
    free(profile->segments.items);
    id_set_release(&profile->stacks);
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->profiles.count; i++)
        profile_release(&dataset->profiles.items[i]);
    for (size_t i = 0; i < dataset->tracks.count; i++)
        profile_release(&dataset->tracks.items[i]);
    for (size_t i = 0; i < dataset->sources.count; i++) {
        free(dataset->sources.items[i].recorded_ms.items);
        free(dataset->sources.items[i].facts.items);
    }
    free(dataset->functions.items);
    free(dataset->frames.items);
    free(dataset->stacks.items);
    free(dataset->threads.items);
    free(dataset->sources.items);
    free(dataset->profiles.items);
    free(dataset->tracks.items);
    notes_release(&dataset->notes);
    arena_release(&dataset->storage);
    stack_table_free(dataset->stack_table);
    free(dataset->final_stack_ids);
    free(dataset);
}

void dataset_unpack(const Dataset *dataset, const Segment *segment, Rows *rows)
{
    size_t first = rows->count;
    segment_unpack(segment, rows);
    int64_t *stacks = rows->column[COLUMN_STACK];
    for (size_t i = first, count = rows->count; i < count; i++)
        stacks[i] = dataset->final_stack_ids[stacks[i]];
}

int64_t source_recorded_ms(const Source *source)
{
    int64_t ms = 0;
    for (size_t i = 0; i < source->recorded_ms.count; i++)
        ms += range_length(source->recorded_ms.items[i]);
    return ms;
}

int64_t dataset_recorded_ms(const Dataset *dataset)
{
    int64_t ms = 0;
    for (size_t i = 0; i < dataset->sources.count; i++)
        ms += source_recorded_ms(&dataset->sources.items[i]);
    return ms;
}

void thread_append_label(Buffer *out, const Thread *thread)
{
    buffer_byte(out, '[');
    buffer_text(out, thread->name);
    buffer_string(out, thread->name.size ? " tid=" : "tid=");
    buffer_decimal(out, thread->tid);
    buffer_byte(out, ']');
}
