/* Puts right the weights that take more than one event to know. */
#pragma once

#include "import/decoded.h"

void corrections_apply(Import *import);
