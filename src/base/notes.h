/* What the user should know about the input. Adding is safe from any thread. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

typedef enum { NOTE_REMARK, NOTE_DAMAGE } NoteLevel;

typedef struct {
    NoteLevel level;
    char *file;     /* may be empty. It can hold directories, which must stay out of the page */
    int64_t offset; /* in the file; only orders the notes */
    char *text;
} Note;

typedef VEC(Note) Notes;

PRINTF_LIKE(5)
void notes_add(Notes *notes, NoteLevel level, const char *file, int64_t offset, const char *format,
               ...);

/* Damage first, in an order that does not depend on threads. Notes past a screenful are replaced
 * by one that counts them. */
void notes_finish(Notes *notes);
void notes_release(Notes *notes);
