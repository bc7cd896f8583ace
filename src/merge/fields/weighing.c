#include "merge/fields/weighing.h"

static const Column WEIGHT_COLUMNS[WEIGHT_COLUMN_COUNT] = {COLUMN_COUNT, COLUMN_DURATION,
                                                           COLUMN_BYTES};

void weight_add(Weight *sum, const Weight *part)
{
    if (!part->has_rows)
        return;
    sum->first_ms = sum->has_rows ? LESSER(sum->first_ms, part->first_ms) : part->first_ms;
    sum->has_rows = true;
    for (size_t i = 0; i < WEIGHT_COLUMN_COUNT; i++)
        sum->sums[i] = add_saturating(sum->sums[i], part->sums[i]);
}

double weight_share(const Weight *part, const Weight *whole)
{
    double share = 0;
    for (size_t i = 0; i < WEIGHT_COLUMN_COUNT; i++)
        share = GREATER(share, (double)part->sums[i] / (double)GREATER(whole->sums[i], 1));
    return share;
}

static void weigh_segment(Weight *weights, const Segment *segment, Rows *rows)
{
    ColumnSet columns = COLUMN_BIT(COLUMN_LABELS) | COLUMN_BIT(COLUMN_START);
    for (size_t c = 0; c < WEIGHT_COLUMN_COUNT; c++)
        columns |= COLUMN_BIT(WEIGHT_COLUMNS[c]);
    rows->count = 0;
    segment_unpack_columns(segment, rows, columns);
    for (size_t i = 0; i < rows->count; i++) {
        Weight own = {.has_rows = true, .first_ms = rows->column[COLUMN_START][i]};
        for (size_t c = 0; c < WEIGHT_COLUMN_COUNT; c++)
            own.sums[c] = GREATER(rows->column[WEIGHT_COLUMNS[c]][i], 0);
        weight_add(&weights[rows->column[COLUMN_LABELS][i]], &own);
    }
}

Weight *weigh_label_sets(const Import *import)
{
    Weight *weights = NEW_ARRAY(Weight, import->dataset->labels.sets.count);
    Rows rows = {0};
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece_has_labels(piece))
                weigh_segment(weights, piece->segment, &rows);
    rows_release(&rows);
    return weights;
}
