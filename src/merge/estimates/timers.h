/* Samplers that do not keep to their interval. This finds the time that their samples stand for. */
#pragma once

#include "merge/estimates/period.h"

void timers_correct(const Period *period);
