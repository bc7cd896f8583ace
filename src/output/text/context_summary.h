/* A few lines for the summary on what one source's JVM did meanwhile. */
#pragma once

#include "model/dataset.h"

/* Gives `print` each line, which it must empty. */
void context_summarise(const Dataset *dataset, uint32_t source,
                       void (*print)(Buffer *out, Buffer *line), Buffer *out);
