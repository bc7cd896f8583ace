#include "input/outcomes.h"

#include "base/buffer.h"

#include <sys/stat.h>

enum { NAMES_SHOWN = 3 };

void outcomes_add_input(Outcomes *outcomes, const char *name)
{
    VEC_PUSH(&outcomes->inputs, (InputOutcome){name});
}

void outcomes_add_other(Outcomes *outcomes, const char *path)
{
    VEC_PUSH(&outcomes->others, path_base_name(path));
}

static void add_unread_file(Outcomes *outcomes, const FileOutcome *file)
{
    InputOutcome *input = &outcomes->inputs.items[file->input];
    const char *cause = file->failure ? file->failure : file->content.cause;
    bool has_recording_name = name_promises_recording(file->name);
    if (cause && !input->cause)
        input->cause = arena_copy(&outcomes->storage, text_of(cause)).data;
    if (file->is_empty && !cause && (has_recording_name || file->is_input)) {
        input->has_empty_recording = true;
        notes_add(outcomes->notes, NOTE_REMARK, file->name, 0, "the file is empty");
    } else if (file->is_input && !input->has_recording && !input->has_empty_recording) {
        return; /* the error will say it */
    } else if (cause || has_recording_name) {
        bool is_damaged =
            file->failure || has_recording_name || file->content.kind == CONTENT_MANGLED;
        notes_add(outcomes->notes, is_damaged ? NOTE_DAMAGE : NOTE_REMARK, file->name, INT64_MAX,
                  "%s%s", file->failure && file->is_empty ? "" : "left out: ",
                  cause ? cause : "not a JFR recording");
    } else {
        outcomes_add_other(outcomes, file->name);
    }
}

void outcomes_add_file(Outcomes *outcomes, const FileOutcome *file)
{
    if (!file->is_recording) {
        add_unread_file(outcomes, file);
        return;
    }
    outcomes->inputs.items[file->input].has_recording = true;
    outcomes->recording_count++;
    if (file->failure)
        notes_add(outcomes->notes, NOTE_DAMAGE, file->name, INT64_MAX, "%s", file->failure);
}

OutcomesPosition outcomes_position(const Outcomes *outcomes)
{
    return (OutcomesPosition){outcomes->others.count, outcomes->recording_count};
}

void outcomes_end_archive(Outcomes *outcomes, OutcomesPosition start, const char *path,
                          bool is_input)
{
    if (is_input || outcomes->recording_count > start.recordings ||
        outcomes->others.count == start.others)
        return;
    outcomes->others.count = start.others;
    outcomes_add_other(outcomes, path);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void note_others(Outcomes *outcomes)
{
    size_t count = outcomes->others.count;
    if (!count)
        return;
    qsort((void *)outcomes->others.items, count, sizeof *outcomes->others.items, compare_names);
    Buffer names = {0};
    for (size_t i = 0; i < LESSER(count, NAMES_SHOWN); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", outcomes->others.items[i]);
    notes_add(outcomes->notes, NOTE_REMARK, "", 0, "left out %zu %s: %s%s", count,
              count == 1 ? "file that is no recording" : "files that are no recordings",
              buffer_as_string(&names), count > NAMES_SHOWN ? ", …" : "");
    free(names.data);
}

bool outcomes_finish(Outcomes *outcomes, Error *err)
{
    note_others(outcomes);
    for (size_t i = 0; i < outcomes->inputs.count; i++) {
        const InputOutcome *input = &outcomes->inputs.items[i];
        struct stat status;
        if (input->has_recording || input->has_empty_recording)
            continue;
        if (stat(input->name, &status) == 0 && S_ISDIR(status.st_mode))
            return error_set(err, "%s: no recordings in this directory", input->name);
        return error_set(err, "%s: %s", input->name,
                         input->cause ? input->cause
                                      : "not a JFR recording, nor the text of `perf script`");
    }
    return true;
}

void outcomes_release(Outcomes *outcomes)
{
    free(outcomes->inputs.items);
    free((void *)outcomes->others.items);
    arena_release(&outcomes->storage);
}
