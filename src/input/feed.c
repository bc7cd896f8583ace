#include "input/feed.h"

#include "base/buffer.h"
#include "base/key_map.h"
#include "base/sort.h"
#include "input/listing.h"
#include "input/mapping.h"
#include "input/perf_text.h"
#include "input/recognition.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum { IN_WORK_BYTES = 256 << 20, STREAM_LANES = 3 };

/* What an input turned out to hold. */
typedef enum { HOLDS_NOTHING, HOLDS_OTHER_DATA, HOLDS_EMPTY_FILE, HOLDS_RECORDING } Holding;

typedef struct {
    const char *name;
    Holding holding;
    const char *failure; /* why unpacking stopped, or what else it is; or NULL */
} Input;

typedef struct {
    const ListedFile *file;
    int fd;
    Unpacker *unpacker;
    Splitter member; /* has no name between members */
    bool member_is_perf;
} Stream;

typedef struct {
    Extent extent;
    uint32_t earlier; /* the last one before it with the same identity, or NO_ID */
} GivenChunk;

struct Feed {
    pthread_mutex_t lock;
    Notes *notes;
    BlockPool *blocks;
    Arena storage;
    VEC(Input) inputs;
    Listing files;
    VEC(RawChunk) planned; /* of plain files, not yet read */
    VEC(const ListedFile *) streamed;
    size_t next_planned, next_streamed, file_count;
    Stream stream;
    VEC(GivenChunk) given;
    KeyMap given_by_identity;
    int64_t position;
    int64_t total_bytes, finished_bytes;
    bool has_pipe;
};

static bool is_standard_input(const ListedFile *file)
{
    return file->is_named && strcmp(file->path, "-") == 0;
}

static const char *name_of(const ListedFile *file)
{
    return is_standard_input(file) ? "standard input" : file->path;
}

/* Records what a file or an archive's member held, once it has been split. */
static void finish_file(Feed *feed, const ListedFile *file, Splitter *splitter)
{
    bool has_jfr_name = text_ends_with(text_of(splitter->name), ".jfr");
    bool is_input = file->is_named && splitter->name == name_of(file);
    Holding holding = splitter->is_recording ? HOLDS_RECORDING : HOLDS_OTHER_DATA;
    if (splitter->is_empty && (has_jfr_name || is_input)) {
        holding = HOLDS_EMPTY_FILE;
        notes_add(feed->notes, NOTE_REMARK, splitter->name, 0, "the file is empty");
    } else if (!splitter->is_recording && has_jfr_name && !is_input &&
               !text_starts_with(text_of(path_base_name(splitter->name)), "._")) {
        notes_add(feed->notes, NOTE_DAMAGE, splitter->name, 0, "left out: not a JFR recording");
    }
    Input *input = &feed->inputs.items[file->input];
    input->holding = GREATER(input->holding, holding);
    window_release(&splitter->window);
    *splitter = (Splitter){0};
}

/* Other files in a directory or archive may be huge, and are not searched for stray chunks. */
static bool is_worth_searching(Splitter *splitter, bool is_named)
{
    Cursor magic = window_peek(&splitter->window, 0, JFR_MAGIC_BYTES);
    return is_named || jfr_has_magic(magic.at, cursor_left(&magic)) ||
           text_ends_with(text_of(splitter->name), ".jfr");
}

static void plan_plain_file(Feed *feed, const ListedFile *file, int fd)
{
    Splitter splitter = {.window = {feed->blocks, fd}, .name = file->path, .notes = feed->notes};
    splitter.has_ended = !is_worth_searching(&splitter, file->is_named);
    RawChunk chunk = {.name = file->path, .file_number = feed->file_count++};
    while (splitter_next(&splitter, &chunk.extent))
        VEC_PUSH(&feed->planned, chunk);
    finish_file(feed, file, &splitter);
}

