/* The data inside a page, as docs/payload.md specifies it: a list of parts, the first being the
 * manifest, which describes the others. */
#pragma once

#include "base/workers.h"
#include "output/page/detail.h"
#include "output/page/page_options.h"
#include "output/page/part.h"

typedef struct Payload Payload;

/* Keeps as much detail as fits in `room` bytes. NULL if not even the least does. */
Payload *payload_new(const Dataset *dataset, Analysis *analysis, const PageOptions *options,
                     int64_t room, Workers *workers, Error *err);
void payload_free(Payload *payload);

/* In the order of the page. NULL after the last. */
const Part *payload_part(const Payload *payload, size_t number);
const Detail *payload_detail(const Payload *payload);
/* HTML, which counts towards the room too; see plain_report.h. */
Text payload_report(const Payload *payload);
