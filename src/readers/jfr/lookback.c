#include "readers/jfr/lookback.h"

#include <pthread.h>

/* How far down a stream a successor may come. A fixed distance, not a cache size, so that the
 * result does not depend on the timing of threads. */
enum { REACH_BYTES = 64 << 20 };

struct Lookback {
    pthread_mutex_t lock;
    Import *import;
    Feed *feed;
    VEC(OpenChunk) kept;
    OutlineIndex index; /* of the chunks added, which are the import's from `first_chunk` on */
    size_t first_chunk;
    int64_t *intake_positions; /* no chunk that an intake has yet to add lies before its position */
    unsigned intake_count;
};

Lookback *lookback_new(Import *import, Feed *feed, unsigned intake_count)
{
    Lookback *lookback = NEW(Lookback);
    *lookback = (Lookback){.import = import,
                           .feed = feed,
                           .first_chunk = import->chunks.count,
                           .intake_count = intake_count};
    pthread_mutex_init(&lookback->lock, NULL);
    lookback->intake_positions = NEW_ARRAY(int64_t, intake_count);
    for (unsigned i = 0; i < intake_count; i++)
        lookback->intake_positions[i] = INT64_MAX;
    return lookback;
}

static void close_chunk(Lookback *lookback, OpenChunk *open)
{
    resolver_free(open->resolver);
    jfr_chunk_free(open->chunk);
    feed_give_back(lookback->feed, &open->raw);
}

void lookback_free(Lookback *lookback)
{
    for (size_t i = 0; i < lookback->kept.count; i++)
        close_chunk(lookback, &lookback->kept.items[i]);
    pthread_mutex_destroy(&lookback->lock);
    free(lookback->kept.items);
    outline_index_release(&lookback->index);
    free(lookback->intake_positions);
    free(lookback);
}

void lookback_set_intake_active(Lookback *lookback, size_t intake, bool is_active)
{
    pthread_mutex_lock(&lookback->lock);
    lookback->intake_positions[intake] = is_active ? 0 : INT64_MAX;
    pthread_mutex_unlock(&lookback->lock);
}

static bool is_in_reach(const DecodedChunk *chunk, int64_t position)
{
    return position - (chunk->position + chunk->outline.size) <= REACH_BYTES;
}

/* Returns whether `previous` has no more to give: no better copy of `next` can come. */
static bool serve(const OpenChunk *previous, DecodedChunk *next, unsigned worker)
{
    const DecodedChunk *donor = previous->decoded;
    if (!is_in_reach(donor, next->position) || !decoded_follows(donor, next))
        return false;
    for (size_t i = 0; i < next->gaps.count; i++) {
        Gap *gap = &next->gaps.items[i];
        int64_t key = (int64_t)gap->stack_key;
        if (gap->stack == NO_ID)
            resolver_stacks(previous->resolver, worker, &key, 1, &gap->stack);
        if (gap->leaf == NO_ID && gap->class_key)
            gap->leaf = resolver_class(previous->resolver, worker, gap->class_key);
    }
    for (size_t i = 0; i < next->threads.count; i++)
        if (!next->threads.items[i].is_known)
            resolver_describe_thread(previous->resolver, &next->threads.items[i], &next->storage);
    return outline_is_whole(&next->outline);
}

void lookback_add(Lookback *lookback, OpenChunk open, size_t intake, unsigned worker)
{
    DecodedChunk *decoded = open.decoded;
    const Outline *outline = &decoded->outline;
    resolver_drop_caches(open.resolver);
    pthread_mutex_lock(&lookback->lock);
    int64_t earliest_to_come = lookback->intake_positions[intake] = decoded->position;
    for (unsigned i = 0; i < lookback->intake_count; i++)
        earliest_to_come = LESSER(earliest_to_come, lookback->intake_positions[i]);
    for (size_t i = lookback->kept.count; i--;) {
        OpenChunk *kept = &lookback->kept.items[i];
        if (serve(kept, decoded, worker) || !is_in_reach(kept->decoded, earliest_to_come)) {
            close_chunk(lookback, kept);
            *kept = lookback->kept.items[--lookback->kept.count];
        }
    }

    bool is_spent = open.raw.is_last;
    DecodedChunk **added = lookback->import->chunks.items;
    for (uint32_t next = NO_ID;
         (next = outline_index_successor(&lookback->index, outline, next)) != NO_ID;)
        is_spent |= serve(&open, added[lookback->first_chunk + next], worker);
    if (!is_spent)
        VEC_PUSH(&lookback->kept, open);
    outline_index_add(&lookback->index, outline);
    VEC_PUSH(&lookback->import->chunks, decoded);
    pthread_mutex_unlock(&lookback->lock);
    if (is_spent)
        close_chunk(lookback, &open);
}
