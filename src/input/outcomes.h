/* Keeps account of what each file turned out to hold, so that nothing is left out in silence. */
#pragma once

#include "base/arena.h"
#include "base/notes.h"
#include "input/recognition.h"

/* A file on disk, or one in an archive. */
typedef struct {
    const char *name; /* must last until outcomes_finish() */
    size_t input;
    bool is_input; /* the user named this very file */
    bool is_recording, is_empty;
    Content content;
    const char *failure; /* why it could not be read to its end, or NULL */
} FileOutcome;

typedef struct {
    const char *name;
    bool has_recording, has_empty_recording;
    const char *cause; /* of its holding none, if that is known */
} InputOutcome;

/* Set `notes`; leave the rest zero. */
typedef struct {
    Notes *notes;
    VEC(InputOutcome) inputs;
    VEC(const char *) others; /* files that are no recordings, and get one note together */
    size_t recording_count;
    Arena storage;
} Outcomes;

/* Inputs are numbered in the order of these calls. */
void outcomes_add_input(Outcomes *outcomes, const char *name);
void outcomes_add_file(Outcomes *outcomes, const FileOutcome *file);
/* A file that is no recording, or no regular file. */
void outcomes_add_other(Outcomes *outcomes, const char *path);

typedef struct {
    size_t others, recordings;
} OutcomesPosition;

OutcomesPosition outcomes_position(const Outcomes *outcomes);
/* An archive without a recording, such as a jar, counts as one file, not as its members. */
void outcomes_end_archive(Outcomes *outcomes, OutcomesPosition start, const char *path,
                          bool is_input);

/* Writes the note on the other files. Fails when an input held no recording. */
bool outcomes_finish(Outcomes *outcomes, Error *err);
void outcomes_release(Outcomes *outcomes);
