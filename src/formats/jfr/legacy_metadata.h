/* The record that ends a chunk of format 0.9: its types and its clock. */
#pragma once

#include "base/cursor.h"
#include "base/key_map.h"
#include "base/memory.h"
#include "formats/jfr/header.h"

typedef enum {
    LEGACY_BOOLEAN,
    LEGACY_U64 = 8, /* before it: i8, u8, i16, u16, i32, u32, i64 */
    LEGACY_FLOAT,
    LEGACY_DOUBLE,
    LEGACY_UTF,
    LEGACY_STRING,
    LEGACY_LIST,
    LEGACY_STRUCT,
    LEGACY_STRUCT_LIST,
} LegacyData;

enum { LEGACY_THREAD_POOL = 7, LEGACY_STACK_POOL = 9 };

typedef struct {
    Text name;
    unsigned data; /* a LegacyData below LEGACY_LIST, or LEGACY_STRUCT; in a list, its elements' */
    bool is_list;
    uint32_t content; /* the id of a pool, or of a unit */
    size_t structure;
} LegacyField;

typedef struct {
    size_t first_field, field_count;
} LegacyStructure;

/* An event type or a pool. */
typedef struct {
    uint32_t id;
    Text name; /* an event type's path */
    size_t structure;
    bool has_start, has_thread, has_stack;
    unsigned key_data;
} LegacyType;

typedef struct {
    VEC(LegacyField) fields;
    VEC(LegacyStructure) structures;
    VEC(LegacyType) events, pools;
    KeyMap event_by_id, pool_by_id;
} LegacyMetadata;

/* `in` starts at the record. Completes `header`, whose metadata offset is known. `metadata` starts
 * zeroed and borrows the bytes; release it even after a failure. */
bool legacy_metadata_read(LegacyMetadata *metadata, JfrHeader *header, Cursor in, Error *err);
void legacy_metadata_release(LegacyMetadata *metadata);

static inline Text legacy_utf(Cursor *in)
{
    return cursor_bytes(in, cursor_big_endian(in, 2));
}

/* The length of a list whose items take a byte or more each. */
static inline size_t legacy_count(Cursor *in)
{
    uint64_t count = cursor_big_endian(in, 4);
    if (count > cursor_left(in))
        cursor_fail(in);
    return in->failed ? 0 : (size_t)count;
}
