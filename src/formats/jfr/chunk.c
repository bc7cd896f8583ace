#include "formats/jfr/chunk.h"

#include "formats/jfr/strings.h"

#include <inttypes.h>

enum { FETCH_AHEAD_BYTES = 2048, MOST_SLOTS_PER_DENSE_KEY = 16 };

typedef struct {
    VEC(Cursor) checkpoints;
    Cursor metadata;
} Landmarks;

static JfrEvents *large_type_events(JfrChunk *chunk, uint64_t type_id)
{
    uint32_t index = key_map_get(&chunk->large_type_index, type_id);
    if (index == NO_ID) {
        if (chunk->large_type_events.count == JFR_TYPE_LIMIT)
            return NULL;
        index = (uint32_t)chunk->large_type_events.count;
        key_map_put(&chunk->large_type_index, type_id, index);
        VEC_PUSH(&chunk->large_type_events, (JfrEvents){0});
    }
    return &chunk->large_type_events.items[index];
}

/* A linear walk, because rewritten files carry wrong links between their checkpoints. */
static void walk_records(JfrChunk *chunk, Landmarks *found)
{
    Cursor in = jfr_chunk_between(chunk, JFR_HEADER_BYTES, chunk->size);
    uint32_t offset = JFR_HEADER_BYTES;
    bool has_named_metadata = false;
    JfrRecord record;
    while (jfr_record_next(&in, &record)) {
        PREFETCH(in.at + LESSER(cursor_left(&in), FETCH_AHEAD_BYTES));
        if (record.type_id == JFR_CHECKPOINT_TYPE) {
            VEC_PUSH(&found->checkpoints, record.payload);
        } else if (record.type_id != JFR_METADATA_TYPE) {
            JfrEvents *events = record.type_id < JFR_SMALL_TYPE_IDS
                                    ? &chunk->small_type_events[record.type_id]
                                    : large_type_events(chunk, record.type_id);
            if (!events)
                break;
            VEC_PUSH(events, offset);
        } else if (!has_named_metadata && cursor_left(&record.payload) > 8) {
            found->metadata = record.payload;
            has_named_metadata = offset == chunk->header.metadata_offset;
        }
        offset = (uint32_t)(in.at - chunk->data);
    }
    chunk->unread_bytes = chunk->size - offset;
    chunk->size = offset;
}

static bool read_checkpoint(JfrChunk *chunk, Cursor in, Error *err)
{
    int64_t ticks = jfr_ticks_since_start(&chunk->header, (int64_t)cursor_varint(&in));
    chunk->last_checkpoint_ticks = GREATER(chunk->last_checkpoint_ticks, ticks);
    size_t start = (size_t)(in.at - chunk->data);
    cursor_skip_varints(&in, 2); /* duration, link */
    cursor_bytes(&in, 1);        /* kind */
    for (size_t pools = cursor_count(&in); pools && !in.failed; pools--) {
        uint64_t type_id = cursor_varint(&in);
        const JfrType *type = jfr_type_by_id(&chunk->metadata, type_id);
        size_t count = cursor_count(&in);
        if (!count)
            continue;
        if (!type)
            return error_set(err, "the constants at byte %zu have the undeclared type %" PRIu64,
                             start, type_id);
        JfrPool *pool = &chunk->pools[type - chunk->metadata.types];
        for (; count && !in.failed; count--) {
            JfrConstant constant = {.key = cursor_varint(&in), .memo = NO_ID};
            constant.offset = (uint32_t)(in.at - chunk->data);
            jfr_value_skip(&in, type);
            if (in.failed)
                break;
            VEC_PUSH(&pool->constants, constant);
            VEC_PUSH(&pool->sizes, (uint32_t)(in.at - chunk->data) - constant.offset);
        }
    }
    return !in.failed || error_set(err, "the constants at byte %zu run past their end", start);
}

static void index_pool(JfrPool *pool)
{
    if (!pool->constants.count)
        return;
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < pool->constants.count; i++) {
        least = LESSER(least, pool->constants.items[i].key);
        most = GREATER(most, pool->constants.items[i].key);
    }
    pool->is_dense = most - least < pool->constants.count * MOST_SLOTS_PER_DENSE_KEY / 2;
    pool->slot_mask =
        ((size_t)1 << bits_width(pool->is_dense ? most - least : 2 * pool->constants.count)) - 1;
    pool->slots = NEW_ARRAY(uint32_t, pool->slot_mask + 1);
    for (size_t i = 0; i < pool->constants.count; i++) {
        uint64_t key = pool->constants.items[i].key;
        size_t at = jfr_pool_home(pool, key);
        while (pool->slots[at] && pool->constants.items[pool->slots[at] - 1].key != key)
            at = (at + 1) & pool->slot_mask;
        if (!pool->slots[at])
            pool->slots[at] = (uint32_t)i + 1;
    }
}

