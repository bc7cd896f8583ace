/* Each detector is one file here and one row in findings.c. It appends what it finds, whatever the
 * others find; docs/findings.md has the rules. */
#pragma once

#include "analysis/signals/scene.h"

/* These look at one subject. */
typedef void SubjectDetector(Inquest *inquest, const Subject *subject, FindingList *found);

SubjectDetector detect_allocation_stalls, detect_bottlenecks, detect_changes, detect_deadlocks,
    detect_explicit_gc, detect_gc_thrashing, detect_memory_leaks, detect_pinning,
    detect_runaway_threads, detect_slow_requests, detect_slow_safepoints, detect_starvation,
    detect_stuck_threads, detect_thread_leaks;

/* These look at all. */
typedef void WholeDetector(Inquest *inquest, FindingList *found);

WholeDetector detect_outliers, detect_regressions, detect_spikes;
