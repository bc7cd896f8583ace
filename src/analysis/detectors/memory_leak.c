/* What survives collection keeps growing: in the heap, in the metaspace, or outside both. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/growth.h"
#include "model/function_pattern.h"
#include "query/column_totals.h"

/* Shares of the heap's limit. Garbage that no collection has yet looked at raises the floor too, so
 * a small rise counts only where collections did free old objects meanwhile. */
#define NEARLY_FULL 0.8
#define RISE_WHEN_FULL 0.1
#define RISE_DESPITE_FALLS 0.08
#define RISE_ALONE 0.25
#define BEYOND_GARBAGE 0.55
/* Other memory has no limit to go by. */
#define LEAST_OTHER_SHARE 0.25
#define LEAST_METASPACE_BYTES 8e6
#define LEAST_NATIVE_BYTES 20e6
#define LEAST_RESIDENT_BYTES 100e6

enum { FEWEST_CLUES = 3, LONG_GROWTH_MS = 600000 };

static Growth growth_in(const Inquest *inquest, const Subject *subject, TableKind kind,
                        Column column)
{
    return growth_of_column(inquest->dataset, inquest->survey->profiles[kind], column,
                            subject->span.source,
                            subject_first_of_source(inquest, subject)->settled_ms.from);
}

static Finding *add_leak(Inquest *inquest, const Subject *subject, Growth growth,
                         const char *memory, FindingList *found)
{
    Finding *finding = finding_add(found, FINDING_MEMORY_LEAK, inquest->tables[SIGNAL_ALLOCATED]);
    finding_cover_growth(finding, inquest, subject, growth);
    phrase(&finding->what, inquest->dataset, "{string} grows from {bytes} to {bytes}", memory,
           growth.first, growth.last);
    phrase(&finding->details, inquest->dataset, "That is {bytes} a minute. ",
           60 * growth_amount(growth) / seconds_of(growth.ms));
    return finding;
}

static bool name_sites(Finding *finding, Inquest *inquest, const Subject *subject, Signal signal,
                       Criteria criteria)
{
    Evidence clues = {0};
    Scene scene = scene_make(inquest, subject, finding);
    scene_select(&clues, &scene, signal, criteria);
    if (clues.count >= FEWEST_CLUES)
        finding->suspects = leading_sites(inquest, &clues);
    if (finding->suspects.count)
        finding->profile = finding->suspects_profile = inquest->tables[signal];
    scene_release(&scene);
    free(clues.items);
    return finding->suspects.count;
}

static size_t count_old_collections(const Inquest *inquest, const Subject *subject, TimeRange ms)
{
    const Evidence *collections = &subject->samples[SIGNAL_COLLECTIONS];
    const Field *name = labels_field_named(&inquest->dataset->labels, text_of("name"));
    size_t count = 0;
    for (const Clue *clue = collections->items;
         clue && clue < collections->items + collections->count; clue++)
        count += clue_weight_in(clue, ms) > 0 &&
                 text_fits(clue_value(inquest, clue, name), "*Old *Full *Major Z Shenandoah");
    return count;
}

static void seek_in_heap(Inquest *inquest, const Subject *subject, double limit, FindingList *found)
{
    const Dataset *dataset = inquest->dataset;
    Growth growth = growth_in(inquest, subject, CONTEXT_COLLECTIONS, COLUMN_HEAP_AFTER);
    double rise = limit > 0 ? growth_amount(growth) / limit : 0;
    bool fills = rise >= RISE_WHEN_FULL && growth.last >= NEARLY_FULL * limit &&
                 (growth.latest >= NEARLY_FULL * limit || rise >= 2 * RISE_ALONE);
    /* async-profiler reads the heap up to a second late, so its readings fall by chance. */
    bool was_examined = (growth.has_falls && subject->samples[SIGNAL_PAUSED].count) ||
                        count_old_collections(inquest, subject, growth.ms) > 1;
    bool is_beyond_garbage = growth.last >= BEYOND_GARBAGE * limit ||
                             (growth.has_falls && range_length(growth.ms) >= LONG_GROWTH_MS);
    if (!fills && !(growth.still_rises && (was_examined ? rise >= RISE_DESPITE_FALLS
                                                        : rise >= RISE_ALONE && is_beyond_garbage)))
        return;
    Finding *finding = add_leak(inquest, subject, growth, "the heap after collection", found);
    phrase(&finding->what, dataset, ", {share} of its limit", growth.last / limit);
    if (!fills && growth.last < limit)
        phrase(&finding->details, dataset, "At that pace it is full in {s}. ",
               (limit - growth.last) / growth_amount(growth) * seconds_of(growth.ms));
    if (name_sites(finding, inquest, subject, SIGNAL_SURVIVING, (Criteria){0})) {
        finding_name_culprit(finding, dataset, "; what stays was allocated in ");
    } else if (name_sites(finding, inquest, subject, SIGNAL_ALLOCATED, (Criteria){0})) {
        phrase(&finding->details, dataset,
               "The recording does not tell which objects stay; most bytes are allocated in "
               "{function}. ",
               finding_culprit(finding));
        finding->advice = "To see what stays, record with `memory-leaks=stack-traces` (JDK) or "
                          "`--alloc 512k --live` (async-profiler), or take a heap dump.";
    }
    finding->harm *= fills ? 1 / SIDE_EFFECT_COST : 1;
}

