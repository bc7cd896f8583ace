/* The JSON that describes a page's other parts; res/model/manifest.ts has its types. */
#pragma once

#include "analysis/findings.h"
#include "output/page/payload.h"

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const Payload *parts, const Findings *findings);

/* Members that the JSON report has too. */
void manifest_write_sources(Buffer *out, const Dataset *dataset);
void manifest_write_notes(Buffer *out, const Dataset *dataset);
void manifest_write_findings(Buffer *out, const Dataset *dataset, const Findings *findings);
void manifest_write_lower_bound(Buffer *out, const Table *profile);
