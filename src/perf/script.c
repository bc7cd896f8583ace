#include "perf/script.h"

#include "base/memory.h"

enum { DIGIT_LIMIT = 18, SECOND_DIGITS = 9, LINES_TO_TELL = 50 };
#define LATEST_SECOND INT64_C(4102444800)

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f');
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static Text trimmed(Text text)
{
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    for (; text.size && is_blank(*text.data); text.size--)
        text.data++;
    return text;
}

static Text take_first_word(Text *text)
{
    size_t end = 0;
    while (end < text->size && !is_blank(text->data[end]))
        end++;
    Text word = text_slice(*text, 0, end);
    *text = trimmed(text_slice(*text, end, text->size));
    return word;
}

static Text take_last_word(Text *text)
{
    size_t start = text->size;
    while (start && !is_blank(text->data[start - 1]))
        start--;
    Text word = text_slice(*text, start, text->size);
    *text = trimmed(text_slice(*text, 0, start));
    return word;
}

/* perf writes -1 for an id that it does not know. */
static bool parse_number(Text word, int64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < word.size && i < DIGIT_LIMIT && is_digit(word.data[i]); i++) {
        *number = *number * 10 + (word.data[i] - '0');
        if (i + 1 == word.size)
            return true;
    }
    *number = 0;
    return text_is(word, "-1");
}

