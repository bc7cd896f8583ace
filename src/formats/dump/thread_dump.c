#include "formats/dump/thread_dump.h"

#include "base/fingerprint_map.h"
#include "base/key_map.h"
#include "base/words.h"

/* Among the waiters: more than one thread has this name. */
#define SEVERAL (NO_ID - 1)

typedef struct {
    ThreadDump *dump;
    Text rest;
    KeyMap holders; /* by a lock's address: an index into the threads */
    KeyMap waiters; /* by waiter_key() */
} Parser;

static Text take_line(Text *rest)
{
    Text line = take_until(rest, '\n');
    take_suffix(&line, "\r");
    return line;
}

/* What follows the first `part`; empty if there is none. */
static Text after(Text text, const char *part)
{
    return from(text, text_find(text, part) + strlen(part));
}

/* The one that the text starts with, in decimal or after "0x"; else 0. */
static uint64_t leading_number(Text text)
{
    bool is_hexadecimal = take_prefix(&text, "0x");
    uint64_t number = 0;
    for (size_t i = 0; i < text.size && (is_hexadecimal ? is_hex : is_digit)(text.data[i]); i++) {
        char c = text.data[i];
        number = number * (is_hexadecimal ? 16 : 10) +
                 (uint64_t)(is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    return number;
}

static int64_t leading_id(Text text)
{
    return (int64_t)(leading_number(text) & INT64_MAX);
}

/* A name stands in quotes and is not escaped, so it can go on over lines. Gives the text from the
 * quote that `*open` points at, or else from the one that `line` starts with, to the line's end. */
static Text quoted_so_far(const char **open, Text line)
{
    if (!*open && text_starts_with(line, "\""))
        *open = line.data + 1;
    return *open && line.size ? (Text){*open, (size_t)(line.data + line.size - *open)}
                              : text_of("");
}

/* Such as "app//a.B.run(B.java:3)" or "a.B$$Lambda/0x01.run(java.base@21/Unknown Source)". */
static DumpFrame parse_frame(Text text)
{
    size_t open = last_group(text, '(', ')');
    Text name = before(text, open), place = from(text, open);
    /* A hidden class has a number after its slash. */
    size_t start = 0;
    for (size_t i = 0; i + 1 < name.size; i++)
        if (name.data[i] == '/' && !is_digit(name.data[i + 1]))
            start = i + 1;
    name = from(name, start);
    size_t method_at = after_last(name, '.');
    return (DumpFrame){before(name, method_at ? method_at - 1 : 0), from(name, method_at),
                       leading_id(from(place, after_last(place, ':')))};
}

/* From "<0x01> (a java.lang.Class for a.B)". */
static void note_wait(DumpThread *thread, Text line)
{
    Text class_name = after(line, "> (a ");
    take_suffix(&class_name, ")");
    thread->lock_class = take_until(&class_name, ' ');
    thread->lock_address = leading_number(after(line, "<"));
}

static void note_lock(Parser *parser, DumpThread *thread, Text line)
{
    static const char *const waits[] = {"waiting to lock <", "waiting to re-lock in wait() <",
                                        "parking to wait for ", NULL};
    if (text_starts_with_any(line, waits)) {
        note_wait(thread, line);
    } else if (text_starts_with(line, "waiting on <")) {
        note_wait(thread, line);
        thread->waits_for_notify = !text_starts_with(thread->state, "BLOCKED");
    } else if (text_starts_with(line, "locked <") || text_starts_with(line, "<0x")) {
        /* Object.wait() has let go of its monitor, which is listed all the same. If the dump could
         * not tell which that is, it is the innermost. */
        if (thread->waits_for_notify && !thread->lock_address)
            note_wait(thread, line);
        uint64_t address = leading_number(after(line, "<"));
        if (address && address != thread->lock_address)
            key_map_put(&parser->holders, address,
                        (uint32_t)(thread - parser->dump->threads.items));
    }
}

static void reverse_frames(DumpFrame *frames, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        DumpFrame frame = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = frame;
    }
}

/* Takes the indented lines after a thread's first. */
static void parse_body(Parser *parser, DumpThread *thread)
{
    ThreadDump *dump = parser->dump;
    size_t own_frames = 0;
    thread->first_frame = dump->frames.count;
    while (parser->rest.size && strchr(" \t\r\n", *parser->rest.data)) {
        Text line = trimmed(take_line(&parser->rest));
        if (take_prefix(&line, "at "))
            VEC_PUSH(&dump->frames, parse_frame(line));
        else if (take_prefix(&line, "- "))
            note_lock(parser, thread, line);
        else if (take_prefix(&line, "java.lang.Thread.State: "))
            thread->state = line;
        else if (text_starts_with(line, "Mounted virtual thread"))
            own_frames = dump->frames.count - thread->first_frame;
    }
    thread->frame_count = dump->frames.count - thread->first_frame;
    if (own_frames) {
        DumpFrame *frames = dump->frames.items + thread->first_frame;
        reverse_frames(frames, own_frames);
        reverse_frames(frames + own_frames, thread->frame_count - own_frames);
        reverse_frames(frames, thread->frame_count);
    }
}

/* `fields` is like ` #12 [345] daemon prio=5 os_prio=0 tid=0x01 nid=0x159 runnable`. */
static void parse_thread(Parser *parser, Text name, Text fields)
{
    DumpThread thread = {.name = name, .holder = DUMP_NOBODY};
    thread.os_id = leading_id(after(fields, " nid="));
    if (take_prefix(&fields, " #")) {
        thread.java_id = leading_id(take_first_word(&fields));
        fields = trimmed(fields);
        if (!thread.os_id && take_prefix(&fields, "["))
            thread.os_id = leading_id(fields);
    }
    VEC_PUSH(&parser->dump->threads, thread);
    parse_body(parser, &parser->dump->threads.items[parser->dump->threads.count - 1]);
}

/* Up to the first deadlock. */
static void parse_threads(Parser *parser)
{
    const char *open = NULL;
    while (parser->rest.size) {
        Text line = take_line(&parser->rest), quoted = quoted_so_far(&open, line);
        size_t close = after_last(line, '"');
        Text fields = from(line, close);
        if (close && quoted.size > fields.size && text_find(fields, " tid=0x") < fields.size) {
            parse_thread(parser, before(quoted, quoted.size - fields.size - 1), fields);
            open = NULL;
        } else if (text_starts_with(line, "\tat ")) {
            /* What came before was no name, but a first line in some other spelling. */
            open = NULL;
        } else if (!open && text_starts_with(line, "Found one Java-level deadlock")) {
            return;
        }
    }
}

/* The section on deadlocks has no ids, and names need not be unique. */
static uint64_t waiter_key(Text name, uint64_t lock_address)
{
    return fingerprint_of(name.data, name.size).high ^ lock_address;
}

static void index_waiters(Parser *parser)
{
    const DumpThread *threads = parser->dump->threads.items;
    for (uint32_t i = 0; i < parser->dump->threads.count; i++) {
        uint64_t by_name = waiter_key(threads[i].name, 0);
        bool is_first = key_map_get(&parser->waiters, by_name) == NO_ID;
        key_map_put(&parser->waiters, waiter_key(threads[i].name, threads[i].lock_address), i);
        key_map_put(&parser->waiters, by_name, is_first ? i : SEVERAL);
    }
}

/* The JVM looks for deadlocks at a later safepoint, when a collection may have moved the lock. */
static uint32_t find_waiter(const Parser *parser, Text name, uint64_t lock_address)
{
    uint32_t index = key_map_get(&parser->waiters, waiter_key(name, lock_address));
    if (index == NO_ID)
        index = key_map_get(&parser->waiters, waiter_key(name, 0));
    return index == SEVERAL ? NO_ID : index;
}

/* A thread of a cycle, and what the dump says after `which is held by "`. */
typedef struct {
    uint32_t thread;
    Text holder;
} Link;

static bool is_held_by(const Parser *parser, Link link, Link other)
{
    Text name = parser->dump->threads.items[other.thread].name;
    return link.thread != other.thread && link.holder.size > name.size &&
           link.holder.data[name.size] == '"' && text_equal(before(link.holder, name.size), name);
}

/* Each waits for the next, and the last for an earlier one. Only here does a dump tell who holds a
 * ReentrantLock. */
static void close_cycle(Parser *parser, const Link *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        DumpThread *thread = &parser->dump->threads.items[links[i].thread];
        thread->is_deadlocked = true;
        size_t next = (i + 1) % count;
        while (next < i && !is_held_by(parser, links[i], links[next]))
            next++;
        if (thread->lock_address && is_held_by(parser, links[i], links[next]))
            key_map_put(&parser->holders, thread->lock_address, links[next].thread);
    }
}

