/* Puts the chunks in order of side and time, merges repeated ones, links each to its predecessor
 * and sets its clock. */
#pragma once

#include "merge/chunks/merged.h"

void runs_build(Import *import);
