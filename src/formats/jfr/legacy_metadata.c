#include "formats/jfr/legacy_metadata.h"

#include "formats/jfr/metadata.h"

static void skip_utfs(Cursor *in, size_t count)
{
    while (count-- && !in->failed)
        legacy_utf(in);
}

/* An index among the producer's own structures, which run from `first` to `end`. */
static size_t structure_at(Cursor *in, uint64_t index, size_t first, size_t end)
{
    if (index >= end - first)
        cursor_fail(in);
    return first + (size_t)index;
}

static LegacyField read_field(Cursor *in, size_t first, size_t end)
{
    LegacyField field = {.name = legacy_utf(in)};
    skip_utfs(in, 2);
    cursor_bytes(in, 1); /* transition */
    unsigned data = (unsigned)cursor_big_endian(in, 1);
    field.content = (uint32_t)cursor_big_endian(in, 4);
    uint64_t index = cursor_big_endian(in, 4);
    cursor_bytes(in, 4);
    field.is_list = data == LEGACY_LIST || data == LEGACY_STRUCT_LIST;
    field.data = data == LEGACY_LIST ? (unsigned)index : LESSER(data, LEGACY_STRUCT);
    if (data > LEGACY_STRUCT_LIST || (data == LEGACY_LIST && index >= LEGACY_LIST))
        cursor_fail(in);
    else if (field.data == LEGACY_STRUCT)
        field.structure = structure_at(in, index, first, end);
    return field;
}

static void read_producer(LegacyMetadata *metadata, Cursor *in)
{
    cursor_bytes(in, 4); /* id */
    skip_utfs(in, 3);
    skip_utfs(in, legacy_count(in)); /* relations */
    size_t first = metadata->structures.count, end = first + legacy_count(in);
    for (size_t s = first; s < end && !in->failed; s++) {
        LegacyStructure structure = {metadata->fields.count, legacy_count(in)};
        for (size_t f = 0; f < structure.field_count && !in->failed; f++)
            VEC_PUSH(&metadata->fields, read_field(in, first, end));
        VEC_PUSH(&metadata->structures, structure);
    }
    for (size_t n = legacy_count(in); n && !in->failed; n--) {
        LegacyType event = {.id = (uint32_t)cursor_big_endian(in, 4)};
        skip_utfs(in, 2);
        event.name = legacy_utf(in);
        event.has_start = cursor_big_endian(in, 1);
        event.has_thread = cursor_big_endian(in, 1);
        event.has_stack = cursor_big_endian(in, 2) >> 8;
        event.structure = structure_at(in, cursor_big_endian(in, 4), first, end);
        cursor_bytes(in, 4);
        key_map_put(&metadata->event_by_id, event.id, (uint32_t)metadata->events.count);
        VEC_PUSH(&metadata->events, event);
    }
    for (size_t n = legacy_count(in); n && !in->failed; n--) {
        LegacyType pool = {.id = (uint32_t)cursor_big_endian(in, 4)};
        pool.name = legacy_utf(in);
        skip_utfs(in, 1);
        pool.key_data = (unsigned)cursor_big_endian(in, 1);
        pool.structure = structure_at(in, cursor_big_endian(in, 4), first, end);
        key_map_put(&metadata->pool_by_id, pool.id, (uint32_t)metadata->pools.count);
        VEC_PUSH(&metadata->pools, pool);
    }
}

bool legacy_metadata_read(LegacyMetadata *metadata, JfrHeader *header, Cursor in, Error *err)
{
    const uint64_t ms_ns = 1000000;
    header->size = header->metadata_offset + (int64_t)cursor_big_endian(&in, 4);
    if (cursor_big_endian(&in, 4) != JFR_METADATA_TYPE)
        cursor_fail(&in);
    for (size_t n = legacy_count(&in); n && !in.failed; n--)
        read_producer(metadata, &in);
    uint64_t start_ms = cursor_big_endian(&in, 8), end_ms = cursor_big_endian(&in, 8);
    header->start_ns = (int64_t)(start_ms * ms_ns);
    header->duration_ns = (int64_t)((end_ms - start_ms) * ms_ns);
    header->start_ticks = (int64_t)cursor_big_endian(&in, 8);
    header->ticks_per_second = (int64_t)cursor_big_endian(&in, 8);
    if (in.failed)
        return error_set(err, "the format 0.9 metadata is damaged or cut off");
    if (metadata->structures.count + metadata->events.count + metadata->pools.count >
        JFR_TYPE_LIMIT)
        return error_set(err, "the metadata declares over %d types, the limit", JFR_TYPE_LIMIT);
    return jfr_header_check(header, err);
}

void legacy_metadata_release(LegacyMetadata *metadata)
{
    free(metadata->fields.items);
    free(metadata->structures.items);
    free(metadata->events.items);
    free(metadata->pools.items);
    free(metadata->event_by_id.slots);
    free(metadata->pool_by_id.slots);
}
