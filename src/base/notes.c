#include "base/notes.h"

#include "base/bits.h"
#include "base/sort.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_LIMIT = 20 };

static char *copy_of(const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(memory_resize(NULL, size, 1), string, size);
}

void notes_add(Notes *notes, NoteLevel level, const char *file, int64_t offset, const char *format,
               ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char text[sizeof(Error)];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    pthread_mutex_lock(&lock);
    VEC_PUSH(notes, (Note){level, copy_of(file), offset, copy_of(text)});
    pthread_mutex_unlock(&lock);
}

static int compare_notes(const void *left, const void *right)
{
    const Note *a = left, *b = right;
    int order = ORDER(b->level, a->level);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : ORDER(a->offset, b->offset);
    return order ? order : strcmp(a->text, b->text);
}

static void keep_first(Notes *notes, size_t count)
{
    for (; notes->count > count; notes->count--) {
        free(notes->items[notes->count - 1].file);
        free(notes->items[notes->count - 1].text);
    }
}

void notes_finish(Notes *notes)
{
    VEC_SORT(notes, compare_notes);
    if (notes->count <= SHOWN_LIMIT + 1)
        return;
    size_t more = notes->count - SHOWN_LIMIT;
    NoteLevel worst = notes->items[SHOWN_LIMIT].level;
    keep_first(notes, SHOWN_LIMIT);
    notes_add(notes, worst, "", 0, "and %zu more notes like these", more);
}

void notes_release(Notes *notes)
{
    keep_first(notes, 0);
    free(notes->items);
    *notes = (Notes){0};
}
