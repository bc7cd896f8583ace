#include "merge/chunks/copies.h"

/* What makes a row the same event in both copies, whose keys are equal. */
typedef struct {
    const EventRule *rule;
    uint64_t type; /* its name, interned among the marks */
    uint64_t thread_key;
    int64_t start, span;
} EventMark;

static EventMark mark_of(Interner *marks, const DecodedChunk *chunk, const Piece *piece,
                         const Rows *rows, size_t i)
{
    return (EventMark){piece->rule, interner_add(marks, piece->type.data, piece->type.size),
                       chunk->threads.items[rows->column[COLUMN_THREAD][i]].key,
                       rows->column[COLUMN_START][i], rows->column[COLUMN_SPAN][i]};
}

static Interner *mark_events(const DecodedChunk *chunk, Rows *rows)
{
    Interner *marks = interner_new();
    FOR_EACH_PIECE (piece, chunk) {
        rows->count = 0;
        segment_unpack(piece->segment, rows);
        for (size_t i = 0; i < rows->count; i++) {
            EventMark mark = mark_of(marks, chunk, piece, rows, i);
            interner_add(marks, &mark, sizeof mark);
        }
    }
    return marks;
}

static void take_new_rows(DecodedChunk *best, const DecodedChunk *other, const Piece *piece,
                          Interner *marks, Rows *rows)
{
    /* The other's threads and gaps will follow the best's own. */
    const int64_t first_thread = (int64_t)best->threads.count;
    rows->count = 0;
    segment_unpack(piece->segment, rows);
    ColumnSet other_threads = rows->columns & columns_of_type(VALUE_THREAD);
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        EventMark mark = mark_of(marks, other, piece, rows, i);
        if (interner_find(marks, &mark, sizeof mark) != NO_ID)
            continue;
        rows->column[COLUMN_THREAD][i] += first_thread;
        FOR_EACH_COLUMN (c, other_threads)
            rows->column[c][i] += rows->column[c][i] ? first_thread : 0;
        if (rows->column[COLUMN_STACK][i] < 0)
            rows->column[COLUMN_STACK][i] -= (int64_t)best->gaps.count;
        rows_copy(rows, kept++, i);
    }
    rows->count = kept;
    Piece added = *piece;
    added.type = arena_copy(&best->storage, piece->type);
    added.segment = segment_pack(rows);
    if (added.segment)
        VEC_PUSH(&best->pieces, added);
}

static void take_facts(DecodedChunk *best, const DecodedChunk *other)
{
    Arena *storage = &best->storage;
    if (!best->has_identity) {
        best->has_identity = other->has_identity;
        best->pid = other->pid;
        best->jvm_start_ms = other->jvm_start_ms;
        best->jvm = arena_copy(storage, other->jvm);
    }
    for (size_t i = 0, count = best->settings.count ? 0 : other->settings.count; i < count; i++) {
        Setting setting = other->settings.items[i];
        VEC_PUSH(&best->settings,
                 (Setting){arena_copy(storage, setting.event), arena_copy(storage, setting.name),
                           arena_copy(storage, setting.value)});
    }
    best->unread_targets |= other->unread_targets;
}

void copies_merge(DecodedChunk *best, DecodedChunk *other)
{
    /* An unfinished copy is the start of the finished one, and an equal size is an equal copy. */
    if (!outline_is_whole(&other->outline) || other->outline.size == best->outline.size)
        return;
    Rows rows = {0};
    Interner *marks = mark_events(best, &rows);
    FOR_EACH_PIECE (piece, other)
        take_new_rows(best, other, piece, marks, &rows);
    for (size_t i = 0; i < other->threads.count; i++) {
        ChunkThread thread = other->threads.items[i];
        thread.name = arena_copy(&best->storage, thread.name);
        VEC_PUSH(&best->threads, thread);
    }
    for (size_t i = 0; i < other->gaps.count; i++)
        VEC_PUSH(&best->gaps, other->gaps.items[i]);
    take_facts(best, other);
    interner_free(marks);
    rows_release(&rows);
}
