#include "readers/perf/reader.h"

#include "base/interner.h"
#include "base/key_map.h"
#include "base/sort.h"
#include "formats/perf/event.h"
#include "formats/perf/overlap.h"
#include "readers/perf/excerpt.h"

#include <pthread.h>
#include <time.h>

/* Later than this, a time is an epoch time and not an uptime. */
#define YEAR_2001_NS (INT64_C(1000000000) * SECOND_NS)
#define US_NS (MS_NS / 1000)

struct PerfReader {
    Import *import;
    Side side;
    pthread_mutex_t lock;
    VEC(PerfExcerpt) excerpts;
    Interner *names; /* of events and threads */
};

PerfReader *perf_reader_new(Import *import, Side side)
{
    PerfReader *reader = NEW(PerfReader);
    *reader = (PerfReader){import, side};
    reader->names = interner_new();
    pthread_mutex_init(&reader->lock, NULL);
    return reader;
}

void perf_reader_add(PerfReader *reader, const RawChunk *raw)
{
    PerfExcerpt excerpt = perf_excerpt_read(reader->import, raw);
    pthread_mutex_lock(&reader->lock);
    VEC_PUSH(&reader->excerpts, excerpt);
    pthread_mutex_unlock(&reader->lock);
}

typedef struct File {
    const PerfExcerpt *first, *end;
    TimeRange time_ns;
    size_t sample_count;
    bool has_pids;
    /* The first file of a capture leads it, and knows what all of its files tell. */
    struct File *leader;
    PerfHeader header;
    TimeRange capture_ns;
    /* Only once it has been compared with another. */
    PerfExport export;
    bool *is_repeat; /* for each sample, in the order of excerpts and groups */
} File;

typedef VEC(File) Files;

static bool has_only_tod(const PerfExcerpt *excerpt)
{
    return excerpt->tod_ns && excerpt->tod_ns == excerpt->time_at_tod_ns;
}

static File file_of(const PerfExcerpt *first, const PerfExcerpt *end)
{
    File file = {first, end, {INT64_MAX, 0}, .header = first->header};
    for (const PerfExcerpt *excerpt = first; excerpt < end; excerpt++) {
        file.time_ns = range_hull(file.time_ns, excerpt->time_ns);
        for (size_t i = 0; i < excerpt->groups.count; i++) {
            file.sample_count += excerpt->groups.items[i].packed->count;
            file.has_pids |= excerpt->groups.items[i].pid != 0;
        }
    }
    file.capture_ns = file.time_ns;
    if (has_only_tod(first))
        file.header.epoch_offset_ns = 0;
    return file;
}

static void list_group(PerfExport *export, const PerfExcerpt *excerpt, const PerfGroup *group,
                       uint32_t event, Rows *rows)
{
    rows->count = 0;
    segment_unpack(group->packed, rows);
    for (size_t i = 0; i < rows->count; i++) {
        const PerfThread *thread = &excerpt->threads.items[rows->column[COLUMN_THREAD][i]];
        VEC_PUSH(&export->samples, (PerfSample){.time_us = rows->column[COLUMN_START][i] / US_NS,
                                                .pid = (uint32_t)group->pid,
                                                .tid = (uint32_t)thread->tid,
                                                .event = event,
                                                .period = (uint32_t)rows->column[COLUMN_PERIODS][i],
                                                .stack = (uint32_t)rows->column[COLUMN_STACK][i],
                                                .number = (uint32_t) export->samples.count});
    }
}

static void list_samples(File *file, Interner *names)
{
    if (file->is_repeat)
        return;
    file->is_repeat = NEW_ARRAY(bool, file->sample_count);
    Rows rows = {0};
    for (const PerfExcerpt *excerpt = file->first; excerpt < file->end; excerpt++)
        for (size_t i = 0; i < excerpt->groups.count; i++) {
            const PerfGroup *group = &excerpt->groups.items[i];
            uint32_t event = group->event.size
                                 ? 1 + interner_add(names, group->event.data, group->event.size)
                                 : 0;
            list_group(&file->export, excerpt, group, event, &rows);
        }
    rows_release(&rows);
    perf_export_finish(&file->export);
}

/* Lines and libraries depend on the fields that were exported, and so does a frame without a
 * symbol. */
