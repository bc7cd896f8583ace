#include "formats/perf/script.h"

#include "base/memory.h"
#include "base/words.h"
#include "formats/perf/event.h"

enum { MICROSECOND_DIGITS = 6, NANOSECOND_DIGITS = 9, MISC_PADDING = 5 };
#define LATEST_SECOND INT64_C(4102444800)
#define NS_PER_SECOND INT64_C(1000000000)

static bool parse_seconds(Text word, int64_t *ns)
{
    int64_t seconds;
    if (!parse_number(take_until(&word, '.'), &seconds) || seconds > LATEST_SECOND ||
        word.size > NANOSECOND_DIGITS || !parse_number(word, ns))
        return false;
    for (size_t i = word.size; i < NANOSECOND_DIGITS; i++)
        *ns *= 10;
    *ns += seconds * NS_PER_SECOND;
    return true;
}

static bool is_exact(Text time)
{
    size_t digits = time.size - after_last(time, '.');
    return digits == MICROSECOND_DIGITS || digits == NANOSECOND_DIGITS;
}

static bool take_part(Text *text, char separator, int64_t least, int64_t most, int64_t *part)
{
    return parse_number(take_until(text, separator), part) && *part >= least && *part <= most;
}

/* Takes "2027-01-04 10:00:00.123456" off the end. timegm() would take a lock for each sample. */
static bool take_tod(Text *words, int64_t *ns)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    Text rest = *words, clock = take_last_word(&rest);
    int64_t year, month, day, hour, minute, seconds_ns;
    if (!is_exact(clock) || !take_part(&clock, ':', 0, 23, &hour) ||
        !take_part(&clock, ':', 0, 59, &minute) || !parse_seconds(clock, &seconds_ns) ||
        seconds_ns > 61 * NS_PER_SECOND)
        return false;
    Text date = take_last_word(&rest);
    if (!take_part(&date, '-', 1970, 2099, &year) || !take_part(&date, '-', 1, 12, &month) ||
        !take_part(&date, '-', 1, 31, &day))
        return false;
    int64_t leap_days = (year - 1969 + (month > 2)) / 4,
            days = (year - 1970) * 365 + leap_days + days_before[month - 1] + day - 1;
    *ns = ((days * 24 + hour) * 60 + minute) * 60 * NS_PER_SECOND + seconds_ns;
    *words = rest;
    return true;
}

Text perf_without_byte_order_mark(Text text)
{
    take_prefix(&text, "\xEF\xBB\xBF");
    return text;
}

static bool take_cpu(Text *words)
{
    Text rest = *words, word = take_last_word(&rest);
    bool is_cpu = take_prefix(&word, "[") && take_suffix(&word, "]") &&
                  (consists_of(word, is_digit) || text_starts_with(word, "-"));
    if (is_cpu)
        *words = rest;
    return is_cpu;
}

static bool take_ids(Text *words, PerfHead *head)
{
    Text rest = *words, word = take_last_word(&rest);
    size_t slash = after_last(word, '/');
    int64_t pid = 0, tid;
    if (!parse_number(from(word, slash), &tid) ||
        (slash && !parse_number(before(word, slash - 1), &pid)))
        return false;
    head->pid = pid;
    head->tid = tid;
    *words = rest;
    return true;
}

static bool take_cpu_and_ids(Text *words, PerfHead *head)
{
    bool has_cpu = take_cpu(words);
    return take_ids(words, head) || has_cpu;
}

/* What stands before the times: a command, which may have spaces, ids, a CPU and the `misc` field,
 * each optional. `padding` is the number of blanks after them. */
static void parse_owner(Text words, size_t padding, PerfHead *head)
{
    static const char *const modes[] = {"K", "U", "H", "G", "g", "M", "E", "S", "Sp", NULL};
    head->command = words;
    if (take_cpu_and_ids(&head->command, head))
        return;
    /* A command can end in such a letter too. */
    if (is_one_of(take_last_word(&words), modes) &&
        (take_cpu_and_ids(&words, head) || padding >= MISC_PADDING))
        head->command = words;
}

static size_t word_end(Text line, size_t at)
{
    while (at < line.size && !is_blank(line.data[at]))
        at++;
    return at;
}

