/* What stands out from the time on both sides of it. */
#include "analysis/detectors/detectors.h"

#include "analysis/signals/holdup.h"
#include "analysis/spikes/groups.h"
#include "model/units.h"

#define TELLING_GC_SHARE 0.1
/* A burst of the usual work is a trouble only when it is this much more. */
#define SURGE_RATIO 6
#define LEAST_BUSY_SHARE 0.3
#define THROW_RATIO 4
#define FEWEST_THROWS_PER_S 100
enum { EXAMINED_OCCURRENCES = 10, LAST_BINS_MS = 500 };

static const struct {
    FindingKind kind;
    const char *what;
} KINDS[INCIDENT_KIND_COUNT] = {
    [INCIDENT_GC] = {FINDING_GC_PAUSE, "a GC pause stops the application"},
    [INCIDENT_SAFEPOINT] = {FINDING_SAFEPOINT, "a safepoint stops the application"},
    [INCIDENT_LOCK] = {FINDING_LOCK_CONTENTION, " for a lock"},
    [INCIDENT_PAUSE] = {FINDING_PROCESS_PAUSE, "the whole process stands still"},
    [INCIDENT_STALL] = {FINDING_STALL, "work stalls"},
    [INCIDENT_CPU] = {FINDING_CPU_SPIKE, "CPU use spikes"},
    [INCIDENT_ALLOCATION] = {FINDING_ALLOCATION_SPIKE, "allocation spikes"},
    [INCIDENT_IO] = {FINDING_IO_WAIT, "threads wait for I/O"},
    [INCIDENT_EXCEPTIONS] = {FINDING_EXCEPTION_SPIKE, "exceptions pile up"},
};

static void tell_what(Finding *finding, const Spike *spike, const Dataset *dataset)
{
    const char *lead = spike->kind == INCIDENT_STALL ? " while threads wait in " : " in ";
    if (spike->kind == INCIDENT_LOCK) {
        ThreadGroup threads = spike->threads;
        phrase(&finding->what, dataset,
               !threads.name.size  ? "threads wait"
               : threads.count > 1 ? "the {text} threads wait"
                                   : "thread {text} waits",
               threads.name);
        lead = spike->suspects_profile == spike->profile ? lead : ", probably held in ";
    }
    if (spike->kind == INCIDENT_ALLOCATION && spike->profile->kind == PROFILE_NATIVEMEM)
        buffer_string(&finding->what, "native ");
    buffer_string(&finding->what, KINDS[spike->kind].what);
    finding_name_culprit(finding, dataset, lead);
}

static void tell_threads(Buffer *out, const char *lead, ThreadGroup group)
{
    if (group.name.size && group.count > 1)
        buffer_printf(out, "%s%zu %.*s threads. ", lead, group.count, TEXT_ARGS(group.name));
    else if (group.name.size)
        buffer_printf(out, "%sthread %.*s. ", lead, TEXT_ARGS(group.name));
}

static void tell_details(Buffer *out, const Spike *spike, bool is_ongoing, const Dataset *dataset)
{
    const char *when = is_ongoing ? "before" : "before and after";
    const Measure *measure = evidence_measure(spike->profile);
    bool has_level = spike->kind != INCIDENT_GC && spike->kind != INCIDENT_SAFEPOINT;
    if (spike->kind == INCIDENT_PAUSE) {
        buffer_string(out, "Nothing at all is recorded: it was stopped, swapped out or starved of "
                           "CPU, or every thread slept. ");
    } else if (has_level && measure->spread == SPREAD_EVEN) {
        phrase(out, dataset, "On average {level} threads wait, against {level} {string}. ",
               spike->level, spike->usual, when);
    } else if (has_level) {
        units_append_amount(out, spike->level, measure);
        buffer_string(out, " a second, against ");
        units_append(out, spike->usual, measure->unit);
        buffer_printf(out, " %s. ", when);
    }
    if (spike->lock_class != NO_ID)
        phrase(out, dataset, "Lock: {function}. ", spike->lock_class);
    tell_threads(out, "Previous owner: ", spike->previous_owner);
    tell_threads(out, "The code runs in ", spike->suspects_threads);
    if (spike->gc_share >= TELLING_GC_SHARE)
        phrase(out, dataset, "GC pauses take {share} of the time. ", spike->gc_share);
}

static Signal signal_of(IncidentKind kind)
{
    return kind == INCIDENT_CPU          ? SIGNAL_RUNNING
           : kind == INCIDENT_ALLOCATION ? SIGNAL_ALLOCATED
                                         : SIGNAL_COUNT;
}

/* Throwing burns CPU and allocates, and may show best in those. */
static void see_through_to_throws(Spike *spike, const Scene *scene)
{
    Level throws =
        scene_level(scene, SIGNAL_THROWN, (Criteria){.function = spike->suspects.functions});
    if (throws.during < GREATER(FEWEST_THROWS_PER_S, THROW_RATIO * throws.usual))
        return;
    spike->kind = INCIDENT_EXCEPTIONS;
    spike->profile = spike->suspects_profile = scene->inquest->tables[SIGNAL_THROWN];
    spike->level = throws.during;
    spike->usual = throws.usual;
}