static bool open_chunk(JfrChunk *chunk, Landmarks *found, Error *err)
{
    walk_records(chunk, found);
    if (!found->metadata.at && chunk->unread_bytes)
        return error_set(err, "the records break off at byte %zu, before the metadata",
                         chunk->size);
    if (!found->metadata.at)
        return error_set(err, "it has no metadata");
    if (!jfr_metadata_read(&chunk->metadata, found->metadata, err))
        return false;
    chunk->string_type = jfr_type_named(&chunk->metadata, "java.lang.String");
    chunk->pools = NEW_ARRAY(JfrPool, chunk->metadata.type_count);
    for (size_t i = 0; i < found->checkpoints.count; i++)
        if (!read_checkpoint(chunk, found->checkpoints.items[i], &chunk->constants_error))
            chunk->has_broken_constants = true;
    for (size_t i = 0; i < chunk->metadata.type_count; i++)
        index_pool(&chunk->pools[i]);
    return true;
}

JfrChunk *jfr_chunk_new(const JfrHeader *header, const uint8_t *data, size_t size, Error *err)
{
    JfrChunk *chunk = NEW(JfrChunk);
    chunk->header = *header;
    chunk->data = data;
    chunk->size = size;
    Landmarks found = {0};
    bool opened = size >= JFR_HEADER_BYTES ? open_chunk(chunk, &found, err)
                                           : error_set(err, "it ends inside its header");
    free(found.checkpoints.items);
    if (opened)
        return chunk;
    jfr_chunk_free(chunk);
    return NULL;
}

void jfr_chunk_free(JfrChunk *chunk)
{
    if (!chunk)
        return;
    for (size_t i = 0; chunk->pools && i < chunk->metadata.type_count; i++) {
        free(chunk->pools[i].constants.items);
        free(chunk->pools[i].sizes.items);
        free(chunk->pools[i].slots);
    }
    free(chunk->pools);
    free(chunk->owned_data);
    for (size_t i = 0; i < JFR_SMALL_TYPE_IDS; i++)
        free(chunk->small_type_events[i].items);
    for (size_t i = 0; i < chunk->large_type_events.count; i++)
        free(chunk->large_type_events.items[i].items);
    free(chunk->large_type_events.items);
    free(chunk->large_type_index.slots);
    jfr_metadata_release(&chunk->metadata);
    free(chunk);
}

const JfrEvents *jfr_chunk_events(const JfrChunk *chunk, const JfrType *type)
{
    static const JfrEvents none;
    if (type && type->id < JFR_SMALL_TYPE_IDS)
        return &chunk->small_type_events[type->id];
    uint32_t index = type ? key_map_get(&chunk->large_type_index, type->id) : NO_ID;
    return index == NO_ID ? &none : &chunk->large_type_events.items[index];
}

const JfrPool *jfr_chunk_pool(const JfrChunk *chunk, const JfrType *type)
{
    static const JfrPool empty;
    return type && type->name.size ? &chunk->pools[type - chunk->metadata.types] : &empty;
}

void jfr_pool_find_all(const JfrPool *pool, const int64_t *keys, size_t count, JfrConstant **found)
{
    enum { AHEAD = 12 };
    for (size_t i = 0; i < count; i++) {
        if (pool->slots && i + AHEAD + AHEAD < count) {
            PREFETCH(&pool->slots[jfr_pool_home(pool, (uint64_t)keys[i + AHEAD + AHEAD])]);
            uint32_t slot = pool->slots[jfr_pool_home(pool, (uint64_t)keys[i + AHEAD])];
            PREFETCH(&pool->constants.items[slot - (slot > 0)]);
        }
        found[i] = jfr_pool_find(pool, (uint64_t)keys[i]);
    }
}

bool jfr_chunk_text(const JfrChunk *chunk, const JfrField *field, JfrValue value, Buffer *out)
{
    if (!field)
        return false;
    const JfrType *type = field->type;
    bool pooled = field->pooled;
    uint64_t key = (uint64_t)value.integer;
    Cursor in = jfr_chunk_from(chunk, pooled ? chunk->data : value.at);
    for (unsigned hops = 0; type && hops < JFR_NESTING_LIMIT; hops++) {
        if (pooled) {
            const JfrConstant *constant = jfr_pool_find(jfr_chunk_pool(chunk, type), key);
            if (!constant)
                return false;
            in = jfr_constant_value(chunk, constant);
        }
        if (type->wire == JFR_WIRE_STRING) {
            JfrStringTag tag = jfr_string_read(&in, JFR_STRING_LIMIT_BYTES, out, &key);
            if (tag != JFR_STRING_POOLED)
                return tag != JFR_STRING_NULL;
            pooled = true;
            type = chunk->string_type;
        } else if (type->field_count && !type->fields[0].array) {
            pooled = type->fields[0].pooled;
            key = pooled ? cursor_varint(&in) : 0;
            type = type->fields[0].type;
        } else {
            return false;
        }
    }
    return false;
}