/* Finds `time`, `tod` or both, each of which has a colon. Returns where they end, or 0. */
static size_t parse_times(Text line, PerfHead *head, Text *owner)
{
    for (size_t colon = index_of(line, ':'); colon < line.size;
         colon += 1 + index_of(from(line, colon + 1), ':')) {
        bool ends_word = colon + 1 == line.size || is_blank(line.data[colon + 1]),
             follows_hour = colon >= 3 && is_blank(line.data[colon - 3]);
        if (!colon || !is_digit(line.data[colon - 1]) || !(ends_word || follows_hour))
            continue;
        size_t end = word_end(line, colon);
        *owner = before(line, end);
        if (!ends_word && take_tod(owner, &head->tod_ns)) {
            head->time_ns = head->tod_ns;
            head->has_exact_time = true;
            Text rest = trimmed(from(line, end)), time = take_first_word(&rest);
            int64_t ns;
            if (!take_suffix(&time, ":") || !parse_seconds(time, &ns))
                return end;
            head->time_ns = ns;
            return (size_t)(time.data - line.data) + time.size + 1;
        }
        Text time = take_last_word(owner);
        if (ends_word && take_suffix(&time, ":") && parse_seconds(time, &head->time_ns)) {
            head->has_exact_time = is_exact(time);
            return end;
        }
    }
    return 0;
}

/* As take_first_word(), but the blanks after the word stay. */
static Text take_field(Text *text)
{
    size_t start = 0;
    while (start < text->size && is_blank(text->data[start]))
        start++;
    size_t end = word_end(*text, start);
    Text field = text_slice(*text, start, end);
    *text = from(*text, end);
    return field;
}

static void parse_period_and_event(Text rest, PerfHead *head)
{
    enum { ADDRESS_COLUMNS = 16 };
    head->rest = rest;
    Text word = take_field(&rest), after_following = rest, following = take_field(&after_following);
    head->is_other_record = text_starts_with(word, "PERF_RECORD_");
    /* An address can be all digits too, but it is padded wider than a period, and a symbol follows
     * it, not an event or an address. */
    bool is_wide =
        head->rest.size - rest.size > ADDRESS_COLUMNS && text_starts_with(head->rest, "  ");
    bool may_be_period = text_ends_with(following, ":") ||
                         (!is_wide && (!following.size || consists_of(following, is_hex)));
    if (may_be_period && parse_number(word, &head->period)) {
        head->rest = rest;
        word = following;
        rest = after_following;
    }
    if (take_suffix(&word, ":")) {
        head->event = perf_event_without_modifiers(word);
        head->rest = rest;
    }
}

bool perf_head_parse(Text line, PerfHead *head)
{
    *head = (PerfHead){.period = 0};
    line = trimmed(line);
    Text owner;
    size_t end = parse_times(line, head, &owner), padding = 0;
    if (!end)
        return false;
    while (is_blank(line.data[owner.size + padding]))
        padding++;
    parse_owner(owner, padding, head);
    parse_period_and_event(from(line, end), head);
    return true;
}

void perf_header_parse(Text line, PerfHeader *header)
{
    if (take_prefix(&line, "# hostname :")) {
        header->host = trimmed(line);
    } else if (take_prefix(&line, "# reference time:")) {
        int64_t times[2];
        for (size_t i = 0; i < LENGTH(times); i++) {
            take_until(&line, '=');
            if (!parse_seconds(take_field(&line), &times[i]))
                return;
        }
        header->epoch_offset_ns = GREATER(times[0] - times[1], 0);
    }
}

bool perf_is_source_code(Text line)
{
    return line.size > 1 && line.data[0] == '|' && is_digit(line.data[1]);
}

size_t perf_last_sample(Text text)
{
    PerfHead head;
    for (size_t end = after_last(text, '\n'), start; end; end = start) {
        start = after_last(before(text, end - 1), '\n');
        Text line = text_slice(text, start, end - 1);
        if (text.data[start] != '\t' && !perf_is_source_code(line) && perf_head_parse(line, &head))
            return start;
    }
    return 0;
}
