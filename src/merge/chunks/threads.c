#include "merge/chunks/threads.h"

#include "base/sort.h"
#include "model/pools.h"

typedef struct {
    Thread thread;
    int64_t java_id;
    uint32_t first_id;  /* in order of arrival */
    bool is_supplement; /* see kind_is_supplement() */
} ThreadEntry;

typedef struct {
    Interner *names;
    Interner *slots;         /* each a source and a thread's id in it */
    VEC(uint32_t) occupants; /* by slot: the entry that has that id now */
    VEC(ThreadEntry) entries;
    bool as_recorded; /* each name is a thread of its own */
} Census;

static int compare_threads(const void *left, const void *right)
{
    const ThreadEntry *a = left, *b = right;
    int order = ORDER(a->is_supplement, b->is_supplement);
    order = order ? order : ORDER(a->thread.source, b->thread.source);
    order = order ? order : text_compare(a->thread.name, b->thread.name);
    order = order ? order : ORDER(a->thread.tid, b->thread.tid);
    return order ? order : ORDER(a->java_id, b->java_id);
}

/* A thread may change its name, and the system may give its id to another. Java's own id tells
 * those apart, but for the main thread, which gets a new one to shut the JVM down. */
static bool is_same_thread(const ThreadEntry *known, const ChunkThread *thread)
{
    return known->java_id <= 0 || thread->java_id <= 0 || known->java_id == thread->java_id ||
           text_equal(known->thread.name, thread->name) || text_is(thread->name, "DestroyJavaVM") ||
           text_is(known->thread.name, "DestroyJavaVM");
}

static uint32_t enter(Census *census, const DecodedChunk *chunk, const ChunkThread *thread,
                      int64_t tid)
{
    /* perf has no other id, and a process that starts a program gets its name. */
    bool by_name = census->as_recorded || chunk->producer == PRODUCER_PERF;
    const int64_t place[] = {
        chunk->merged->source, tid, thread->lacks_key,
        by_name ? interner_add(census->names, thread->name.data, thread->name.size) : NO_ID};
    uint32_t slot = interner_add(census->slots, place, sizeof place);
    if (slot >= census->occupants.count)
        VEC_PUSH(&census->occupants, NO_ID);
    uint32_t *id = &census->occupants.items[slot];
    if (*id >= census->entries.count || !is_same_thread(&census->entries.items[*id], thread)) {
        *id = (uint32_t)census->entries.count;
        VEC_PUSH(&census->entries,
                 (ThreadEntry){{thread->name, tid, chunk->merged->source}, 0, *id, true});
    }
    ThreadEntry *entry = &census->entries.items[*id];
    if (thread->is_supplement && !entry->is_supplement)
        return *id;
    if (entry->is_supplement && !thread->is_supplement) {
        entry->thread.name = thread->name;
        entry->java_id = 0;
        entry->is_supplement = false;
    }
    /* The first name stays, unless it was only the system's, which is cut short. */
    if (!entry->thread.name.size || (entry->java_id <= 0 && thread->java_id > 0) ||
        (thread->name.size && text_is(entry->thread.name, "DestroyJavaVM"))) {
        entry->thread.name = thread->name;
        entry->java_id = thread->java_id;
    }
    entry->java_id = entry->java_id > 0 ? entry->java_id : thread->java_id;
    return *id;
}

/* Some threads are named after a command line. Its home directories become "~". */
static void append_without_homes(Buffer *out, Text name)
{
    static const char *const homes[] = {"/home/", "/Users/", "\\Users\\", NULL};
    for (size_t at = 0; at < name.size; at++) {
        Text rest = text_slice(name, at, name.size);
        bool is_home = (*rest.data == '/' || *rest.data == '\\') &&
                       (!at || strchr(" [(=:,'\"", name.data[at - 1])) &&
                       text_starts_with_any(rest, homes);
        buffer_byte(out, is_home ? '~' : (uint8_t)*rest.data);
        for (int slashes = 1; is_home && at + 1 < name.size; at++) {
            char next = name.data[at + 1];
            slashes += next == *rest.data;
            if (slashes == 3 || strchr(",])'\"", next))
                break;
        }
    }
}

static void publish(Import *import, Census *census)
{
    Dataset *dataset = import->dataset;
    Buffer name = {0};
    for (size_t i = 0; i < census->entries.count; i++, name.size = 0) {
        Text *own = &census->entries.items[i].thread.name;
        if (census->as_recorded)
            buffer_text(&name, *own);
        else
            append_without_homes(&name, *own);
        *own = arena_copy(&dataset->storage, buffer_as_text(&name));
    }
    free(name.data);
    VEC_SORT(&census->entries, compare_threads);
    uint32_t *final_ids = NEW_ARRAY(uint32_t, census->entries.count);
    for (size_t i = 0; i < census->entries.count; i++) {
        VEC_PUSH(&dataset->threads, census->entries.items[i].thread);
        final_ids[census->entries.items[i].first_id] = (uint32_t)i;
    }
    for (size_t c = 0; c < import->chunks.count; c++) {
        ChunkThread *threads = import->chunks.items[c]->threads.items;
        for (size_t i = 0; i < import->chunks.items[c]->threads.count; i++)
            threads[i].final_id = final_ids[threads[i].final_id];
    }
    free(final_ids);
}

/* One recorder's requests may hold the other's samples. */
static bool import_has_requests(const Import *import)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->rule->target == PROFILE_REQUESTS)
                return true;
    return false;
}

void threads_number(Import *import)
{
    unsigned *producers = NEW_ARRAY(unsigned, import->dataset->sources.count);
    for (size_t c = 0; c < import->chunks.count; c++)
        producers[import->chunks.items[c]->merged->source] |= 1u
                                                              << import->chunks.items[c]->producer;
    Census census = {interner_new(), interner_new(),
                     .as_recorded = import->options->style.names.as_recorded};
    bool has_requests = import_has_requests(import);
    for (size_t c = 0; c < import->chunks.count; c++) {
        DecodedChunk *chunk = import->chunks.items[c];
        /* The JDK's key is a counter; the other producers' is the OS id, which joins them. */
        bool is_jdk = chunk->producer == PRODUCER_JDK;
        bool joins = is_jdk && (!import->options->style.as_text || has_requests) &&
                     bits_count(producers[chunk->merged->source]) > 1;
        for (size_t i = 0; i < chunk->threads.count; i++) {
            ChunkThread *thread = &chunk->threads.items[i];
            int64_t tid = is_jdk && !thread->is_known ? 0
                          : joins && thread->os_id    ? thread->os_id
                                                      : (int64_t)thread->key;
            thread->final_id = enter(&census, chunk, thread, tid);
        }
    }
    publish(import, &census);
    pools_assign(import->dataset);
    interner_free(census.names);
    interner_free(census.slots);
    free(census.occupants.items);
    free(census.entries.items);
    free(producers);
}
