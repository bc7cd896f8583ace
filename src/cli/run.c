#include "cli/run.h"

#include "base/cores.h"
#include "cli/browser.h"
#include "cli/messages.h"
#include "cli/option_table.h"
#include "cli/output_file.h"
#include "cli/parsing.h"
#include "cli/reference.h"
#include "cli/writing.h"

#include <jansson.h>
#include <pthread.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void die_of_exhaustion(void)
{
    /* Threads run out together. The first one speaks, and the others wait here for the end. */
    static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&first);
    output_file_abandon();
    progress_clear();
    fputs("jfr2heatmap: error: out of memory; name fewer profiles or inputs, or use --jobs 1\n",
          stderr);
    _exit(EXIT_NOTHING_WRITTEN);
}

static void *allocate_json(size_t size)
{
    return memory_resize(NULL, size, 1);
}

static ExitStatus convert(Options *options, Dataset *dataset, Workers *workers, Error *err)
{
    options->import.show_progress = progress_show;
    bool imported = import_dataset(dataset, &options->import, workers, err);
    progress_clear();
    ExitStatus status = EXIT_DONE;
    for (size_t i = 0; i < dataset->notes.count; i++) {
        const Note *note = &dataset->notes.items[i];
        message_print(note->level == NOTE_DAMAGE ? MESSAGE_DAMAGE : MESSAGE_NOTE, note->file,
                      note->text);
        if (note->level == NOTE_DAMAGE)
            status = EXIT_DAMAGED_INPUT;
    }
    if (!imported)
        return EXIT_NOTHING_WRITTEN;
    const Table *profile = writing_choose_profile(dataset, options, err);
    if (!profile)
        return EXIT_USAGE;
    Buffer outcome = {0};
    Analysis analysis = {dataset, workers, options->fail_on};
    bool written = writing_write(dataset, profile, options, &analysis, workers, &outcome, err);
    if (written && strcmp(options->output, "-") != 0)
        message_print(MESSAGE_DONE, "", buffer_as_string(&outcome));
    if (written && options->open && !browser_open(options->output, err))
        message_print(MESSAGE_NOTE, options->output, err->message);
    FindingKinds failing = written && options->fail_on
                               ? options->fail_on & findings_kinds(analysis_findings(&analysis))
                               : 0;
    if (failing) {
        error_set(err, "--fail-on: found %s", FINDING_TRAITS[bits_lowest(failing)].name);
        status = EXIT_FINDING;
    }
    analysis_release(&analysis);
    free(outcome.data);
    return written ? status : EXIT_NOTHING_WRITTEN;
}

static ExitStatus obey(Options *options, Error *err)
{
    if (options->reference) {
        if (reference_print(stdout, options->reference))
            return EXIT_DONE;
        error_set(err, "--reference takes one of: " REFERENCE_NAMES);
        return EXIT_USAGE;
    }
    if (options->version) {
        puts("jfr2heatmap " JFR2HEATMAP_VERSION);
        return EXIT_DONE;
    }
    Workers *workers = workers_new(options->jobs ? options->jobs : cores_available());
    Dataset *dataset = dataset_new();
    ExitStatus status = convert(options, dataset, workers, err);
    dataset_free(dataset);
    workers_free(workers);
    return status;
}

ExitStatus run(int argc, char **argv)
{
    memory_on_exhaustion(die_of_exhaustion);
    json_set_alloc_funcs(allocate_json, free);
#ifdef __GLIBC__
    /* Each chunk needs the same tables again; giving them back to the system in between is slow. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
    Options options = {0};
    Error err = {""};
    bool is_valid = options_parse(&options, argc, argv, &err);
    messages_start(options.quiet);
    ExitStatus status = is_valid ? obey(&options, &err) : EXIT_USAGE;
    if (status != EXIT_DONE && status != EXIT_DAMAGED_INPUT && *err.message)
        message_print(MESSAGE_ERROR, "", err.message);
    if (!is_valid)
        fputs("Usage: jfr2heatmap [options] INPUT... [OUTPUT]; --help lists the options.\n",
              stderr);
    options_release(&options);
    return status;
}
