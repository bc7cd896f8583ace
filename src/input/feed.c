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

enum {
    IN_WORK_BYTES = 64 << 20,
    STREAM_INTAKES = 3,
    /* What seems no recording may be one whose start unpacked wrongly, but also a huge heap dump.
     */
    OTHER_CHECKED_BYTES = 16 << 20,
};

typedef struct {
    const ListedFile *file;
    int fd;
    Unpacker *unpacker;
    Splitter member; /* has no name between members */
    Content content;
    OutcomesPosition start;
} Stream;

typedef struct {
    Outline outline;
    uint32_t earlier; /* the last one before it with the same identity, or NO_ID */
} GivenChunk;

struct Feed {
    pthread_mutex_t lock;
    Notes *notes;
    SlabPool *slabs;
    Outcomes outcomes;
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

static void start_file(Splitter *splitter, Content content, bool is_input)
{
    /* Other files in a directory or archive may be huge, and are not searched for stray chunks. */
    bool is_searched =
        content.kind == CONTENT_OTHER && (is_input || name_promises_recording(splitter->name));
    Cursor first = window_peek(&splitter->window, 0, 1);
    splitter->is_empty = !cursor_left(&first);
    splitter->is_recording = content.kind == CONTENT_PERF_TEXT;
    splitter->has_ended = content.kind != CONTENT_JFR && !is_searched;
}

/* Records what a file or an archive's member held, once it has been split. */
static void finish_file(Feed *feed, const ListedFile *file, Splitter *splitter, Content content,
                        const char *failure)
{
    outcomes_add_file(&feed->outcomes,
                      &(FileOutcome){.name = splitter->name,
                                     .input = file->input,
                                     .is_input = file->is_named && splitter->name == name_of(file),
                                     .is_recording = splitter->is_recording,
                                     .is_empty = splitter->is_empty,
                                     .content = content,
                                     .failure = failure});
    window_release(&splitter->window);
    *splitter = (Splitter){0};
}

static void plan_regular_file(Feed *feed, const ListedFile *file, int fd)
{
    Splitter splitter = {.window = {feed->slabs, fd}, .name = file->path, .notes = feed->notes};
    Content content = content_recognise(&splitter.window);
    if (content.kind != CONTENT_JFR && (content.kind == CONTENT_PERF_TEXT || file_is_packed(fd))) {
        VEC_PUSH(&feed->streamed, file);
        window_release(&splitter.window);
        return;
    }
    start_file(&splitter, content, file->is_named);
    RawChunk chunk = {.name = file->path, .file_number = feed->file_count++};
    while (splitter_next(&splitter, &chunk.extent))
        VEC_PUSH(&feed->planned, chunk);
    finish_file(feed, file, &splitter, content, NULL);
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
        notes_add(feed->notes, name_promises_recording(file->path) ? NOTE_DAMAGE : NOTE_REMARK,
                  file->path, 0, "left out: %s", strerror(errno));
        return true;
    }
    feed->total_bytes += fstat(fd, &status) == 0 ? status.st_size : 0;
    plan_regular_file(feed, file, fd);
    close(fd);
    return true;
}

static int compare_planned(const void *left, const void *right)
{
    const RawChunk *a = left, *b = right;
    Outline of_a = extent_outline(&a->extent), of_b = extent_outline(&b->extent);
    int order = outline_compare(&of_a, &of_b);
    order = order ? order : ORDER(a->file_number, b->file_number);
    return order ? order : ORDER(a->extent.offset, b->extent.offset);
}