static bool plan_file(Feed *feed, const ListedFile *file, Error *err)
{
    struct stat status;
    if (is_standard_input(file) || (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))) {
        VEC_PUSH(&feed->streamed, file);
        return feed->has_pipe = true;
    }
    int fd = open(file->path, O_RDONLY);
    if (fd < 0 && file->is_named)
        return error_set(err, "%s: %s", file->path, strerror(errno));
    if (fd < 0) {
        notes_add(feed->notes, NOTE_DAMAGE, file->path, 0, "left out: %s", strerror(errno));
        return true;
    }
    feed->total_bytes += fstat(fd, &status) == 0 ? status.st_size : 0;
    if (file_needs_streaming(feed->blocks, fd))
        VEC_PUSH(&feed->streamed, file);
    else
        plan_plain_file(feed, file, fd);
    close(fd);
    return true;
}

static int compare_planned(const void *left, const void *right)
{
    const RawChunk *a = left, *b = right;
    int order = extent_compare(&a->extent, &b->extent);
    order = order ? order : ORDER(a->file_number, b->file_number);
    return order ? order : ORDER(a->extent.offset, b->extent.offset);
}

/* The best copy of the chunk that follows `index`, or the count. `planned` is sorted. */
static size_t find_successor(const Feed *feed, size_t index)
{
    const RawChunk *chunks = feed->planned.items;
    const JfrHeader *header = &chunks[index].extent.header;
    int64_t end_ns = header->start_ns + header->duration_ns;
    size_t low = index + 1, high = feed->planned.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (chunks[middle].extent.header.start_ns < end_ns)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < feed->planned.count && chunks[low].extent.header.start_ns == end_ns; low++)
        if (jfr_header_follows(header, &chunks[low].extent.header))
            return low;
    return feed->planned.count;
}

/* Run by run, because a chunk must be kept in memory until its successor has been read. */
static void order_planned(Feed *feed)
{
    VEC_SORT(&feed->planned, compare_planned);
    size_t count = feed->planned.count, placed = 0;
    RawChunk *ordered = NEW_ARRAY(RawChunk, count);
    bool *is_placed = NEW_ARRAY(bool, count);
    for (size_t first = 0; first < count; first++) {
        for (size_t at = first, next; at < count && !is_placed[at]; at = next) {
            next = find_successor(feed, at);
            is_placed[at] = true;
            ordered[placed] = feed->planned.items[at];
            ordered[placed++].is_last = next == count && !feed->streamed.count;
        }
    }
    free(is_placed);
    free(feed->planned.items);
    feed->planned.items = ordered;
}

Feed *feed_new(const char *const *inputs, size_t input_count, Notes *notes, Error *err)
{
    Feed *feed = NEW(Feed);
    pthread_mutex_init(&feed->lock, NULL);
    feed->notes = notes;
    feed->blocks = block_pool_new();
    bool usable = true;
    for (size_t i = 0; usable && i < input_count; i++) {
        VEC_PUSH(&feed->inputs,
                 (Input){.name = strcmp(inputs[i], "-") ? inputs[i] : "standard input"});
        usable = listing_add(&feed->files, inputs[i], i, &feed->storage, err);
    }
    for (size_t i = 0; usable && i < feed->files.count; i++)
        usable = plan_file(feed, &feed->files.items[i], err);
    if (!usable) {
        feed_free(feed);
        return NULL;
    }
    order_planned(feed);
    return feed;
}

void feed_free(Feed *feed)
{
    if (!feed)
        return;
    pthread_mutex_destroy(&feed->lock);
    block_pool_free(feed->blocks);
    arena_release(&feed->storage);
    free(feed->inputs.items);
    free(feed->files.items);
    free(feed->planned.items);
    free((void *)feed->streamed.items);
    free(feed->given.items);
    free(feed->given_by_identity.slots);
    free(feed);
}

unsigned feed_lane_limit(const Feed *feed)
{
    int64_t largest = 1;
    for (size_t i = 0; i < feed->planned.count; i++)
        largest = GREATER(largest, feed->planned.items[i].extent.size);
    size_t fitting = (size_t)GREATER(IN_WORK_BYTES / largest, 1);
    size_t useful = feed->planned.count + (feed->streamed.count ? STREAM_LANES : 0);
    return (unsigned)LESSER(fitting, useful);
}

