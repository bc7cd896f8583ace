#include "merge/import.h"

#include "merge/busy/busy_table.h"
#include "merge/catalogue.h"
#include "merge/chunks/families.h"
#include "merge/chunks/gaps.h"
#include "merge/chunks/runs.h"
#include "merge/chunks/sources.h"
#include "merge/chunks/threads.h"
#include "merge/coverage.h"
#include "merge/estimates/corrections.h"
#include "merge/fields/field_names.h"
#include "merge/fields/label_numbering.h"
#include "merge/labelling.h"
#include "merge/placement.h"
#include "merge/reading.h"
#include "merge/source_facts.h"

/* No uptime comes near this, and every clock time is beyond it. */
#define MIXED_CLOCKS_NS (20 * DURATION_LIMIT_NS)

/* A file's name, or a count: the page never names a directory. */
static void name_dataset(Import *import)
{
    const DecodedChunk *first = import->chunks.items[0];
    KeyMap files = {0};
    for (size_t i = 0; i < import->chunks.count; i++)
        key_map_put(&files, import->chunks.items[i]->file_number, 1);
    Buffer name = {0};
    buffer_string(&name, path_base_name(first->file.data));
    if (import->options->compares) {
        const DecodedChunk *last = import->chunks.items[import->chunks.count - 1];
        buffer_printf(&name, " → %s", path_base_name(last->file.data));
    } else if (files.count > 1)
        buffer_printf(&name, " and %zu more", files.count - 1);
    import->dataset->name = arena_copy(&import->dataset->storage, buffer_as_text(&name));
    free(name.data);
    free(files.slots);
}

static bool read_side(Import *import, Side side, Error *err)
{
    const ImportOptions *options = import->options;
    size_t before = import->chunks.count, unflushed = import->unflushed_chunks;
    if (!read_chunks(import, side, err))
        return false;
    if (import->chunks.count > before)
        return true;
    bool is_unfinished = import->unflushed_chunks > unflushed;
    error_set(err, is_unfinished ? STILL_WRITTEN : "no samples: the input has no readable chunk");
    return (options->compares || options->inputs.count == 1) &&
           error_wrap(err, "%s", options->inputs.items[side]);
}

static void note_mixed_clocks(Import *import)
{
    if (import->dataset->counts_from_boot && !import->options->compares &&
        range_length(import->merged->span_ns[SIDE_BASELINE]) > MIXED_CLOCKS_NS)
        notes_add(&import->dataset->notes, NOTE_REMARK, "", 0,
                  "some inputs count from boot and some have clock times; --align start lays them "
                  "over each other");
}

/* Needs the chunks as they were read. Gives each its time, its source, and the ids of all its
 * threads and stacks, so that decoded_rows() works from here on. */
static void join_chunks(Import *import)
{
    runs_build(import); /* their order, neighbours and clocks, which all later steps need */
    name_dataset(import);
    gaps_close(import);     /* what a chunk lacks, from those before it */
    sources_assign(import); /* a source for each run, and the time that each source recorded */
    threads_number(import); /* an id for each thread of each source */
    note_mixed_clocks(import);
}

/* Needs joined chunks. Gives the dataset empty tables, and each wanted piece its table. */
static bool choose_tables(Import *import, Error *err)
{
    families_settle_engines(import); /* the last pieces learn their kind of table */
    labelling_announce(import);
    if (!catalogue_open(import, err) || !field_names_check(import, err))
        return false;
    families_choose(import);     /* of rows that measure the same thing, one set stays */
    source_facts_gather(import); /* how the rows that stay were recorded */
    return true;
}

/* Needs all rows of those tables, unfiltered. Gives them their weights, and each table the time
 * that it covers. */
static bool estimate(Import *import, Error *err)
{
    corrections_apply(import); /* also finds the holes that the coverage leaves out */
    if (import->merged->lacks_frees && import->options->only_leaks)
        return error_set(err, "--leak: the input has no calls of free; record without `nofree`");
    coverage_find(import);
    busy_table_cover(import);
    return true;
}

/* Needs weighed rows. Moves those that the filters keep from the pieces into the tables. */
static bool fill_tables(Import *import, Error *err)
{
    import->dataset->labels = label_store_contents(import->labels); /* for the filters */
    RowFilter *filter = row_filter_new(import, err);
    bool placed = filter && place_rows(import, filter, err);
    row_filter_free(filter);
    if (!placed)
        return false;
    busy_table_fill(import);
    labels_number(import);
    field_names_list_left_out(import);
    return catalogue_close(import, err);
}

static bool assemble(Import *import, Error *err)
{
    join_chunks(import);
    return choose_tables(import, err) && estimate(import, err) && labelling_apply(import, err) &&
           fill_tables(import, err);
}

bool import_dataset(Dataset *dataset, const ImportOptions *options, Workers *workers, Error *err)
{
    Import import = {.options = options,
                     .workers = workers,
                     .dataset = dataset,
                     .symbols = symbols_new(),
                     .labels = label_store_new()};
    import.no_frames = symbols_add_marker(import.symbols, "[no stack]");
    import.no_stack = stack_table_add(dataset->stack_table, &import.no_frames, 1);
    import.truncated = symbols_add_marker(import.symbols, "[truncated]");

    dataset->compares = options->compares;
    dataset->is_narrowed = options->profiles || options->events.count ||
                           options->fields.where.count || options->include.count ||
                           options->exclude.count || options->has_latency || options->tag;
    dataset->application = options->application;
    bool imported = read_side(&import, SIDE_BASELINE, err) &&
                    (!options->compares || read_side(&import, SIDE_TARGET, err));
    MergedImport merged = {0};
    import.merged = &merged;
    if (imported && !assemble(&import, err))
        imported = options->inputs.count == 1 && error_wrap(err, "%s", options->inputs.items[0]);
    for (size_t i = 0; i < import.chunks.count; i++)
        decoded_chunk_free(import.chunks.items[i]);
    free((void *)import.chunks.items);
    free(merged.holes.items);
    if (imported)
        dataset_number(dataset, import.symbols, options->style, workers);
    symbols_free(import.symbols);
    label_store_free(import.labels);
    notes_finish(&dataset->notes);
    return imported;
}
