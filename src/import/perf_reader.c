#include "import/perf_reader.h"

#include "base/interner.h"
#include "base/key_map.h"
#include "base/sort.h"
#include "import/perf_block.h"

#include <inttypes.h>
#include <pthread.h>

/* Later than this, a time is an epoch time and not an uptime. */
#define YEAR_2001_NS (INT64_C(1000000000) * SECOND_NS)

struct PerfReader {
    Import *import;
    Side side;
    pthread_mutex_t lock;
    VEC(PerfBlock) blocks;
};

PerfReader *perf_reader_new(Import *import, Side side)
{
    PerfReader *reader = NEW(PerfReader);
    *reader = (PerfReader){import, side};
    pthread_mutex_init(&reader->lock, NULL);
    return reader;
}

void perf_reader_add(PerfReader *reader, const RawChunk *raw)
{
    PerfBlock block = perf_block_read(reader->import, raw);
    pthread_mutex_lock(&reader->lock);
    VEC_PUSH(&reader->blocks, block);
    pthread_mutex_unlock(&reader->lock);
}

/* One file's blocks, on their way into chunks. */
typedef struct {
    PerfReader *reader;
    const PerfBlock *first;
    TimeRange time_ns;
    int64_t epoch_offset_ns;
    KeyMap chunk_of_pid;
    Interner *threads;            /* of all processes */
    VEC(uint32_t) thread_indexes; /* each in its own chunk */
    Rows rows;
} File;

static DecodedChunk *chunk_for(File *file, int64_t pid)
{
    Import *import = file->reader->import;
    uint32_t index = key_map_get(&file->chunk_of_pid, (uint64_t)pid);
    if (index != NO_ID)
        return import->chunks.items[index];
    DecodedChunk *chunk = NEW(DecodedChunk);
    int64_t start_ns = file->time_ns.from + file->epoch_offset_ns;
    /* The start ticks only tell the processes' chunks apart. */
    JfrHeader header = {.major = 2,
                        .metadata_offset = 1,
                        .start_ns = start_ns,
                        .duration_ns = range_length(file->time_ns),
                        .start_ticks = pid,
                        .ticks_per_second = SECOND_NS};
    *chunk =
        (DecodedChunk){.extent = {header},
                       .side = file->reader->side,
                       .file_number = file->first->file_number * SIDE_COUNT + file->reader->side,
                       .position = file->first->position,
                       .producer = PRODUCER_PERF,
                       .has_identity = true,
                       .pid = pid,
                       .jvm_start_ms = start_ns / MS_NS};
    chunk->file = arena_copy(&chunk->storage, text_of(file->first->name));
    key_map_put(&file->chunk_of_pid, (uint64_t)pid, (uint32_t)import->chunks.count);
    VEC_PUSH(&import->chunks, chunk);
    return chunk;
}

static uint32_t thread_index(File *file, const PerfThread *thread)
{
    DecodedChunk *chunk = chunk_for(file, thread->pid);
    Fingerprint name = fingerprint_of(thread->command.data, thread->command.size);
    uint64_t identity[] = {(uint64_t)thread->pid, (uint64_t)thread->tid, name.high};
    uint32_t id = interner_add(file->threads, identity, sizeof identity);
    if (id < file->thread_indexes.count)
        return file->thread_indexes.items[id];
    Text command = arena_copy(&chunk->storage, thread->command);
    /* The main thread's latest name, as a process starts out under its parent's. */
    if (thread->pid && (thread->tid == thread->pid || !chunk->process_name.size))
        chunk->process_name = command;
    VEC_PUSH(&file->thread_indexes, (uint32_t)chunk->threads.count);
    VEC_PUSH(&chunk->threads, (ChunkThread){(uint64_t)thread->tid, thread->tid, command, true});
    return (uint32_t)chunk->threads.count - 1;
}