/* Workers without work contend for their queue's lock, which costs no busy time. */
static bool is_among_idle(const Spike *spike, const Scene *scene)
{
    const Table *busy = scene->inquest->tables[SIGNAL_HELD];
    size_t count = LESSER(spike->occurrences.count, EXAMINED_OCCURRENCES);
    Evidence rows = evidence_in(scene->inquest->dataset, busy, spike->occurrences.items, count);
    double waiting_ms = 0, all_ms = 0;
    for (const Clue *row = rows.items; row && row < rows.items + rows.count; row++) {
        MarkSet marks = marks_of_stack(&scene->inquest->marks, row->stack);
        bool seeks_work = marks & MARK_AWAITS_WORK || (marks & MARK_QUEUE && !(marks & MARK_TASK));
        if (spike->suspects_profile == spike->profile &&
            !stack_has_function(scene->inquest->dataset, row->stack, spike->suspects.functions[0]))
            continue;
        waiting_ms += activity_of(scene->inquest, row) != ACTIVITY_RUNNING &&
                              hold_of(scene->inquest, row) & (HELD_FOR_LOCK | HELD_FOR_POOL) &&
                              !seeks_work
                          ? row->weight / MS_NS
                          : 0;
    }
    for (size_t i = 0; i < count; i++)
        all_ms += (double)range_length(spike->occurrences.items[i].ms);
    free(rows.items);
    return busy && waiting_ms < LEAST_BUSY_SHARE * spike->level * all_ms;
}

static bool is_noise(const Finding *finding, const Spike *spike, const Scene *scene)
{
    if (spike->kind == INCIDENT_LOCK)
        return spike->profile->kind == PROFILE_LOCK &&
               (!spike->suspects.count || is_among_idle(spike, scene));
    /* The load swings. */
    return signal_of(spike->kind) != SIGNAL_COUNT && finding->is_diffuse && !spike->period_ms &&
           spike->level < SURGE_RATIO * spike->usual;
}

static void describe_plainly(Finding *finding, Spike *spike, const Scene *scene)
{
    Inquest *inquest = scene->inquest;
    Signal signal = signal_of(spike->kind);
    bool is_burst = signal != SIGNAL_COUNT && spike->suspects.count &&
                    spike->profile == inquest->tables[signal];
    finding->is_diffuse =
        !spike->suspects.count ||
        (is_burst && scene_has_same_mix(scene, signal, spike->suspects.functions));
    if (is_burst)
        see_through_to_throws(spike, scene);
    Evidence clues = evidence_in(
        inquest->dataset, spike->suspects.count ? spike->suspects_profile : NULL,
        finding->occurrences.items, LESSER(finding->occurrences.count, EXAMINED_OCCURRENCES));
    finding->suspects = spike->suspects;
    suspects_pass_over_utility(&finding->suspects, inquest, &clues);
    finding->kind = KINDS[spike->kind].kind;
    finding->profile = spike->profile;
    finding->suspects_profile = spike->suspects_profile;
    tell_what(finding, spike, inquest->dataset);
    tell_details(&finding->details, spike, finding_is_ongoing(finding), inquest->dataset);
    if (spike->kind == INCIDENT_GC)
        finding_tell_value(finding, inquest, CONTEXT_COLLECTIONS, "cause",
                           "The JVM gives the cause as: {text}. ");
    else if (spike->kind == INCIDENT_SAFEPOINT)
        finding_tell_value(finding, inquest, CONTEXT_STOPS, "operation",
                           "The operation is {text}. ");
    free(clues.items);
}

/* Returns false for one that is no trouble. */
static bool describe(Finding *finding, Spike *spike, Inquest *inquest)
{
    Stretch last = spike->occurrences.items[spike->occurrences.count - 1];
    const Subject *subject = subject_at(inquest, last);
    if (!subject || last.ms.from < subject->settled_ms.from)
        return false;
    for (size_t i = 0; i < spike->occurrences.count; i++)
        VEC_PUSH(&finding->occurrences, spike->occurrences.items[i]);
    bool is_hang = spike->occurrences.count == 1 && subject->is_last &&
                   last.ms.to + LAST_BINS_MS >= subject->span.ms.to;
    finding->course = is_hang ? COURSE_ONGOING : COURSE_SPIKE;
    finding->period_ms = spike->period_ms;
    Scene scene = scene_make(inquest, subject, finding);
    bool is_waiting =
        spike->kind == INCIDENT_LOCK || spike->kind == INCIDENT_STALL || spike->kind == INCIDENT_IO;
    bool is_for_pool = is_waiting && holdup_is_for_pool(&scene);
    if (is_for_pool)
        holdup_explain(finding, &scene);
    else
        describe_plainly(finding, spike, &scene);
    double waiting_s = (spike->level - spike->usual) * finding_length_ms(finding) / 1000 *
                       (spike->period_ms ? PERIODIC_WEIGHT : 1);
    finding->harm =
        GREATER(finding->harm, spike->kind == INCIDENT_LOCK
                                   ? waiting_s
                                   : spike->impact * cost_of_standstill(inquest, last.source));
    bool is_trouble = is_for_pool || !is_noise(finding, spike, &scene);
    scene_release(&scene);
    return is_trouble;
}

void detect_spikes(Inquest *inquest, FindingList *found)
{
    Spikes spikes = spikes_find(inquest->survey);
    for (size_t i = 0; i < spikes.count; i++) {
        Spike *spike = &spikes.items[i];
        if (!describe(finding_add(found, KINDS[spike->kind].kind, spike->profile), spike, inquest))
            finding_withdraw(found);
        free(spike->occurrences.items);
    }
    free(spikes.items);
}