static bool keeps_rising(Growth growth, double least_bytes)
{
    return growth.still_rises &&
           growth_amount(growth) >= GREATER(least_bytes, LEAST_OTHER_SHARE * growth.first);
}

static bool seek_in_metaspace(Inquest *inquest, const Subject *subject, FindingList *found)
{
    Growth growth = growth_in(inquest, subject, CONTEXT_COLLECTIONS, COLUMN_METASPACE_AFTER);
    if (!keeps_rising(growth, LEAST_METASPACE_BYTES))
        return false;
    Finding *finding = add_leak(inquest, subject, growth, "the metaspace", found);
    Criteria loading = {.any_marks = MARK_DEFINES_CLASS | MARK_LOADS_CLASS};
    if (name_sites(finding, inquest, subject, SIGNAL_ALLOCATED, loading) ||
        name_sites(finding, inquest, subject, SIGNAL_RUNNING, loading))
        finding_name_culprit(finding, inquest->dataset, "; classes are defined in ");
    finding->advice = "Classes are defined and never unloaded: reuse the class loader, or find "
                      "what still refers to it.";
    return true;
}

/* Blocks that were never freed, by the time of their allocation. */
static bool seek_in_mallocs(Inquest *inquest, const Subject *subject, FindingList *found)
{
    enum { READINGS = 48 };
    const Evidence *blocks = &subject->samples[SIGNAL_UNFREED];
    Reading readings[READINGS];
    TimeRange ms = subject->settled_ms;
    /* The last blocks have had no time to be freed. */
    ms.to -= range_length(ms) / 10;
    for (size_t i = 0; i < READINGS; i++) {
        readings[i].ms = ms.from + range_length(ms) * (int64_t)(i + 1) / READINGS;
        readings[i].value = evidence_weight_in(blocks, (TimeRange){ms.from, readings[i].ms});
    }
    Growth growth = growth_of_readings(readings, READINGS);
    if (!keeps_rising(growth, LEAST_NATIVE_BYTES))
        return false;
    Finding *finding = add_leak(inquest, subject, growth, "native memory that is not freed", found);
    if (name_sites(finding, inquest, subject, SIGNAL_UNFREED, (Criteria){0}))
        finding_name_culprit(finding, inquest->dataset, "; it is allocated in ");
    link_append(&finding->view, "measure", text_of("unreleased-bytes"));
    finding->advice = "Close or free what that code allocates: streams, inflaters, direct buffers.";
    return true;
}

static void seek_in_resident_set(Inquest *inquest, const Subject *subject, double limit,
                                 FindingList *found)
{
    Growth growth = growth_in(inquest, subject, CONTEXT_RESIDENT, COLUMN_RESIDENT);
    /* The heap becomes resident bit by bit, as far as it is used. */
    double used =
        (double)column_totals(inquest->dataset, inquest->survey->profiles[CONTEXT_COLLECTIONS],
                              subject->span.source)
            .of[COLUMN_HEAP_BEFORE]
            .most;
    if (limit > 0 &&
        keeps_rising(growth, LEAST_RESIDENT_BYTES + (used > 0 ? LESSER(2 * used, limit) : limit)))
        add_leak(inquest, subject, growth, "beyond what the heap explains, the resident set", found)
            ->advice =
            "To see who allocates it, record with async-profiler and `--nativemem 512k`.";
}

void detect_memory_leaks(Inquest *inquest, const Subject *subject, FindingList *found)
{
    if (!subject->is_last)
        return;
    double limit = (double)heap_limit_bytes(inquest->dataset, subject->span.source);
    seek_in_heap(inquest, subject, limit, found);
    if (!seek_in_metaspace(inquest, subject, found) && !seek_in_mallocs(inquest, subject, found))
        seek_in_resident_set(inquest, subject, limit, found);
}
