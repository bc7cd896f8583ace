/* Recognises `perf script` text, and cuts it into blocks of whole samples. */
#pragma once

#include "input/splitter.h"
#include "perf/script.h"

PerfLikeness perf_text_likeness(Window *window);
/* As splitter_next(), but the extent has no header. */
bool perf_text_next(Splitter *splitter, Extent *extent);