static bool stacks_read_alike(const void *context, uint32_t a_id, uint32_t b_id)
{
    const Import *import = context;
    const Symbols *symbols = import->symbols;
    Stack a = stack_table_get(import->dataset->stack_table, a_id),
          b = stack_table_get(import->dataset->stack_table, b_id);
    for (uint32_t i = 0; a.depth == b.depth && i < a.depth; i++) {
        Function f = symbols_function(symbols, symbols_frame(symbols, a.frames[i]).function),
                 g = symbols_function(symbols, symbols_frame(symbols, b.frames[i]).function);
        if (f.owner.size && g.owner.size && !text_equal(f.owner, g.owner))
            return false;
        if (!text_equal(f.name, g.name) &&
            !(text_starts_with(f.name, "[") && text_starts_with(g.name, "[")))
            return false;
    }
    return a.depth == b.depth;
}

static bool may_be_one_capture(const File *a, const File *b)
{
    const PerfHeader *x = &a->leader->header, *y = &b->leader->header;
    /* Times may have been cut to microseconds. */
    return a->time_ns.from / US_NS <= b->time_ns.to / US_NS &&
           b->time_ns.from / US_NS <= a->time_ns.to / US_NS &&
           (!x->host.size || !y->host.size || text_equal(x->host, y->host)) &&
           (!x->epoch_offset_ns || !y->epoch_offset_ns ||
            x->epoch_offset_ns == y->epoch_offset_ns) &&
           range_length(range_hull(a->leader->capture_ns, b->leader->capture_ns)) <=
               DURATION_LIMIT_NS;
}

static void join(Files *files, File *a, File *b)
{
    File *leader = LESSER(a->leader, b->leader), *other = GREATER(a->leader, b->leader);
    if (!leader->header.host.size)
        leader->header.host = other->header.host;
    if (!leader->header.epoch_offset_ns)
        leader->header.epoch_offset_ns = other->header.epoch_offset_ns;
    leader->capture_ns = range_hull(leader->capture_ns, other->capture_ns);
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].leader == other)
            files->items[i].leader = leader;
}

static void find_captures(PerfReader *reader, Files *files)
{
    Import *import = reader->import;
    for (size_t i = 0; i < files->count; i++) {
        File *later = &files->items[i];
        const File *suspect = NULL;
        later->leader = later;
        for (File *earlier = files->items; earlier < later; earlier++) {
            if (!may_be_one_capture(earlier, later))
                continue;
            list_samples(earlier, reader->names);
            list_samples(later, reader->names);
            PerfRelation relation =
                perf_overlap_find(&earlier->export, &later->export,
                                  (PerfStackTest){stacks_read_alike, import}, later->is_repeat);
            if (relation == PERF_SAME_CAPTURE)
                join(files, earlier, later);
            else if (relation == PERF_SUSPICIOUS)
                suspect = earlier;
        }
        if (suspect)
            notes_add(&import->dataset->notes, NOTE_REMARK, later->first->name, 2,
                      "many samples have the same thread and time as in %s, but the two files "
                      "disagree; if they are of one capture, those samples count twice",
                      path_base_name(suspect->first->name));
    }
    for (size_t i = 0; i < files->count; i++)
        perf_export_release(&files->items[i].export);
}

/* One capture's excerpts, on their way into chunks. */
typedef struct {
    PerfReader *reader;
    const PerfExcerpt *first;
    TimeRange time_ns;
    int64_t epoch_offset_ns;
    bool has_pids; /* in all of its files; otherwise its processes cannot be told apart */
    KeyMap chunk_of_pid;
    Interner *threads;            /* of all processes */
    VEC(uint32_t) thread_indexes; /* each in its own chunk */
    Rows rows;
} Capture;

static DecodedChunk *chunk_for(Capture *capture, int64_t pid)
{
    Import *import = capture->reader->import;
    uint32_t index = key_map_get(&capture->chunk_of_pid, (uint64_t)pid);
    if (index != NO_ID)
        return import->chunks.items[index];
    const PerfExcerpt *first = capture->first;
    DecodedChunk *chunk =
        decoded_chunk_new(capture->reader->side, first->name, first->file_number, first->position);
    chunk->outline =
        (Outline){.start_ns = capture->time_ns.from + capture->epoch_offset_ns,
                  .duration_ns = range_length(capture->time_ns),
                  .ticks_per_second = SECOND_NS,
                  .identity = LESSER(pid, INT32_MAX) << 32 | (int64_t)import->chunks.count,
                  .is_finished = true};
    chunk->producer = PRODUCER_PERF;
    chunk->has_identity = true;
    chunk->pid = pid;
    chunk->jvm_start_ms = chunk->outline.start_ns / MS_NS;
    key_map_put(&capture->chunk_of_pid, (uint64_t)pid, (uint32_t)import->chunks.count);
    VEC_PUSH(&import->chunks, chunk);
    return chunk;
}

