#include "analysis/findings.h"

#include "analysis/detectors/detectors.h"
#include "analysis/explain/linking.h"
#include "analysis/explain/wording.h"

#define T(kind) TARGET_BIT(kind)
#define RUNS (T(PROFILE_CPU) | T(PROFILE_CPU_TIME) | T(PROFILE_WALL))
/* Every recording of the JDK's has this, and would have its other events if they had occurred. */
#define JDK_EVENTS T(CONTEXT_THREADS)

/* Of its source's time, a trouble that is there "throughout" has this much. */
#define STEADY_SHARE 0.8

typedef struct {
    const char *seeks; /* as the verdict lists it; NULL if it does not */
    TargetSet needs;   /* one of these tables */
    SubjectDetector *in_subject;
    WholeDetector *in_whole;
} Detector;

static const Detector DETECTORS[] = {
    {"spikes and stalls", BUILTIN_PROFILES | T(CONTEXT_PAUSES) | T(CONTEXT_SAFEPOINTS),
     .in_whole = detect_spikes},
    {"lasting changes", RUNS | T(PROFILE_BUSY) | T(PROFILE_ALLOC) | T(PROFILE_EXCEPTIONS),
     detect_changes},
    {"bottlenecks", RUNS | T(PROFILE_BUSY) | T(PROFILE_EXCEPTIONS), detect_bottlenecks},
    {"slow requests", T(PROFILE_REQUESTS), detect_slow_requests},
    {"spinning threads", RUNS, detect_runaway_threads},
    {"stuck threads", JDK_EVENTS | T(PROFILE_WALL) | T(PROFILE_DUMPS), detect_stuck_threads},
    {"deadlocks", T(PROFILE_DUMPS), detect_deadlocks},
    {"memory leaks", T(CONTEXT_COLLECTIONS) | T(CONTEXT_RESIDENT) | T(PROFILE_NATIVEMEM),
     detect_memory_leaks},
    {"thread leaks", T(CONTEXT_THREADS) | T(PROFILE_WALL), detect_thread_leaks},
    {"GC thrashing", T(CONTEXT_PAUSES) | RUNS, detect_gc_thrashing},
    {"System.gc()", JDK_EVENTS | T(CONTEXT_EXPLICIT_GC) | T(PROFILE_WALL), detect_explicit_gc},
    {"allocation stalls", JDK_EVENTS | T(CONTEXT_STALLS) | T(PROFILE_WALL),
     detect_allocation_stalls},
    {"slow safepoints", JDK_EVENTS | T(CONTEXT_STOPS) | T(PROFILE_WALL), detect_slow_safepoints},
    {"pinning", JDK_EVENTS | T(CONTEXT_PINNING) | T(PROFILE_WALL), detect_pinning},
    {"a lack of CPU", T(CONTEXT_LOAD) | T(CONTEXT_THROTTLING), detect_starvation},
    {NULL, BUILTIN_PROFILES, .in_whole = detect_outliers},
    {NULL, BUILTIN_PROFILES, .in_whole = detect_regressions},
};

static bool can_run(const Detector *detector, const Survey *survey)
{
    for (TableKind kind = 0; kind < TABLE_KIND_COUNT; kind++)
        if (detector->needs & T(kind) && survey->profiles[kind])
            return true;
    return false;
}

/* What is steady in one period of a source need not have been there in its others. */
static void settle_course(Finding *finding, const Inquest *inquest)
{
    if (finding->course != COURSE_STEADY)
        return;
    bool is_whole = true, is_at_end = false;
    for (size_t first = 0, end = 0; first < finding->occurrences.count; first = end) {
        const Stretch *times = finding->occurrences.items;
        double covered_s = 0, all_s = 0;
        for (; end < finding->occurrences.count && times[end].source == times[first].source; end++)
            covered_s += seconds_of(times[end].ms);
        TimeRange last = {0, 0};
        FOR_EACH_SUBJECT (subject, inquest) {
            if (subject->span.source == times[first].source) {
                last = subject->span.ms;
                all_s += seconds_of(last);
            }
        }
        is_whole &= covered_s >= STEADY_SHARE * all_s;
        is_at_end |= times[end - 1].ms.to >= last.to;
    }
    finding->course = is_whole ? COURSE_STEADY : is_at_end ? COURSE_ONGOING : COURSE_PASSING;
}

