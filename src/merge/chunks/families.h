/* Several kinds of event can measure the same thing at once. This keeps one. */
#pragma once

#include "merge/chunks/merged.h"

/* Settles whether the samples of an old async-profiler are CPU or wall clock. */
void families_settle_engines(Import *import);

/* Per profile, source and period, drops the rows of all but the best family. */
void families_choose(Import *import);