static uint32_t thread_index(Capture *capture, const PerfThread *thread)
{
    int64_t pid = capture->has_pids ? thread->pid : 0;
    DecodedChunk *chunk = chunk_for(capture, pid);
    uint32_t name =
        interner_add(capture->reader->names, thread->command.data, thread->command.size);
    uint64_t identity[] = {(uint64_t)pid, (uint64_t)thread->tid, name};
    uint32_t id = interner_add(capture->threads, identity, sizeof identity);
    if (id < capture->thread_indexes.count)
        return capture->thread_indexes.items[id];
    Text command = arena_copy(&chunk->storage, thread->command);
    /* The main thread's latest name, as a process starts out under its parent's. */
    if (pid && (thread->tid == pid || !chunk->process_name.size))
        chunk->process_name = command;
    VEC_PUSH(&capture->thread_indexes, (uint32_t)chunk->threads.count);
    VEC_PUSH(&chunk->threads, (ChunkThread){(uint64_t)thread->tid, thread->tid, command, true});
    return (uint32_t)chunk->threads.count - 1;
}

static void add_piece(Capture *capture, DecodedChunk *chunk, Text type, const EventRule *rule)
{
    /* A copy, in which the periods go under the rule's name for them, if they were exported. */
    Rows rows = capture->rows;
    int64_t *periods = rows.column[COLUMN_PERIODS];
    Column column = rule->values->column;
    ValueRange range = values_range(periods, rows.count);
    rows_drop_column(&rows, COLUMN_PERIODS);
    if (column == COLUMN_INTERVAL ? range.least : range.most) {
        rows.column[column] = periods;
        rows.columns |= COLUMN_BIT(column);
    }
    VEC_PUSH(&chunk->pieces, (Piece){rule, arena_copy(&chunk->storage, type), segment_pack(&rows),
                                     .has_stacks = true});
}

static const EventRule CPU_RULES[] = {
    [PERF_CPU_CLOCK] = {.target = PROFILE_CPU,
                        .family = 1,
                        .values = {{"period", COLUMN_INTERVAL}}},
    [PERF_TASK_CLOCK] = {.target = PROFILE_CPU,
                         .family = 2,
                         .values = {{"period", COLUMN_INTERVAL}}},
    [PERF_CYCLES] = {.target = PROFILE_CPU, .family = 3, .values = {{"period", COLUMN_PERIODS}}}};

static void add_pieces(Capture *capture, DecodedChunk *chunk, Text event)
{
    const ImportOptions *options = capture->reader->import->options;
    PerfEventKind kind = perf_event_kind(event);
    Text name = perf_event_name(event);
    if (kind != PERF_OTHER_EVENT)
        add_piece(capture, chunk, name, &CPU_RULES[kind]);
    if (string_list_has(&options->events, name) ||
        (kind == PERF_OTHER_EVENT && !options->events.count && !options->profiles))
        add_piece(capture, chunk, name, &PERF_EVENT_RULE);
    /* The whole spelling picks one kind of core. */
    if (!text_equal(name, event) && string_list_has(&options->events, event))
        add_piece(capture, chunk, event, &PERF_EVENT_RULE);
}

static void add_group(Capture *capture, const PerfGroup *group, const uint32_t *threads,
                      const bool *is_repeat)
{
    Rows *rows = &capture->rows;
    rows->count = 0;
    segment_unpack(group->packed, rows);
    if (is_repeat) {
        rows->count = 0;
        for (size_t i = 0; i < group->packed->count; i++)
            if (!is_repeat[i])
                rows_copy(rows, rows->count++, i);
    }
    for (size_t i = 0; i < rows->count; i++) {
        rows->column[COLUMN_START][i] -= capture->time_ns.from;
        rows->column[COLUMN_THREAD][i] = threads[rows->column[COLUMN_THREAD][i]];
    }
    if (rows->count)
        add_pieces(capture, chunk_for(capture, capture->has_pids ? group->pid : 0), group->event);
}

