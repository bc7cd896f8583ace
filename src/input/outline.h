/* What is known of a chunk of any format without its events: its time, and how much is there. */
#pragma once

#include "base/key_map.h"
#include "base/memory.h"
#include "formats/limits.h"

typedef struct {
    int64_t start_ns, duration_ns;
    int64_t start_ticks, ticks_per_second;
    int64_t identity;     /* tells apart, and orders, chunks that start at the same time */
    unsigned version;     /* of its format */
    int64_t offset, size; /* the bytes that are there, in its file */
    bool is_finished;     /* its recorder closed it */
    bool is_cut, lacks_constants;
} Outline;

static inline bool outline_is_whole(const Outline *outline)
{
    return outline->is_finished && !outline->is_cut;
}

/* Whether both are copies of one chunk, perhaps taken at different times. */
static inline bool outline_same_chunk(const Outline *a, const Outline *b)
{
    return a->start_ns == b->start_ns && a->identity == b->identity;
}

/* Whether `copy` holds more of a chunk than `other` does. */
bool outline_is_better(const Outline *copy, const Outline *other);
/* By time; copies of one chunk are adjacent, the best first. */
int outline_compare(const Outline *a, const Outline *b);

/* From one chunk's start to another's; wraps rather than overflows on a wild value. */
static inline int64_t outline_ticks_between(const Outline *earlier, const Outline *later)
{
    return (int64_t)((uint64_t)later->start_ticks - (uint64_t)earlier->start_ticks);
}

/* Whether one recorder wrote `next` directly after `previous`. */
bool outline_follows(const Outline *previous, const Outline *next);

typedef struct {
    Outline outline;
    uint32_t next, last; /* of those with the same start; only the first knows the last */
} IndexedOutline;

/* Finds a chunk's successors. Chunks are numbered from 0 as they are added. All zeros is empty. */
typedef struct {
    VEC(IndexedOutline) chunks;
    KeyMap first_by_start;
} OutlineIndex;

void outline_index_add(OutlineIndex *index, const Outline *outline);
void outline_index_release(OutlineIndex *index);

/* The first chunk that follows `previous`, or NO_ID. For the next one, pass the last result as
 * `after`; else NO_ID. */
uint32_t outline_index_successor(const OutlineIndex *index, const Outline *previous,
                                 uint32_t after);
