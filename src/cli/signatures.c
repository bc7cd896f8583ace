#include "cli/signatures.h"

#include "base/cursor.h"
#include "base/memory.h"

#include <ctype.h>

enum { COLLAPSED_LINES_TO_TELL = 100 };

/* A file starts with the first part, and has the others after it, in order. Files that released
 * versions wrote must go on matching, so a writer that changes gets a further row. */
static const struct {
    unsigned formats;
    const char *parts[5];
} TEXT_SIGNATURES[] = {
    {FOR_PAGE,
     {"<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src '",
      "<meta name=\"color-scheme\" content=\"light dark\">\n<link rel=\"icon\" href=\"data:,\">",
      "<div id=\"app\"><p class=\"empty\">Loading"}},
    {FOR_PAGE,
     {"<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<style>",
      "/async-profiler'>async-profiler</a>", "<canvas id='canvas'"}},
    /* jfrconv's heatmap has its data before its name. */
    {FOR_PAGE,
     {"<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<style>",
      "#preview_wrapper {", "<canvas id='heatmap-canvas'"}},
    {1 << FORMAT_SVG | 1 << FORMAT_SVG_HEATMAP,
     {"<?xml version=\"1.0\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1200\" height=",
      "font-family=\"Verdana, DejaVu Sans, sans-serif\" font-size=\"11\">\n<rect x=\"0\" y=\"0\""}},
    {1 << FORMAT_SUMMARY, {"Sources\n  ", "\n\nProfiles, with their top functions\n"}},
    {1 << FORMAT_SUMMARY, {"Findings\n  ", "\n\nSources\n  ", "\n\nProfiles"}},
    {1 << FORMAT_JSON,
     {"{\"sources\":[{\"name\":\"", ",\"shift\":", ",\"started\":", ",\"recorded\":["}},
};

static bool has_parts(Text head, const char *const *parts)
{
    if (!text_starts_with(head, *parts))
        return false;
    while (*++parts && head.size)
        head = text_slice(head, text_find(head, *parts), head.size);
    return head.size > 0;
}

/* The tags of a profile's first fields. */
enum {
    PPROF_SAMPLE_TYPE = 1 << 3 | 2,
    PPROF_TIME = 9 << 3,
    PPROF_COMMENT = 13 << 3,
    PPROF_DEFAULT_TYPE = 14 << 3,
    PPROF_TYPE_NAME = 1 << 3,
    PPROF_TYPE_UNIT = 2 << 3,
    PPROF_TYPE_BYTES = 4,
};

static bool take_number_field(Cursor *in, uint64_t tag)
{
    bool has_tag = cursor_varint(in) == tag;
    cursor_varint(in);
    return has_tag && !in->failed;
}

/* Both converters start with the sample types. Then jfrconv has a comment, and we have the default
 * type and the time. Other profilers order their fields otherwise. */
static bool is_pprof(Text head)
{
    Cursor in = cursor_over((const uint8_t *)head.data, head.size);
    bool has_types = false;
    uint64_t tag;
    for (; (tag = cursor_varint(&in)) == PPROF_SAMPLE_TYPE; has_types = true)
        if (cursor_varint(&in) != PPROF_TYPE_BYTES || !take_number_field(&in, PPROF_TYPE_NAME) ||
            !take_number_field(&in, PPROF_TYPE_UNIT))
            return false;
    cursor_varint(&in);
    return has_types && (tag == PPROF_COMMENT ||
                         (tag == PPROF_DEFAULT_TYPE && take_number_field(&in, PPROF_TIME)));
}

/* Inside the resource's and the scope's profiles, we start with our name, and jfrconv with a
 * profile's sample type and period type. */
static bool is_otlp(Text head)
{
    enum { FIRST = 1 << 3 | 2, SECOND = 2 << 3 | 2, PERIOD_TYPE = 5 << 3 | 2 };
    Cursor in = cursor_over((const uint8_t *)head.data, head.size);
    if (!take_number_field(&in, FIRST) || !take_number_field(&in, SECOND))
        return false;
    Cursor ours = in;
    if (take_number_field(&ours, FIRST) && cursor_varint(&ours) == FIRST)
        return text_is(cursor_bytes(&ours, cursor_varint(&ours)), "jfr2heatmap");
    return take_number_field(&in, SECOND) && take_number_field(&in, FIRST) &&
           take_number_field(&in, PPROF_TYPE_NAME) && take_number_field(&in, PPROF_TYPE_UNIT) &&
           take_number_field(&in, PERIOD_TYPE);
}