static void add_file(Capture *capture, const File *file)
{
    size_t samples = 0;
    for (const PerfExcerpt *excerpt = file->first; excerpt < file->end; excerpt++) {
        uint32_t *threads = NEW_ARRAY(uint32_t, excerpt->threads.count);
        for (size_t i = 0; i < excerpt->threads.count; i++)
            threads[i] = thread_index(capture, &excerpt->threads.items[i]);
        for (size_t i = 0; i < excerpt->groups.count; i++) {
            const PerfGroup *group = &excerpt->groups.items[i];
            add_group(capture, group, threads, file->is_repeat ? file->is_repeat + samples : NULL);
            samples += group->packed->count;
        }
        free(threads);
    }
}

/* perf prints `tod` in the zone where it runs, and does not name that: ours has to do. */
static int64_t epoch_offset_by_tod(const File *file)
{
    const PerfExcerpt *excerpt = file->first;
    time_t seconds = (time_t)(excerpt->tod_ns / SECOND_NS);
    struct tm date;
    if (!excerpt->tod_ns || (excerpt->time_at_tod_ns >= YEAR_2001_NS && !has_only_tod(excerpt)) ||
        !gmtime_r(&seconds, &date))
        return 0;
    date.tm_isdst = -1;
    int64_t offset_ns =
        (int64_t)mktime(&date) * SECOND_NS + excerpt->tod_ns % SECOND_NS - excerpt->time_at_tod_ns;
    return file->leader->capture_ns.from + offset_ns > 0 ? offset_ns : 0;
}

static void add_capture(PerfReader *reader, const File *leader, const File *end)
{
    Capture capture = {reader,
                       leader->first,
                       leader->capture_ns,
                       leader->header.epoch_offset_ns,
                       .has_pids = true,
                       .threads = interner_new()};
    for (const File *file = leader; file < end; file++) {
        if (file->leader != leader)
            continue;
        capture.has_pids &= file->has_pids;
        if (!capture.epoch_offset_ns)
            capture.epoch_offset_ns = epoch_offset_by_tod(file);
    }
    for (const File *file = leader; file < end; file++)
        if (file->leader == leader)
            add_file(&capture, file);
    if (capture.time_ns.from + capture.epoch_offset_ns < YEAR_2001_NS) {
        Dataset *dataset = reader->import->dataset;
        dataset->counts_from_boot = true;
        notes_add(&dataset->notes, NOTE_REMARK, leader->first->name, 1,
                  "times count from the machine's boot; for clock times, use `perf record -k mono` "
                  "and `perf script --header`");
    }
    interner_free(capture.threads);
    free(capture.thread_indexes.items);
    free(capture.chunk_of_pid.slots);
    rows_release(&capture.rows);
}

/* Notes what is wrong with it. */
static bool is_usable(const File *file, Notes *notes)
{
    if (range_length(file->time_ns) > DURATION_LIMIT_NS) {
        notes_add(notes, NOTE_DAMAGE, file->first->name, 0,
                  "left out: its times span over a year, the limit");
        return false;
    }
    size_t strange_lines = 0;
    for (const PerfExcerpt *excerpt = file->first; excerpt < file->end; excerpt++)
        strange_lines += excerpt->strange_lines;
    if (strange_lines)
        notes_add(notes, NOTE_DAMAGE, file->first->name, 0,
                  "%zu lines are neither samples nor frames, and were left out", strange_lines);
    return file->sample_count > 0;
}

static int compare_excerpts(const void *left, const void *right)
{
    return ORDER(((const PerfExcerpt *)left)->position, ((const PerfExcerpt *)right)->position);
}

void perf_reader_finish(PerfReader *reader)
{
    VEC_SORT(&reader->excerpts, compare_excerpts);
    PerfExcerpt *excerpts = reader->excerpts.items;
    Files files = {0};
    for (size_t first = 0, end = 0; first < reader->excerpts.count; first = end) {
        while (end < reader->excerpts.count &&
               excerpts[end].file_number == excerpts[first].file_number)
            end++;
        File file = file_of(excerpts + first, excerpts + end);
        if (is_usable(&file, &reader->import->dataset->notes))
            VEC_PUSH(&files, file);
    }
    find_captures(reader, &files);
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i].leader == &files.items[i])
            add_capture(reader, &files.items[i], files.items + files.count);
        free(files.items[i].is_repeat);
    }
    free(files.items);
    for (size_t i = 0; i < reader->excerpts.count; i++)
        perf_excerpt_release(&excerpts[i]);
    pthread_mutex_destroy(&reader->lock);
    free(excerpts);
    interner_free(reader->names);
    free(reader);
}
