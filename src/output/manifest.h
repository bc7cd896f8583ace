/* The JSON that describes a page's other parts; res/model/manifest.ts has its types. */
#pragma once

#include "output/payload.h"

void manifest_write(Buffer *out, const Dataset *dataset, const PageOptions *options,
                    const Payload *parts);