static void add_piece(File *file, DecodedChunk *chunk, const PerfRun *run, const EventRule *rule)
{
    Rows *rows = &file->rows;
    for (size_t i = 0; i < rows->count; i++) {
        int64_t period = rows->column[COLUMN_AMOUNT][i] + rows->column[COLUMN_EXTRA][i];
        rows->column[COLUMN_AMOUNT][i] = rule->amount ? period : 0;
        rows->column[COLUMN_EXTRA][i] = rule->amount ? 0 : period;
    }
    Segment *segment = segment_pack(rows);
    VEC_PUSH(&chunk->pieces,
             (Piece){rule, arena_copy(&chunk->storage, run->event), segment,
                     .has_amount = segment->columns[COLUMN_AMOUNT].least > 0, .has_stacks = true});
}

static void add_run(File *file, const PerfRun *run, const uint32_t *threads)
{
    const ImportOptions *options = file->reader->import->options;
    DecodedChunk *chunk = chunk_for(file, run->pid);
    Rows *rows = &file->rows;
    rows->count = 0;
    segment_unpack(run->packed, rows);
    for (size_t i = 0; i < rows->count; i++) {
        rows->column[COLUMN_START][i] -= file->time_ns.from;
        rows->column[COLUMN_THREAD][i] = threads[rows->column[COLUMN_THREAD][i]];
    }
    const EventRule *cpu = event_rule_for_perf(run->event);
    if (cpu)
        add_piece(file, chunk, run, cpu);
    if (string_list_has(&options->events, run->event) ||
        (!cpu && !options->events.count && !options->profiles))
        add_piece(file, chunk, run, &PERF_EVENT_RULE);
}

static void note_oddities(File *file, const PerfBlock *end)
{
    Dataset *dataset = file->reader->import->dataset;
    size_t strange_lines = 0;
    for (const PerfBlock *block = file->first; block < end; block++)
        strange_lines += block->strange_lines;
    if (strange_lines)
        notes_add(&dataset->notes, NOTE_DAMAGE, file->first->name, 0,
                  "%zu lines are neither samples nor frames, and were left out", strange_lines);
    if (range_length(file->time_ns) && file->time_ns.from + file->epoch_offset_ns < YEAR_2001_NS) {
        dataset->counts_from_boot = true;
        notes_add(&dataset->notes, NOTE_REMARK, file->first->name, 1,
                  "times count from the machine's boot; for clock times, use `perf record -k mono` "
                  "and `perf script --header`");
    }
}

static void add_file(PerfReader *reader, const PerfBlock *first, const PerfBlock *end)
{
    File file = {reader, first, {INT64_MAX, 0}, first->epoch_offset_ns};
    for (const PerfBlock *block = first; block < end; block++)
        file.time_ns = range_hull(file.time_ns, block->time_ns);
    if (range_length(file.time_ns) > JFR_DURATION_LIMIT_NS) {
        notes_add(&reader->import->dataset->notes, NOTE_DAMAGE, first->name, 0,
                  "left out: its times span over a year, the limit");
        return;
    }
    file.threads = interner_new();
    for (const PerfBlock *block = first; block < end; block++) {
        uint32_t *threads = NEW_ARRAY(uint32_t, block->threads.count);
        for (size_t i = 0; i < block->threads.count; i++)
            threads[i] = thread_index(&file, &block->threads.items[i]);
        for (size_t i = 0; i < block->runs.count; i++)
            add_run(&file, &block->runs.items[i], threads);
        free(threads);
    }
    note_oddities(&file, end);
    interner_free(file.threads);
    free(file.thread_indexes.items);
    free(file.chunk_of_pid.slots);
    rows_release(&file.rows);
}

static int compare_blocks(const void *left, const void *right)
{
    return ORDER(((const PerfBlock *)left)->position, ((const PerfBlock *)right)->position);
}

void perf_reader_finish(PerfReader *reader)
{
    VEC_SORT(&reader->blocks, compare_blocks);
    PerfBlock *blocks = reader->blocks.items;
    for (size_t first = 0, end = 0; first < reader->blocks.count; first = end) {
        while (end < reader->blocks.count && blocks[end].file_number == blocks[first].file_number)
            end++;
        add_file(reader, blocks + first, blocks + end);
    }
    for (size_t i = 0; i < reader->blocks.count; i++)
        perf_block_release(&blocks[i]);
    pthread_mutex_destroy(&reader->lock);
    free(blocks);
    free(reader);
}
