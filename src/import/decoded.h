/* What is kept of a chunk once its bytes are gone. Rows still have exact times, so that decisions
 * that need the whole input can be made late. */
#pragma once

#include "base/interner.h"
#include "base/key_map.h"
#include "import/event_rules.h"
#include "import/import.h"
#include "import/stack_memo.h"
#include "input/feed.h"

typedef enum {
    PRODUCER_JDK,
    PRODUCER_ASPROF,
    PRODUCER_DATADOG,
    PRODUCER_PERF,
    PRODUCER_COUNT
} Producer;

/* The rows of one rule from one slice of a chunk. Times are ticks since the chunk's start, threads
 * index the chunk's `threads`, and a stack below 0 is -1 minus an index into its `gaps`. A count of
 * 0 marks a row that has been dropped. */
typedef struct {
    const EventRule *rule;
    Text type;
    Segment *segment;
    bool has_span, has_amount; /* whether the event type has such a field */
    bool has_stacks;
    Profile *profile; /* that it goes into, if any; see catalogue.h */
} Piece;

typedef VEC(Piece) Pieces;

typedef struct {
    uint64_t key;
    int64_t os_id;
    Text name;
    bool is_known, is_virtual;
    uint32_t final_id; /* in the dataset */
} ChunkThread;

/* A stack or a leaf that the chunk names but does not define. NO_ID marks the missing part. */
typedef struct {
    uint64_t stack_key, class_key;
    StackId stack;
    FrameId leaf;
} Gap;

typedef struct {
    uint64_t key;
    uint32_t id;
} KnownKey;

typedef VEC(KnownKey) KnownKeys;

typedef struct {
    Text event, name, value;
} Setting;

typedef struct DecodedChunk {
    Extent extent;
    Text file;
    Side side;
    size_t file_number;
    int64_t position;

    /* What the chunk says of itself; see chunk_facts.h. */
    Producer producer;
    Text jvm, process_name;
    bool has_identity, has_default_state;
    int64_t pid, jvm_start_ms;
    int64_t overrun_ticks; /* where its events and checkpoints end, if that is after its end */
    VEC(Setting) settings;

    Pieces pieces;
    ProfileSet unread_targets; /* present but not wanted; only filled when there are no pieces */
    VEC(ChunkThread) threads;
    VEC(Gap) gaps;
    KnownKeys known_stacks, known_classes; /* for a later chunk that has lost its constants */
    Arena storage;

    /* Set once all chunks are known; see timeline.h. */
    struct DecodedChunk *predecessor, *successor, *same_start;
    const struct DecodedChunk *settings_chunk;
    double ns_per_tick;
    int64_t shift_ns;
    uint32_t source;
    TimeRange period_ns; /* the unbroken stretch of its source's recording that it is part of */
} DecodedChunk;

/* The state of one import, shared by its steps. */
typedef struct {
    const ImportOptions *options;
    Workers *workers;
    Dataset *dataset;
    Symbols *symbols;
    StackMemo *stack_memo;
    StackId no_stack;
    FrameId no_frames, truncated; /* markers */
    VEC(DecodedChunk *) chunks;   /* in order of time, once the timeline is built */
    TimeRange span_ns[SIDE_COUNT];
} Import;

void decoded_chunk_free(DecodedChunk *chunk);

TimeRange decoded_range_ns(const DecodedChunk *chunk);

/* The value of a setting in force for the chunk; empty when there is none. */
Text decoded_setting(const DecodedChunk *chunk, const char *event, const char *name);

/* Replaces `rows` with the piece's, in epoch nanoseconds and with the dataset's thread ids and
 * the stack table's stack ids. */
void decoded_rows(const DecodedChunk *chunk, const Piece *piece, Rows *rows);

/* Writes back columns other than the start, span, stack and thread. `rows` is scratch after. */
void decoded_update(Piece *piece, Rows *rows);

#define FOR_EACH_PIECE(piece, chunk)                                                               \
    for (Piece * (piece) = (chunk)->pieces.items;                                                  \
         (piece) && (piece) < (chunk)->pieces.items + (chunk)->pieces.count; (piece)++)