static FindingList search_side(Inquest *inquest, Side side)
{
    FindingList found = {0};
    inquest->survey->side = side;
    for (const Detector *detector = DETECTORS; detector < DETECTORS + LENGTH(DETECTORS);
         detector++) {
        if (!can_run(detector, inquest->survey))
            continue;
        if (detector->in_whole)
            detector->in_whole(inquest, &found);
        FOR_EACH_SUBJECT (subject, inquest)
            if (detector->in_subject && is_on_side(inquest, subject->span.source))
                detector->in_subject(inquest, subject, &found);
    }
    findings_link(&found);
    return found;
}

static void release_list(FindingList *list)
{
    while (list->count)
        finding_withdraw(list);
    free(list->items);
}

static void give_verdict(Buffer *out, const Inquest *inquest)
{
    const char *lead = inquest->dataset->compares
                           ? "Nothing is worse in the target. Checked: regressions, "
                           : "Nothing stands out. Checked: ";
    for (size_t i = 0; inquest->subjects.count && i < LENGTH(DETECTORS); i++)
        if (DETECTORS[i].seeks && can_run(&DETECTORS[i], inquest->survey))
            buffer_printf(out, "%s%s", out->size ? ", " : lead, DETECTORS[i].seeks);
    buffer_string(out,
                  out->size
                      ? "."
                      : "There is too little here to look for trouble: that takes 6 s of samples.");
}

static Findings make_findings(const Analysis *analysis)
{
    const Dataset *dataset = analysis->dataset;
    Survey survey = survey_make(dataset, analysis->workers);
    Inquest inquest = inquest_make(&survey);
    Findings findings = {search_side(&inquest, SIDE_BASELINE),
                         .blind_spots = blind_spots_find(&inquest)};
    if (dataset->compares) {
        FindingList baseline = findings.list;
        findings.list = search_side(&inquest, SIDE_TARGET);
        findings_drop_shared(&findings.list, &baseline);
        release_list(&baseline);
    }
    findings_keep_few(&findings.list, analysis->sought);
    for (size_t i = 0; i < findings.list.count; i++) {
        settle_course(&findings.list.items[i], &inquest);
        finding_word(&findings.list.items[i], i, dataset);
    }
    if (!findings.list.count)
        give_verdict(&findings.verdict, &inquest);
    inquest_release(&inquest);
    survey_release(&survey);
    return findings;
}

const Findings *analysis_findings(Analysis *analysis)
{
    if (!analysis->is_done)
        analysis->findings = make_findings(analysis);
    analysis->is_done = true;
    return &analysis->findings;
}

typedef struct {
    Analysis *analysis;
    void (*work)(void *);
    void *context;
} JobPair;

static void run_one_of_pair(void *context, size_t index, unsigned worker)
{
    const JobPair *pair = context;
    if (index)
        pair->work(pair->context);
    else
        analysis_findings(pair->analysis);
}

const Findings *analysis_findings_beside(Analysis *analysis, void (*work)(void *), void *context)
{
    workers_run(analysis->workers, 2, run_one_of_pair, &(JobPair){analysis, work, context});
    return &analysis->findings;
}

void analysis_release(Analysis *analysis)
{
    release_list(&analysis->findings.list);
    free(analysis->findings.verdict.data);
    free(analysis->findings.blind_spots.items);
}

FindingKinds findings_kinds(const Findings *findings)
{
    FindingKinds kinds = 0;
    for (size_t i = 0; i < findings->list.count; i++)
        kinds |= finding_kinds(&findings->list.items[i]);
    return kinds;
}
