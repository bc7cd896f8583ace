/* The names of perf's events. One event has many spellings: "cycles:P", "cpu_atom/cycles:P/",
 * "cycles/period=1000/", "cpu/cycles,call-graph=dwarf/". */
#pragma once

#include "base/text.h"

/* "cycles:pppH" and "cpu/cycles/P" lose their modifiers; "sched:sched_switch" stays whole. */
Text perf_event_without_modifiers(Text event);

/* Of an event without modifiers: what it counts, without the kind of core that counted and without
 * terms on how to sample. Any other unit or term makes it another event, which keeps its spelling.
 */
Text perf_event_name(Text event);

typedef enum { PERF_OTHER_EVENT, PERF_CPU_CLOCK, PERF_TASK_CLOCK, PERF_CYCLES } PerfEventKind;

/* Samples that name no event are of perf's default, cycles. */
PerfEventKind perf_event_kind(Text event);
