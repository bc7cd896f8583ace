#include "formats/perf/frame.h"

#include "base/memory.h"
#include "base/words.h"

/* perf pads an address to this width. */
enum { ADDRESS_COLUMNS = 16 };

static bool take_offset(Text *symbol)
{
    size_t plus = after_last(*symbol, '+');
    Text offset = from(*symbol, plus);
    bool has_offset = plus && take_prefix(&offset, "0x") && consists_of(offset, is_hex);
    if (has_offset)
        symbol->size = plus - 1;
    return has_offset;
}

static Text take_path(Text *line)
{
    size_t open = last_group(*line, '(', ')');
    if (open == line->size || (open && line->data[open - 1] != ' '))
        return text_of("");
    Text path = text_slice(*line, open + 1, line->size - 1);
    *line = trimmed(before(*line, open));
    take_suffix(&path, " (deleted)");
    return path;
}

bool perf_frame_parse(Text line, PerfFrame *frame)
{
    Text symbol = trimmed(line), address = take_first_word(&symbol);
    if (!consists_of(address, is_hex))
        return false;
    Text path = take_path(&symbol), library = from(path, after_last(path, '/'));
    bool has_offset = take_offset(&symbol);
    *frame = (PerfFrame){.address = address,
                         .symbol = text_is(symbol, "[unknown]") ? text_of("") : symbol,
                         .library = library,
                         .has_offset = has_offset,
                         .has_path = text_starts_with(path, "/") || text_starts_with(path, "["),
                         .is_padded =
                             (size_t)(address.data - line.data) + address.size >= ADDRESS_COLUMNS};
    if (text_is(library, "inlined"))
        frame->place = PERF_INLINED;
    else if (text_starts_with(library, "[kernel.") ||
             (address.size == ADDRESS_COLUMNS && text_starts_with(address, "ffff")))
        frame->place = PERF_KERNEL;
    else if ((text_starts_with(library, "perf-") && text_ends_with(library, ".map")) ||
             text_starts_with(library, "jitted-"))
        frame->place = PERF_JIT;
    /* These files are named after one run's pid, and would keep runs from merging. */
    if (text_is(library, "[unknown]") || frame->place == PERF_INLINED ||
        (frame->place == PERF_JIT && frame->symbol.size))
        frame->library = text_of("");
    return true;
}

static bool is_page_size(Text word)
{
    return text_is(word, "N/A") ||
           ((take_suffix(&word, "K") || take_suffix(&word, "M") || take_suffix(&word, "G")) &&
            consists_of(word, is_digit));
}

/* Whether a word starts a field that perf prints after the frame: registers, branches, the
 * instruction, or a page size. */
static bool starts_later_field(Text word)
{
    static const char *const starts[] = {"ABI:", "ilen:", "insn:", "IPC:", NULL};
    return text_starts_with_any(word, starts) || is_page_size(word) ||
           text_find(word, "/-/") < word.size;
}

/* Whether a word is a number that perf has padded, as it does addresses and weights. */
static bool is_column(Text word, const char *previous_end)
{
    return word.data + word.size - previous_end >= ADDRESS_COLUMNS && consists_of(word, is_hex);
}

/* `phys_addr` has no blank of its own before it, so it ends a column after the frame. */
static Text without_later_fields(Text text)
{
    Text rest = trimmed(text), word = take_first_word(&rest);
    const char *end = word.data + word.size;
    for (; rest.size; end = word.data + word.size) {
        word = take_first_word(&rest);
        if (starts_later_field(word) || is_column(word, end))
            break;
    }
    return word.size ? before(text, (size_t)(end - text.data)) : word;
}

/* `addr`, `data_src` and `weight` come before `ip`, and look much like it. */
Text perf_frame_among(Text fields)
{
    Text rest = trimmed(fields), frame = fields;
    for (const char *end = fields.data; rest.size;) {
        Text word = take_first_word(&rest);
        if (is_column(word, end)) {
            Text after = rest, next = take_first_word(&after);
            if (next.size && !starts_later_field(next) && !text_starts_with(next, "|") &&
                !is_column(next, word.data + word.size))
                frame = from(fields, (size_t)(end - fields.data));
        }
        end = word.data + word.size;
    }
    return without_later_fields(frame);
}

bool perf_source_line_parse(Text line, PerfSourceLine *source)
{
    if (!take_prefix(&line, "  ") || !line.size || is_blank(*line.data))
        return false;
    line = without_later_fields(line);
    *source = (PerfSourceLine){.is_inlined = take_suffix(&line, " (inlined)")};
    line = before(line, text_find(line, " (discriminator "));
    size_t colon = after_last(line, ':');
    int64_t number;
    if (colon && parse_number(from(line, colon), &number)) {
        source->line = (uint32_t)LESSER(number, INT32_MAX);
        return true;
    }
    /* Without debug information it is "libc.so.6[27304]" or "??:?". */
    return text_ends_with(line, "]") || text_ends_with(line, ":?");
}
