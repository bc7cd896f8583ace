/* The JSON that describes a page's other parts; res/model/manifest.ts has its types. */
#pragma once

#include "analysis/findings.h"
#include "output/page/payload.h"

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const Payload *parts, const Findings *findings);
