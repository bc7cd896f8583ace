/* Encodes a dataset as the varint streams of docs/payload.md. Each function appends one part,
 * before compression. */
#pragma once

#include "base/sort.h"
#include "profile/dataset.h"

void streams_symbols(Buffer *out, const Dataset *dataset);

/* The profile's stacks with ids from `first` and below `end`. Returns how many nodes their prefix
 * tree has. */
size_t streams_stacks(Buffer *out, const Dataset *dataset, const Profile *profile, size_t first,
                      size_t end);

/* All zeros at first; one for each worker. */
typedef struct {
    Rows rows;
    SortItem *order;
    size_t order_capacity;
    Buffer stream;
} RowScratch;

void row_scratch_release(RowScratch *scratch);

/* Encodes `scratch->rows`, which come from dataset_unpack(). Returns the first bucket's time and
 * the end of the last row, in milliseconds. */
TimeRange streams_rows(Buffer *out, const Dataset *dataset, const Profile *profile,
                       RowScratch *scratch);
