/* The data inside a page, as docs/payload.md specifies it: a list of parts, each compressed and in
 * base 64, the first being the manifest. */
#pragma once

#include "base/workers.h"
#include "model/dataset.h"

enum { PAYLOAD_VERSION = 1 };

/* A key of the page's URL fragment and its value. */
typedef struct {
    const char *key, *value;
} ViewSetting;

typedef struct {
    Text title;
    VEC(ViewSetting) view; /* what the page opens on */
} PageOptions;

typedef enum {
    PART_MANIFEST,
    PART_SYMBOLS,
    PART_STACKS,
    PART_TIME_TOTALS,
    PART_STACK_TOTALS,
    PART_ROWS
} PartKind;

typedef struct {
    PartKind kind;
    const Table *profile;
    size_t first, end; /* segments, or stack ids */
    size_t item_count; /* rows, or nodes of the prefix tree */
    TimeRange time_ms;
    int64_t totals[MEASURE_LIMIT];
    Buffer base64;
} Part;

typedef VEC(Part) Payload;

Payload payload_encode(const Dataset *dataset, const PageOptions *options, Workers *workers);
void payload_release(Payload *payload);