int64_t feed_total_bytes(const Feed *feed)
{
    return feed->has_pipe ? 0 : feed->total_bytes;
}

bool feed_may_lack_constants(const Feed *feed)
{
    for (size_t i = 0; i < feed->planned.count; i++)
        if (extent_lacks_constants(&feed->planned.items[i].extent))
            return true;
    return feed->streamed.count > 0;
}

/* Whole copies differ in size when each was filtered, as by `jfr scrub`, and both have news. */
static bool adds_to(const Extent *copy, const Extent *given)
{
    if (!jfr_header_same_chunk(&copy->header, &given->header))
        return true;
    return extent_is_whole(copy) && extent_is_whole(given) ? copy->size != given->size
                                                           : extent_is_better(copy, given);
}

/* False for a chunk that has been given in a copy as good. */
static bool admit(Feed *feed, RawChunk *chunk)
{
    const JfrHeader *header = &chunk->extent.header;
    uint64_t identity = (uint64_t)header->start_ns * 31 + (uint64_t)header->start_ticks;
    uint32_t last = key_map_get(&feed->given_by_identity, identity);
    for (uint32_t at = last; at != NO_ID; at = feed->given.items[at].earlier)
        if (!adds_to(&chunk->extent, &feed->given.items[at].extent))
            return false;
    key_map_put(&feed->given_by_identity, identity, (uint32_t)feed->given.count);
    VEC_PUSH(&feed->given, (GivenChunk){chunk->extent, last});
    return true;
}

static bool open_next_stream(Feed *feed)
{
    while (feed->next_streamed < feed->streamed.count) {
        const ListedFile *file = feed->streamed.items[feed->next_streamed++];
        int fd = is_standard_input(file) ? dup(STDIN_FILENO) : open(file->path, O_RDONLY);
        if (fd >= 0) {
            feed->stream = (Stream){.file = file, .fd = fd, .unpacker = unpacker_new(fd)};
            return true;
        }
        notes_add(feed->notes, NOTE_DAMAGE, name_of(file), 0, "left out: %s", strerror(errno));
    }
    return false;
}

static void close_stream(Feed *feed)
{
    Stream *stream = &feed->stream;
    const char *failure = unpacker_failure(stream->unpacker);
    if (failure) {
        feed->inputs.items[stream->file->input].failure =
            arena_copy(&feed->storage, text_of(failure)).data;
        notes_add(feed->notes, NOTE_DAMAGE, name_of(stream->file), INT64_MAX, "%s", failure);
    }
    feed->finished_bytes += GREATER(lseek(stream->fd, 0, SEEK_CUR), 0);
    unpacker_free(stream->unpacker);
    close(stream->fd);
    *stream = (Stream){0};
}

static void open_member(Feed *feed)
{
    Stream *stream = &feed->stream;
    const char *name = name_of(stream->file), *member = unpacker_name(stream->unpacker);
    if (*member) {
        Buffer joined = {0};
        buffer_printf(&joined, "%s/%s", name, member);
        name = arena_copy(&feed->storage, buffer_as_text(&joined)).data;
        free(joined.data);
    }
    stream->member = (Splitter){
        .window = {feed->blocks, .stream = stream->unpacker}, .name = name, .notes = feed->notes};
    PerfLikeness likeness = perf_text_likeness(&stream->member.window);
    stream->member_is_perf = stream->member.is_recording = likeness == PERF_SCRIPT;
    stream->member.has_ended =
        likeness != PERF_NOT ||
        !is_worth_searching(&stream->member, stream->file->is_named && !*member);
    if (likeness > PERF_SCRIPT)
        feed->inputs.items[stream->file->input].failure =
            likeness == PERF_BINARY
                ? "this is perf's binary format; convert it with `perf script`"
                : "this perf text has no times; add `time` to the fields of `perf script -F`";
    feed->file_count++;
}