static size_t index_of(Text text, char c)
{
    const char *found = text.size ? memchr(text.data, c, text.size) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

static size_t after_last(Text text, char c)
{
    size_t at = text.size;
    while (at && text.data[at - 1] != c)
        at--;
    return at;
}

static bool parse_seconds(Text word, int64_t *ns)
{
    size_t point = index_of(word, '.');
    Text fraction = text_slice(word, point + 1, word.size);
    int64_t seconds;
    if (!parse_number(text_slice(word, 0, point), &seconds) || seconds > LATEST_SECOND ||
        fraction.size > SECOND_DIGITS || !parse_number(fraction, ns))
        return false;
    for (size_t i = fraction.size; i < SECOND_DIGITS; i++)
        *ns *= 10;
    *ns += seconds * 1000000000;
    return true;
}

Text perf_take_line(Text *text)
{
    size_t end = index_of(*text, '\n');
    Text line = text_slice(*text, 0, end);
    *text = text_slice(*text, end + 1, text->size);
    return line;
}

/* What stands before the time: a command, which may have spaces, ids and a CPU, each optional. */
static void parse_owner(Text words, PerfHead *head)
{
    Text before = words, word = take_last_word(&words);
    int64_t cpu;
    if (text_starts_with(word, "[") && text_ends_with(word, "]") &&
        parse_number(text_slice(word, 1, word.size - 1), &cpu)) {
        before = words;
        word = take_last_word(&words);
    }
    size_t slash = after_last(word, '/');
    bool has_ids = parse_number(text_slice(word, slash, word.size), &head->tid) &&
                   (!slash || parse_number(text_slice(word, 0, slash - 1), &head->pid));
    head->command = has_ids ? words : before;
}

/* "cycles:pppH" and "cpu/cycles/P" lose their modifiers; "sched:sched_switch" stays whole. */
static Text without_modifiers(Text event)
{
    size_t start = GREATER(after_last(event, ':'), after_last(event, '/'));
    for (size_t i = start; i < event.size; i++)
        if (!strchr("ukhIGHpPSDWeb", event.data[i]))
            return event;
    return start ? text_slice(event, 0, start - (event.data[start - 1] == ':')) : event;
}

bool perf_head_parse(Text line, PerfHead *head)
{
    *head = (PerfHead){.period = 0};
    Text rest = line = trimmed(line), word;
    do {
        if (!rest.size)
            return false;
        word = take_first_word(&rest);
    } while (!text_ends_with(word, ":") ||
             !parse_seconds(text_slice(word, 0, word.size - 1), &head->time_ns));
    parse_owner(trimmed(text_slice(line, 0, (size_t)(word.data - line.data))), head);

    head->rest = rest;
    word = take_first_word(&rest);
    Text next = rest;
    /* An address can be all digits too, but a symbol follows it, not an event or an address. */
    Text following = take_first_word(&next);
    PerfFrame frame;
    bool may_be_period =
        !following.size || text_ends_with(following, ":") || perf_frame_parse(rest, &frame);
    if (may_be_period && parse_number(word, &head->period)) {
        head->rest = rest;
        word = take_first_word(&rest);
    }
    if (text_ends_with(word, ":")) {
        head->event = without_modifiers(text_slice(word, 0, word.size - 1));
        head->rest = rest;
    }
    return true;
}

/* The parenthesis that the text's last one closes, or the text's size. */
static size_t last_group(Text text)
{
    for (size_t at = text.size, depth = 0; text_ends_with(text, ")") && at--;) {
        depth += (text.data[at] == ')') - (text.data[at] == '(');
        if (!depth)
            return at;
    }
    return text.size;
}

static Text bare_symbol(Text symbol)
{
    size_t plus = after_last(symbol, '+');
    if (plus && text_starts_with(text_slice(symbol, plus, symbol.size), "0x"))
        symbol.size = plus - 1;
    /* Go's "pkg.(*Type).Method" and C++'s "(anonymous namespace)" are no parameters. */
    for (size_t at = 1, depth = 0; at < symbol.size; at++) {
        Text rest = text_slice(symbol, at, symbol.size);
        depth += (*rest.data == '<' || *rest.data == '{') -
                 (depth && (*rest.data == '>' || *rest.data == '}'));
        if (*rest.data == '(' && !depth && symbol.data[at - 1] != '.' &&
            !text_starts_with(rest, "(anonymous namespace)"))
            symbol.size = at;
    }
    return text_is(symbol, "[unknown]") ? text_of("") : symbol;
}

bool perf_frame_parse(Text line, PerfFrame *frame)
{
    line = trimmed(line);
    Text address = take_first_word(&line);
    for (size_t i = 0; i < address.size; i++)
        if (!is_hex(address.data[i]))
            return false;
    size_t open = last_group(line);
    bool has_library = open < line.size && (!open || line.data[open - 1] == ' ');
    Text path = has_library ? text_slice(line, open + 1, line.size - 1) : text_of("");
    path = text_slice(path, 0, text_find(path, " (deleted)"));
    *frame = (PerfFrame){bare_symbol(has_library ? trimmed(text_slice(line, 0, open)) : line),
                         text_slice(path, after_last(path, '/'), path.size)};
    Text library = frame->library;
    if (text_is(library, "inlined"))
        frame->place = PERF_INLINED;
    else if (text_starts_with(library, "[kernel.") ||
             (address.size == 16 && text_starts_with(address, "ffff")))
        frame->place = PERF_KERNEL;
    else if ((text_starts_with(library, "perf-") && text_ends_with(library, ".map")) ||
             text_starts_with(library, "jitted-"))
        frame->place = PERF_JIT;
    /* These files are named after one run's pid, and would keep runs from merging. */
    if (text_is(library, "[unknown]") || frame->place == PERF_INLINED ||
        (frame->place == PERF_JIT && frame->symbol.size))
        frame->library = text_of("");
    return address.size > 0;
}

bool perf_reference_parse(Text line, int64_t *offset_ns)
{
    int64_t times[2];
    if (!text_starts_with(line, "# reference time:"))
        return false;
    for (size_t i = 0; i < LENGTH(times); i++) {
        line = trimmed(text_slice(line, index_of(line, '=') + 1, line.size));
        if (!parse_seconds(take_first_word(&line), &times[i]))
            return false;
    }
    *offset_ns = times[0] - times[1];
    return *offset_ns > 0;
}

PerfLikeness perf_likeness(Text start)
{
    if (text_starts_with(start, "PERFILE2"))
        return PERF_BINARY;
    if (index_of(start, 0) < start.size)
        return PERF_NOT;
    PerfHead head;
    PerfFrame frame;
    bool has_frames = false;
    for (int lines = 0; start.size && lines < LINES_TO_TELL;) {
        Text line = perf_take_line(&start);
        if (text_starts_with(line, "#"))
            continue;
        lines++;
        /* A GC log has such times too, but neither a thread before them nor frames after. */
        Text rest = start, next = perf_take_line(&rest);
        if (perf_head_parse(line, &head) &&
            ((head.tid && head.event.size) || perf_frame_parse(head.rest, &frame) ||
             (next.size && is_blank(*next.data) && perf_frame_parse(next, &frame))))
            return PERF_SCRIPT;
        has_frames |= text_starts_with(line, "\t ") && perf_frame_parse(line, &frame);
    }
    return has_frames ? PERF_WITHOUT_TIMES : PERF_NOT;
}

size_t perf_last_sample(Text text)
{
    PerfHead head;
    for (size_t end = after_last(text, '\n'), start; end; end = start) {
        start = after_last(text_slice(text, 0, end - 1), '\n');
        if (text.data[start] != '\t' && perf_head_parse(text_slice(text, start, end - 1), &head))
            return start;
    }
    return 0;
}