/* Takes entries like this one, up to the stacks that repeat what is known:
 *   "a":
 *     waiting to lock monitor 0x01 (object 0x02, a java.lang.Object),
 *     which is held by "b"                                              */
static void parse_cycle(Parser *parser)
{
    VEC(Link) links = {0};
    const char *open = NULL;
    Text name = {0};
    uint32_t waiter = NO_ID;
    while (parser->rest.size) {
        Text line = take_line(&parser->rest);
        if (text_starts_with(line, "Java stack information for the threads listed above"))
            break;
        if (take_prefix(&line, "  waiting ") && take_suffix(&name, "\":")) {
            Text address =
                after(line, text_starts_with(line, "for ") ? "synchronizer " : "(object ");
            waiter = find_waiter(parser, name, leading_number(address));
            open = NULL;
        } else if (text_find(line, " is held by ") < line.size && waiter != NO_ID) {
            const char *holder = line.data + LESSER(index_of(line, '"') + 1, line.size),
                       *end = parser->rest.size ? parser->rest.data + parser->rest.size
                                                : line.data + line.size;
            VEC_PUSH(&links, (Link){waiter, {holder, (size_t)(end - holder)}});
            waiter = NO_ID;
        }
        name = quoted_so_far(&open, line);
    }
    close_cycle(parser, links.items, links.count);
    free(links.items);
}

void thread_dump_parse(ThreadDump *dump, Text text)
{
    dump->threads.count = dump->frames.count = 0;
    Parser parser = {dump, text};
    parse_threads(&parser);
    DumpThread *threads = dump->threads.items;
    if (parser.rest.size)
        index_waiters(&parser);
    for (; parser.rest.size; parser.rest = after(parser.rest, "\nFound one Java-level deadlock"))
        parse_cycle(&parser);
    for (size_t i = 0; i < dump->threads.count; i++) {
        uint32_t holder = key_map_get(&parser.holders, threads[i].lock_address);
        if (holder != NO_ID && !threads[i].waits_for_notify)
            threads[i].holder = holder;
    }
    free(parser.holders.slots);
    free(parser.waiters.slots);
}

void thread_dump_release(ThreadDump *dump)
{
    free(dump->threads.items);
    free(dump->frames.items);
}
