/* One chunk of format 1.0 or 2.x, opened for reading: its types, its constant pools and where its
 * events lie. An open chunk may be read by several threads. It borrows the bytes. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "formats/jfr/header.h"
#include "formats/jfr/plan.h"

#include <stdatomic.h>

enum { JFR_SMALL_TYPE_IDS = 1024 };

typedef struct {
    uint64_t key;
    uint32_t offset;       /* of the value, in the chunk */
    _Atomic uint32_t memo; /* for the caller to note what it made of the value; NO_ID at first */
} JfrConstant;

typedef struct {
    VEC(JfrConstant) constants;
    VEC(uint32_t) sizes; /* of their values */
    uint32_t *slots;     /* a constant's index plus one; 0 is free */
    size_t slot_mask;
    bool is_dense; /* whether its keys lie so close that their low bits tell them apart */
} JfrPool;

/* Where in the chunk the events of one type start. */
typedef VEC(uint32_t) JfrEvents;

typedef struct {
    JfrHeader header;
    const uint8_t *data;
    size_t size;         /* up to the end of the last whole record */
    size_t unread_bytes; /* after that */
    uint8_t *owned_data; /* freed with the chunk */
    JfrMetadata metadata;
    JfrPool *pools; /* by type index */
    const JfrType *string_type;
    JfrEvents small_type_events[JFR_SMALL_TYPE_IDS];
    VEC(JfrEvents) large_type_events;
    KeyMap large_type_index;
    int64_t last_checkpoint_ticks; /* since the chunk's start */
    bool has_broken_constants;
    Error constants_error;
} JfrChunk;

/* Returns NULL when nothing can be read. Otherwise `unread_bytes` and `has_broken_constants` tell
 * what was left out. */
JfrChunk *jfr_chunk_new(const JfrHeader *header, const uint8_t *data, size_t size, Error *err);
void jfr_chunk_free(JfrChunk *chunk);

typedef struct {
    uint64_t type_id;
    Cursor payload;
} JfrRecord;

/* Takes the next record. False at the end, and when it is not whole; `in` then stays put. */
static inline bool jfr_record_next(Cursor *in, JfrRecord *record)
{
    Cursor head = *in;
    uint64_t size = cursor_varint(&head);
    record->type_id = cursor_varint(&head);
    if (head.failed || size > cursor_left(in) || size < (uint64_t)(head.at - in->at))
        return false;
    in->at += size;
    record->payload = (Cursor){head.at, in->at, false};
    return true;
}

static inline Cursor jfr_chunk_between(const JfrChunk *chunk, size_t from, size_t to)
{
    return cursor_over(chunk->data + from, to - from);
}

/* A cursor at an inline value that a plan has found. */
static inline Cursor jfr_chunk_from(const JfrChunk *chunk, const uint8_t *at)
{
    return (Cursor){at, chunk->data + chunk->size, false};
}

/* Empty when `type` is NULL. */
const JfrEvents *jfr_chunk_events(const JfrChunk *chunk, const JfrType *type);

/* The fields of the event at `offset`; a failed cursor if a mapped file has changed there. */
static inline Cursor jfr_event_payload(const JfrChunk *chunk, uint32_t offset)
{
    Cursor in = jfr_chunk_between(chunk, offset, chunk->size);
    JfrRecord record;
    return jfr_record_next(&in, &record) ? record.payload : (Cursor){in.end, in.end, true};
}

/* The pool of a type; an empty one when `type` is NULL or undeclared. */
const JfrPool *jfr_chunk_pool(const JfrChunk *chunk, const JfrType *type);

/* Where the search for `key` starts. */
static inline size_t jfr_pool_home(const JfrPool *pool, uint64_t key)
{
    return (pool->is_dense ? (size_t)key : bits_hash(key)) & pool->slot_mask;
}

/* The earliest definition of `key`, or NULL. */
static inline JfrConstant *jfr_pool_find(const JfrPool *pool, uint64_t key)
{
    if (!pool->slots)
        return NULL;
    for (size_t at = jfr_pool_home(pool, key); pool->slots[at]; at = (at + 1) & pool->slot_mask) {
        if (pool->constants.items[pool->slots[at] - 1].key == key)
            return &pool->constants.items[pool->slots[at] - 1];
        if (pool->is_dense)
            break;
    }
    return NULL;
}

/* Finds many keys faster than one by one, by fetching ahead. */
void jfr_pool_find_all(const JfrPool *pool, const int64_t *keys, size_t count, JfrConstant **found);

static inline Cursor jfr_constant_value(const JfrChunk *chunk, const JfrConstant *constant)
{
    return jfr_chunk_between(chunk, constant->offset, chunk->size);
}

static inline Text jfr_pool_bytes(const JfrChunk *chunk, const JfrPool *pool, size_t index)
{
    return (Text){(const char *)chunk->data + pool->constants.items[index].offset,
                  pool->sizes.items[index]};
}

/* Appends the text behind a JFR_TEXT slot: a string, or a constant that wraps one (a symbol, a
 * frame type). False, with nothing appended, when it is unbound, null or missing. */
bool jfr_chunk_text(const JfrChunk *chunk, const JfrField *field, JfrValue value, Buffer *out);
