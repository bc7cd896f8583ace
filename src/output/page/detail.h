/* How much of a dataset's detail a page keeps. One that would be too large steps down a ladder. */
#pragma once

#include "analysis/findings.h"

typedef struct {
    /* Unless it is 0, rows are added up by cells this long, and by pool. */
    int64_t grain_ms;
    TimeRanges fine_ms; /* rows that touch these stay as they are */
    /* Call paths with less than this share of a profile end where they part from the others. */
    double rare_share;
} Detail;

/* The frame that ends such a path. */
#define RARE_STACKS "[rare stacks]"

typedef VEC(Detail) Ladder;

/* The steps below full detail, each making a smaller page than the one before. */
Ladder ladder_make(const Dataset *dataset, const Findings *findings, int64_t max_bytes);
void ladder_release(Ladder *ladder);

/* Whether a row that lasts from `start_ms` to `last_ms` stays as it is. */
static inline bool detail_is_fine(const Detail *detail, int64_t start_ms, int64_t last_ms)
{
    size_t next = ranges_first_after(&detail->fine_ms, start_ms);
    return next < detail->fine_ms.count && detail->fine_ms.items[next].from <= last_ms;
}

/* Says what is coarser, and how to get the detail. */
void detail_describe(Buffer *out, const Detail *detail, int64_t max_bytes);
