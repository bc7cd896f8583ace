/* What only the merge knows of a chunk and of the import, and the views of a chunk that need it. */
#pragma once

#include "readers/import_state.h"

typedef struct MergedChunk {
    /* From runs_build(). */
    DecodedChunk *predecessor, *successor;
    const DecodedChunk *settings_chunk;
    double ns_per_tick;

    /* From sources_assign(). */
    uint32_t source;
    int64_t shift_ns;
    TimeRange period_ns; /* the unbroken stretch of its source's recording that it is part of */
} MergedChunk;

/* Time in which a profile's events were dropped. */
typedef struct {
    const Table *profile;
    uint32_t source;
    TimeRange ns;
} Hole;

typedef struct MergedImport {
    /* From sources_assign(). */
    TimeRange span_ns[SIDE_COUNT];

    /* From corrections_apply(). */
    VEC(Hole) holes;
    bool lacks_frees; /* some source recorded its mallocs alone */
} MergedImport;

/* A shorter break in a recording does not show. */
enum { SHORTEST_BREAK_MS = 50 };

TimeRange decoded_range_ns(const DecodedChunk *chunk);
/* The part of that in which the recorder could take events. */
TimeRange decoded_recorded_ns(const DecodedChunk *chunk);
/* The time of ticks that count from the chunk's start. */
int64_t decoded_time_ns(const DecodedChunk *chunk, int64_t ticks);

/* The value of a setting in force for the chunk; empty when there is none. */
Text decoded_setting(const DecodedChunk *chunk, const char *event, const char *name);
/* The same as a number, and as a time such as "20 ms" in nanoseconds. 0 when there is none. */
int64_t decoded_number_setting(const DecodedChunk *chunk, const char *event, const char *name);
int64_t decoded_time_setting(const DecodedChunk *chunk, const char *event, const char *name);

/* Replaces `rows` with the piece's, in epoch nanoseconds and with the dataset's thread ids and
 * the stack table's stack ids. */
void decoded_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows);

/* The same, after the rows that are there. */
void decoded_append_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows);

/* Writes back columns other than the start, span, stack and thread. `rows` is scratch after. */
void decoded_update(Piece *piece, Rows *rows);

/* Gives the piece these rows, which are as decoded_rows() gives them. There is at least one. */
void decoded_replace(Piece *piece, const Rows *rows);
