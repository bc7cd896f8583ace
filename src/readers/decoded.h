/* What every reader yields: all that is kept of a chunk once its bytes are gone. Rows still have
 * exact times, so that decisions that need the whole input can be made late. */
#pragma once

#include "base/interner.h"
#include "base/key_map.h"
#include "input/outline.h"
#include "model/dataset.h"
#include "model/units.h"
#include "readers/event_rules.h"
#include "readers/field_options.h"
#include "readers/piece_fields.h"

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
    bool has_span; /* whether the event type has such a field */
    bool has_stacks;
    bool is_joined; /* its rows are already as decoded_rows() gives them */
    Table *table;   /* that it goes into, if any; see catalogue.h */
    PieceFields fields;
} Piece;

typedef VEC(Piece) Pieces;

typedef struct {
    uint64_t key;
    int64_t os_id;
    Text name;
    bool is_known, is_virtual;
    bool is_supplement; /* see kind_is_supplement() */
    bool lacks_key;     /* only a thread dump tells of it, so `key` is the system's id */
    int64_t java_id;    /* above 0 in a Java thread */
    uint32_t final_id;  /* in the dataset */
} ChunkThread;

/* Enough of a thread to recognise it in another recording. */
typedef struct {
    uint32_t os_id, name; /* the name is a hash; 0 matches any */
} ThreadMark;

/* A jdk.CPULoad event: the process's share of all CPUs since the one before. */
typedef struct {
    int64_t ticks;
    double share;
} LoadReading;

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
    Outline outline;
    Text file;
    Side side;
    size_t file_number;
    int64_t position;

    /* What the chunk says of itself; see chunk_facts.h. */
    Producer producer;
    Text jvm, process_name;
    bool has_identity, has_default_state;
    int64_t pid, jvm_start_ms;
    int64_t jvm_address; /* of the JVM's library, which differs in each process; or 0 */
    Resources resources;
    VEC(Setting) settings;
    TargetSet enabled_targets,
        disabled_targets; /* with an event that is on; with one that is off */
    VEC(ThreadMark) thread_marks;
    bool has_virtual_threads;
    bool traces_parks;     /* those of virtual threads */
    bool leaves_wall_gaps; /* its wall-clock samples are of only part of a thread's time */

    /* What its events say of its time; see chunk_times.h. Ticks count from its start. */
    VEC(LoadReading) loads;  /* in order of time */
    int64_t heartbeat_ticks; /* between two of those, usually; 0 if unknown */
    int64_t resumed_ticks;   /* nothing could be recorded before this */
    int64_t end_ticks;       /* where its events end, if that is clearly not its end; else 0 */
    VEC(int64_t) loss_ticks; /* when the recorder had to drop events */

    Pieces pieces;
    TargetSet unread_targets; /* present but not wanted; only filled when there are no pieces */
    Text *near_events; /* for each --event, its type with the nearest name; NULL without --event */
    VEC(ChunkThread) threads;
    VEC(Gap) gaps;
    KnownKeys known_stacks, known_classes; /* for a later chunk that has lost its constants */
    VEC(ChunkThread) known_threads;
    Arena storage;

    struct MergedChunk *merged; /* NULL until all chunks are read */
} DecodedChunk;

/* Copies `file`. `file_number` and `position` are as the side's feed gave them. */
DecodedChunk *decoded_chunk_new(Side side, const char *file, size_t file_number, int64_t position);
void decoded_chunk_free(DecodedChunk *chunk);

/* Whether one recorder of one process wrote `next` directly after `previous`. */
bool decoded_follows(const DecodedChunk *previous, const DecodedChunk *next);

/* Whether its rows can differ in a dimension; in all that --where and --by name. */
bool piece_has_dimension(const Piece *piece, Text name);
bool piece_has_needed_dimensions(const Piece *piece, const FieldOptions *options);

static inline bool piece_has_rows(const Piece *piece)
{
    return segment_range(piece->segment, COLUMN_COUNT).most > 0;
}

/* Weights beyond these are forged; the limits keep their products within 64 bits. */
#define AMOUNT_LIMIT (INT64_C(1) << 42)
enum { COUNT_LIMIT = 1 << 20 };

#define FOR_EACH_PIECE(piece, chunk)                                                               \
    for (Piece * (piece) = (chunk)->pieces.items;                                                  \
         (piece) && (piece) < (chunk)->pieces.items + (chunk)->pieces.count; (piece)++)