/* Run by run, because a chunk must be kept in memory until its successor has been read. */
static void order_planned(Feed *feed)
{
    VEC_SORT(&feed->planned, compare_planned);
    size_t count = feed->planned.count, placed = 0;
    RawChunk *ordered = NEW_ARRAY(RawChunk, count);
    bool *is_placed = NEW_ARRAY(bool, count);
    OutlineIndex index = {0};
    for (size_t i = 0; i < count; i++) {
        Outline outline = extent_outline(&feed->planned.items[i].extent);
        outline_index_add(&index, &outline);
    }
    for (uint32_t first = 0; first < count; first++) {
        for (uint32_t at = first, next; at != NO_ID && !is_placed[at]; at = next) {
            /* The first is the best copy. */
            next = outline_index_successor(&index, &index.chunks.items[at].outline, NO_ID);
            is_placed[at] = true;
            ordered[placed] = feed->planned.items[at];
            ordered[placed++].is_last = next == NO_ID && !feed->streamed.count;
        }
    }
    outline_index_release(&index);
    free(is_placed);
    free(feed->planned.items);
    feed->planned.items = ordered;
}

Feed *feed_new(const char *const *inputs, size_t input_count, Notes *notes, Error *err)
{
    Feed *feed = NEW(Feed);
    pthread_mutex_init(&feed->lock, NULL);
    feed->notes = feed->outcomes.notes = notes;
    feed->slabs = slab_pool_new();
    bool usable = true;
    for (size_t i = 0; usable && i < input_count; i++) {
        outcomes_add_input(&feed->outcomes, strcmp(inputs[i], "-") ? inputs[i] : "standard input");
        usable = listing_add(&feed->files, inputs[i], i, &feed->outcomes, err);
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
    slab_pool_free(feed->slabs);
    outcomes_release(&feed->outcomes);
    free(feed->files.items);
    free(feed->planned.items);
    free((void *)feed->streamed.items);
    free(feed->given.items);
    free(feed->given_by_identity.slots);
    free(feed);
}

unsigned feed_intake_limit(const Feed *feed)
{
    int64_t largest = 1;
    for (size_t i = 0; i < feed->planned.count; i++)
        largest = GREATER(largest, feed->planned.items[i].extent.size);
    size_t fitting = (size_t)GREATER(IN_WORK_BYTES / largest, largest <= 2 * IN_WORK_BYTES ? 2 : 1);
    size_t useful = feed->planned.count + (feed->streamed.count ? STREAM_INTAKES : 0);
    return (unsigned)LESSER(fitting, useful);
}

int64_t feed_total_bytes(const Feed *feed)
{
    return feed->has_pipe ? 0 : feed->total_bytes;
}

bool feed_may_lack_constants(const Feed *feed)
{
    for (size_t i = 0; i < feed->planned.count; i++)
        if (extent_outline(&feed->planned.items[i].extent).lacks_constants)
            return true;
    return feed->streamed.count > 0;
}

/* Whole copies differ in size when each was filtered, as by `jfr scrub`, and both have news. */
static bool adds_to(const Outline *copy, const Outline *given)
{
    if (!outline_same_chunk(copy, given))
        return true;
    return outline_is_whole(copy) && outline_is_whole(given) ? copy->size != given->size
                                                             : outline_is_better(copy, given);
}

/* False for a chunk that has been given in a copy as good. */
static bool admit(Feed *feed, RawChunk *chunk)
{
    Outline outline = extent_outline(&chunk->extent);
    uint64_t identity = (uint64_t)outline.start_ns * 31 + (uint64_t)outline.identity;
    uint32_t last = key_map_get(&feed->given_by_identity, identity);
    for (uint32_t at = last; at != NO_ID; at = feed->given.items[at].earlier)
        if (!adds_to(&outline, &feed->given.items[at].outline))
            return false;
    key_map_put(&feed->given_by_identity, identity, (uint32_t)feed->given.count);
    VEC_PUSH(&feed->given, (GivenChunk){outline, last});
    return true;
}

static bool open_next_stream(Feed *feed)
{
    while (feed->next_streamed < feed->streamed.count) {
        const ListedFile *file = feed->streamed.items[feed->next_streamed++];
        /* /dev/stdin cannot be opened when it is a socket. */
        bool is_inherited = is_standard_input(file) || strcmp(file->path, "/dev/stdin") == 0;
        int fd = is_inherited ? dup(STDIN_FILENO) : open(file->path, O_RDONLY);
        if (fd >= 0) {
            feed->stream = (Stream){.file = file,
                                    .fd = fd,
                                    .unpacker = unpacker_new(fd),
                                    .start = outcomes_position(&feed->outcomes)};
            return true;
        }
        outcomes_add_file(
            &feed->outcomes,
            &(FileOutcome){name_of(file), file->input, file->is_named, .failure = strerror(errno)});
    }
    return false;
}

static void close_stream(Feed *feed)
{
    Stream *stream = &feed->stream;
    outcomes_end_archive(&feed->outcomes, stream->start, stream->file->path,
                         stream->file->is_named);
    feed->finished_bytes += GREATER(lseek(stream->fd, 0, SEEK_CUR), 0);
    unpacker_free(stream->unpacker);
    close(stream->fd);
    *stream = (Stream){0};
}

static const char *name_of_member(Feed *feed)
{
    const char *name = name_of(feed->stream.file), *member = unpacker_name(feed->stream.unpacker);
    if (*member) {
        Buffer joined = {0};
        buffer_printf(&joined, "%s/%s", name, member);
        name = arena_copy(&feed->outcomes.storage, buffer_as_text(&joined)).data;
        free(joined.data);
    }
    return name;
}

static void open_member(Feed *feed)
{
    Stream *stream = &feed->stream;
    const char *name = name_of_member(feed);
    if (unpacker_is_special(stream->unpacker)) {
        outcomes_add_other(&feed->outcomes, name);
        return;
    }
    stream->member = (Splitter){
        .window = {feed->slabs, .stream = stream->unpacker}, .name = name, .notes = feed->notes};
    stream->content = content_recognise(&stream->member.window);
    start_file(&stream->member, stream->content,
               stream->file->is_named && name == name_of(stream->file));
    feed->file_count++;
}

static void close_member(Feed *feed)
{
    Stream *stream = &feed->stream;
    const char *failure = unpacker_finish(
        stream->unpacker, stream->member.is_recording ? INT64_MAX : OTHER_CHECKED_BYTES);
    if (failure)
        stream->member.name = name_of_member(feed);
    finish_file(feed, stream->file, &stream->member, stream->content, failure);
}

static bool next_from_streams(Feed *feed, RawChunk *chunk)
{
    Stream *stream = &feed->stream;
    while (stream->unpacker || open_next_stream(feed)) {
        *chunk = (RawChunk){.name = stream->member.name,
                            .file_number = feed->file_count,
                            .is_perf_text = stream->content.kind == CONTENT_PERF_TEXT};
        if (!chunk->name) {
            if (unpacker_next(stream->unpacker))
                open_member(feed);
            else
                close_stream(feed);
        } else if (!(chunk->is_perf_text ? perf_text_next : splitter_next)(&stream->member,
                                                                           &chunk->extent)) {
            close_member(feed);
        } else if (chunk->is_perf_text || admit(feed, chunk)) {
            chunk->slab =
                window_take(&stream->member.window, chunk->extent.offset, stream->member.offset);
            chunk->data = chunk->slab.data;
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
    Extent found = {0};
    Error ignored;
    struct stat status;
    if (fstat(fd, &status) != 0 ||
        !jfr_header_read(&found.header, bytes,
                         file_read_at(fd, bytes, sizeof bytes, extent->offset), &ignored))
        return 0;
    Outline now = extent_outline(&found), then = extent_outline(extent);
    if (now.start_ns && then.start_ns && !outline_same_chunk(&now, &then))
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
        chunk->slab = slab_take(feed->slabs, size);
        chunk->data = chunk->slab.data;
        size = file_read_at(fd, chunk->slab.data, size, extent->offset);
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
    if (chunk->slab.data)
        slab_give_back(feed->slabs, chunk->slab);
    else if (mapping_close(chunk->data))
        notes_add(feed->notes, NOTE_DAMAGE, chunk->name, chunk->extent.offset,
                  "the file shrank while the chunk at byte %" PRId64 " was being read",
                  chunk->extent.offset);
}

bool feed_check(Feed *feed, Error *err)
{
    return outcomes_finish(&feed->outcomes, err);
}
