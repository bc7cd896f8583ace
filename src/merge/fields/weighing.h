/* How much of the placed rows each set of labels has. */
#pragma once

#include "merge/chunks/merged.h"

enum { WEIGHT_COLUMN_COUNT = 3 };

/* All zeros is none. */
typedef struct {
    bool has_rows;
    int64_t first_ms;
    int64_t sums[WEIGHT_COLUMN_COUNT]; /* count, duration and bytes */
} Weight;

void weight_add(Weight *sum, const Weight *part);

/* Its largest share in any of the sums. */
double weight_share(const Weight *part, const Weight *whole);

/* By id in the dataset's labels. Free it. */
Weight *weigh_label_sets(const Import *import);

static inline bool piece_has_labels(const Piece *piece)
{
    return piece->table && piece->segment && segment_has(piece->segment, COLUMN_LABELS);
}