static bool next_from_streams(Feed *feed, RawChunk *chunk)
{
    Stream *stream = &feed->stream;
    while (stream->unpacker || open_next_stream(feed)) {
        *chunk = (RawChunk){.name = stream->member.name, .file_number = feed->file_count};
        if (!chunk->name) {
            if (unpacker_next(stream->unpacker))
                open_member(feed);
            else
                close_stream(feed);
        } else if (!(stream->member_is_perf ? perf_text_next : splitter_next)(&stream->member,
                                                                              &chunk->extent)) {
            finish_file(feed, stream->file, &stream->member);
        } else if ((chunk->is_perf_text = stream->member_is_perf) || admit(feed, chunk)) {
            chunk->block =
                window_take(&stream->member.window, chunk->extent.offset, stream->member.offset);
            chunk->data = chunk->block.data;
            return true;
        } else {
            window_forget(&stream->member.window, stream->member.offset);
        }
    }
    return false;
}

/* The file may have shrunk, or been replaced, since it was scanned. */
static size_t size_still_there(int fd, const Extent *extent)
{
    uint8_t bytes[JFR_HEADER_BYTES];
    JfrHeader now;
    Error ignored;
    struct stat status;
    if (fstat(fd, &status) != 0 ||
        !jfr_header_read(&now, bytes, file_read_at(fd, bytes, sizeof bytes, extent->offset),
                         &ignored) ||
        (now.start_ns && extent->header.start_ns && !jfr_header_same_chunk(&now, &extent->header)))
        return 0;
    return (size_t)CLAMP(status.st_size - extent->offset, 0, extent->size);
}

static void read_planned(Feed *feed, RawChunk *chunk)
{
    Extent *extent = &chunk->extent;
    int fd = open(chunk->name, O_RDONLY);
    size_t size = fd < 0 ? 0 : size_still_there(fd, extent);
    chunk->data = size ? mapping_open(fd, extent->offset, size) : NULL;
    if (!chunk->data) {
        chunk->block = block_take(feed->blocks, size);
        chunk->data = chunk->block.data;
        size = file_read_at(fd, chunk->block.data, size, extent->offset);
    }
    if (fd >= 0)
        close(fd);
    extent->is_cut |= (int64_t)size < extent->size;
    extent->size = (int64_t)size;
}

bool feed_next(Feed *feed, RawChunk *chunk)
{
    pthread_mutex_lock(&feed->lock);
    bool is_planned = false;
    while (!is_planned && feed->next_planned < feed->planned.count) {
        *chunk = feed->planned.items[feed->next_planned++];
        is_planned = admit(feed, chunk);
    }
    bool found = is_planned || next_from_streams(feed, chunk);
    if (found) {
        chunk->position = feed->position;
        feed->position += chunk->extent.size;
        feed->finished_bytes += is_planned ? chunk->extent.size : 0;
        chunk->progress_bytes =
            feed->has_pipe
                ? feed->position
                : feed->finished_bytes + (is_planned ? 0 : lseek(feed->stream.fd, 0, SEEK_CUR));
    }
    pthread_mutex_unlock(&feed->lock);
    if (is_planned)
        read_planned(feed, chunk);
    return found;
}

void feed_give_back(Feed *feed, RawChunk *chunk)
{
    if (chunk->block.data)
        block_give_back(feed->blocks, chunk->block);
    else if (mapping_close(chunk->data))
        notes_add(feed->notes, NOTE_DAMAGE, chunk->name, chunk->extent.offset,
                  "the file shrank while the chunk at byte %" PRId64 " was being read",
                  chunk->extent.offset);
}

bool feed_check(const Feed *feed, Error *err)
{
    for (size_t i = 0; i < feed->inputs.count; i++) {
        const Input *input = &feed->inputs.items[i];
        struct stat status;
        if (input->holding >= HOLDS_EMPTY_FILE)
            continue;
        if (stat(input->name, &status) == 0 && S_ISDIR(status.st_mode))
            return error_set(err, "%s: no recordings in this directory", input->name);
        return error_set(err, "%s: %s", input->name,
                         input->failure ? input->failure
                                        : "not a JFR recording, nor the text of `perf script`");
    }
    return true;
}
