/* Cuts `perf script` text into excerpts of whole samples. */
#pragma once

#include "input/splitter.h"

/* As splitter_next(), but the extent has no header. */
bool perf_text_next(Splitter *splitter, Extent *extent);
