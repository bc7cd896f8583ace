/* Puts the chunks in order of side and time, merges repeated ones, links each to its predecessor
 * and sets its clock. */
#pragma once

#include "readers/decoded.h"

void timeline_build(Import *import);
