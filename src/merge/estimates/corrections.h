/* Puts right the weights that take more than one event to know. */
#pragma once

#include "merge/chunks/merged.h"

void corrections_apply(Import *import);
