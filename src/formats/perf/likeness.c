/* Tells perf text from logs, which have times, numbers and indented lines too. */
#include "base/words.h"
#include "formats/perf/event.h"
#include "formats/perf/frame.h"
#include "formats/perf/script.h"

enum {
    LINES_TO_TELL = 50,
    COMMAND_LIMIT = 16,   /* the kernel's */
    SHORTEST_ADDRESS = 4, /* in digits, of code that a program really runs */
};

/* Passes over comments and empty lines. Empty at the end. */
static Text take_content(Text *text)
{
    while (text->size) {
        Text line = perf_take_line(text);
        if (trimmed(line).size && *line.data != '#')
            return line;
    }
    return text_of("");
}

static bool names_cpu_event(Text event)
{
    return event.size && perf_event_kind(event) != PERF_OTHER_EVENT;
}

static bool starts_call_chain(const PerfHead *head, Text next)
{
    PerfFrame frame;
    if (!perf_frame_parse(next, &frame))
        return false;
    Text fields = trimmed(head->rest);
    bool is_indented = *next.data == '\t' || (*next.data == ' ' && frame.is_padded);
    if (head->has_exact_time &&
        (head->event.size || !fields.size || consists_of(take_first_word(&fields), is_hex)))
        return perf_frame_is_marked(&frame) || is_indented;
    if (perf_frame_is_marked(&frame))
        return head->event.size || (is_indented && !head->rest.size);
    return is_indented && !head->rest.size && (!head->event.size || names_cpu_event(head->event));
}

static bool holds_frame(const PerfHead *head)
{
    PerfFrame frame;
    return (head->has_exact_time || head->event.size) &&
           perf_frame_parse(perf_frame_among(head->rest), &frame) &&
           frame.address.size >= SHORTEST_ADDRESS &&
           (perf_frame_is_marked(&frame) || frame.is_padded);
}

/* ftrace's lines differ in that a thread is "bash-12", and an event has no group. */
static bool is_sample_without_frames(const PerfHead *head)
{
    bool is_tracepoint = index_of(head->event, ':') < head->event.size;
    return head->has_exact_time && head->command.size <= COMMAND_LIMIT &&
           (is_tracepoint || (head->tid && head->period && head->event.size && !head->rest.size));
}

static bool is_sample(Text line, Text next)
{
    PerfHead head;
    if (!perf_head_parse(line, &head))
        return false;
    /* Logs start with a date, and perf's lines only when they name no thread. */
    bool is_dated = head.tod_ns && head.time_ns == head.tod_ns && !head.tid;
    if (is_dated && !names_cpu_event(head.event))
        return false;
    return head.is_other_record || starts_call_chain(&head, next) || holds_frame(&head) ||
           (names_cpu_event(head.event) && (!head.rest.size || (head.tid && head.period))) ||
           is_sample_without_frames(&head);
}

static bool belongs_to_sample(Text line, Text next)
{
    PerfHead head;
    PerfFrame frame;
    return is_blank(*line.data) || perf_is_source_code(line) || perf_head_parse(line, &head) ||
           perf_frame_parse(line, &frame);
}

static bool is_frame_on_its_own(Text line)
{
    PerfFrame frame;
    if (!perf_frame_parse(line, &frame))
        return false;
    if (*line.data == '\t' && perf_frame_is_marked(&frame) && (frame.is_padded || frame.has_offset))
        return true;
    if (consists_of(frame.address, is_digit))
        return frame.has_offset && frame.has_path;
    return frame.address.size >= SHORTEST_ADDRESS &&
           (perf_frame_is_marked(&frame) || (*line.data == '\t' && frame.is_padded));
}

static bool is_sample_without_time(Text line, Text next)
{
    PerfFrame frame;
    Text fields = trimmed(line), word;
    do
        word = take_first_word(&fields);
    while (fields.size && !text_ends_with(word, ":"));
    if (!take_suffix(&word, ":"))
        return is_frame_on_its_own(line);
    if (names_cpu_event(perf_event_without_modifiers(word)) &&
        perf_frame_parse(fields.size ? fields : next, &frame) && perf_frame_is_marked(&frame))
        return true;
    return is_frame_on_its_own(line) || is_frame_on_its_own(fields.size ? fields : next);
}

static bool belongs_to_sample_without_time(Text line, Text next)
{
    return belongs_to_sample(line, next) || is_sample_without_time(line, next) ||
           is_frame_on_its_own(next);
}

typedef bool LineTest(Text line, Text next);

/* Warnings may come first, where standard error went to the same file. But a log that quotes a
 * sample goes on as a log. */
static bool is_mostly_samples(Text text, LineTest *starts, LineTest *belongs)
{
    Text line = take_content(&text), next = take_content(&text);
    for (int lines = 0; line.size && !starts(line, next); line = next, next = take_content(&text))
        if (++lines == LINES_TO_TELL)
            return false;
    int lead = 0;
    for (int lines = 0; line.size && lines < LINES_TO_TELL;
         lines++, line = next, next = take_content(&text))
        lead += belongs(line, next) ? 1 : -1;
    return lead > 0;
}

PerfLikeness perf_likeness(Text start)
{
    if (text_starts_with(start, "PERFILE2"))
        return PERF_BINARY;
    /* Lines that end in a carriage return alone would read as one sample. */
    Text content = trimmed(start);
    if (index_of(start, 0) < start.size ||
        (index_of(content, '\n') == content.size && index_of(content, '\r') < content.size))
        return PERF_NOT;
    start = perf_without_byte_order_mark(start);
    if (is_mostly_samples(start, is_sample, belongs_to_sample))
        return PERF_SCRIPT;
    return is_mostly_samples(start, is_sample_without_time, belongs_to_sample_without_time)
               ? PERF_WITHOUT_TIMES
               : PERF_NOT;
}
