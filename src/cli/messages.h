/* Everything that goes to standard error: messages, and the progress bar on a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { MESSAGE_ERROR, MESSAGE_DAMAGE, MESSAGE_NOTE, MESSAGE_DONE } MessageLevel;

/* When quiet, only errors and damage show. */
void messages_start(bool is_quiet);
/* `file` may be empty. Control characters in both become spaces. */
void message_print(MessageLevel level, const char *file, const char *text);

/* Safe from any thread. `total_bytes` is 0 when unknown. Short work shows nothing. */
void progress_show(int64_t done_bytes, int64_t total_bytes);
void progress_clear(void);