static bool has(Text text, const char *part)
{
    return text_find(text, part) < text.size;
}

/* Takes " 123" off the line's end. */
static bool take_value(Text *line)
{
    size_t start = line->size;
    while (start && isdigit((unsigned char)line->data[start - 1]))
        start--;
    bool has_value = start > 1 && start < line->size && line->data[start - 1] == ' ';
    line->size = has_value ? start - 1 : line->size;
    return has_value;
}

/* As "[main tid=7]" or "[no stack]", but not a log's "[12:00:01]" or "[INFO] [db]". */
static bool is_marker(Text frame)
{
    return text_starts_with(frame, "[") && text_ends_with(frame, "]") &&
           (has(frame, "tid=") ||
            (!isdigit((unsigned char)frame.data[1]) && text_find(frame, "]") == frame.size - 1));
}

/* Only a few frames, such as "vtable stub", read like prose. */
static bool is_name(Text frame)
{
    Text before_scope = text_slice(frame, 0, LESSER(text_find(frame, "::"), text_find(frame, "<")));
    return is_marker(frame) || (!has(before_scope, " ") && !has(before_scope, "=") &&
                                !has(before_scope, ",") && !isdigit((unsigned char)*frame.data));
}

/* What tells a stack of one frame from a counter, such as "requests" or "app.requests". */
static bool is_code(Text frame)
{
    size_t class_start = text_find(frame, ".");
    bool has_method = class_start < frame.size;
    while (class_start && frame.data[class_start - 1] != '/')
        class_start--;
    return is_marker(frame) || has(frame, "::") || has(frame, "_[") ||
           (has_method && isupper((unsigned char)frame.data[class_start]));
}

typedef struct {
    size_t lines, code_lines, frames, names;
} StackTally;

static bool tally_stack(Text stack, StackTally *tally)
{
    for (size_t i = 0; i < stack.size; i++)
        if ((unsigned char)stack.data[i] < ' ')
            return false;
    if (isdigit((unsigned char)*stack.data) || has(stack, "; ") || text_ends_with(stack, ";"))
        return false;
    tally->lines++;
    tally->code_lines += has(stack, ";") || is_code(stack);
    for (size_t size; stack.size; stack = text_slice(stack, size + 1, stack.size)) {
        size = text_find(stack, ";");
        tally->frames++;
        tally->names += size && is_name(text_slice(stack, 0, size));
    }
    return true;
}

/* Many logs and tables also end each line in a number, so the rest must read as frames. */
static bool is_collapsed(Text head, bool is_named_so)
{
    bool is_whole_file = head.size < SIGNATURE_BYTES;
    StackTally tally = {0};
    while (head.size && tally.lines < COLLAPSED_LINES_TO_TELL) {
        Text line = text_slice(head, 0, text_find(head, "\n"));
        if (line.size == head.size && !is_whole_file)
            break;
        if (line.size == head.size)
            return false;
        head = text_slice(head, line.size + 1, head.size);
        if (!take_value(&line))
            return false;
        take_value(&line); /* --diff writes two */
        if (!tally_stack(line, &tally))
            return false;
    }
    return (is_named_so || 2 * tally.code_lines > tally.lines) &&
           3 * tally.names > 2 * tally.frames;
}

bool signature_matches(Format format, Text head, bool is_named_so)
{
    if (format == FORMAT_COLLAPSED)
        return is_collapsed(head, is_named_so);
    if (format == FORMAT_OTLP)
        return is_otlp(head);
    if (format_is(format, FOR_PPROF))
        return is_pprof(head);
    for (size_t i = 0; i < LENGTH(TEXT_SIGNATURES); i++)
        if (format_is(format, TEXT_SIGNATURES[i].formats) &&
            has_parts(head, TEXT_SIGNATURES[i].parts))
            return true;
    return false;
}
