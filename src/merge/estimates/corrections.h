/* Puts right the weights that take more than one event to know. */
#pragma once

#include "readers/decoded.h"

void corrections_apply(Import *import);
