#include "cli/messages.h"

#include "base/unicode.h"
#include "model/units.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 400, PROGRESS_STEP_MS = 80, BAR_WIDTH = 30 };

static struct {
    bool is_quiet, is_terminal, has_colour, has_progress;
    int64_t next_progress_ms;
} screen;
static pthread_mutex_t screen_lock = PTHREAD_MUTEX_INITIALIZER;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / MS_NS;
}

void messages_start(bool is_quiet)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    screen.is_quiet = is_quiet;
    screen.is_terminal = isatty(fileno(stderr)) && !(terminal && strcmp(terminal, "dumb") == 0);
    screen.has_colour = screen.is_terminal && !(no_colour && *no_colour);
    screen.next_progress_ms = now_ms() + FIRST_PROGRESS_MS;
}

void message_print(MessageLevel level, const char *file, const char *text)
{
    static const char *const labels[][2] = {
        {"error: ", "31"}, {"damaged: ", "31"}, {"note: ", "33"}, {"", "0"}};
    if (screen.is_quiet && level >= MESSAGE_NOTE)
        return;
    progress_clear();
    Buffer line = {0};
    buffer_string(&line, "jfr2heatmap: ");
    if (screen.has_colour && *labels[level][0])
        buffer_printf(&line, "\033[1;%sm%s\033[0m", labels[level][1], labels[level][0]);
    else
        buffer_string(&line, labels[level][0]);
    unicode_append_printable(&line, text_of(file));
    buffer_string(&line, *file ? ": " : "");
    unicode_append_printable(&line, text_of(text));
    fprintf(stderr, "%s\n", buffer_as_string(&line));
    free(line.data);
}

void progress_show(int64_t done_bytes, int64_t total_bytes)
{
    if (screen.is_quiet || !screen.is_terminal)
        return;
    pthread_mutex_lock(&screen_lock);
    if (now_ms() >= screen.next_progress_ms) {
        screen.next_progress_ms = now_ms() + PROGRESS_STEP_MS;
        screen.has_progress = true;
        double share = total_bytes ? LESSER((double)done_bytes / (double)total_bytes, 1) : 0;
        Buffer line = {0};
        buffer_string(&line, "\rReading ");
        for (int i = 0; total_bytes && i < BAR_WIDTH; i++)
            buffer_byte(&line, i < share * BAR_WIDTH ? '#' : '.');
        if (total_bytes)
            buffer_printf(&line, " %3.0f%%  ", 100 * share);
        units_append(&line, (double)done_bytes, UNIT_BYTES);
        fprintf(stderr, "%s\033[K", buffer_as_string(&line));
        free(line.data);
    }
    pthread_mutex_unlock(&screen_lock);
}

void progress_clear(void)
{
    if (screen.has_progress)
        fputs("\r\033[K", stderr);
    screen.has_progress = false;
}
