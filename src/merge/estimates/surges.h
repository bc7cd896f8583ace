/* In a storm of throws, the few samples of the everyday ones tell their number badly. The calm
 * periods tell it better. */
#pragma once

#include "merge/estimates/period.h"

/* The places in a ledger whose counts add up to a known total, for a known time. */
typedef struct {
    size_t first, end;
    double total, ns;
} CountedPeriod;

/* Where stacks that are otherwise rare make up most of a period's surge, the others are taken to
 * have kept their usual rates. Totals stay. `throws` has been scaled to the periods' totals. */
void surges_attribute(Ledger *throws, const CountedPeriod *periods, size_t count);

/* Gives each row one throw, and the rest of `total` in proportion to `shares`, which are by place
 * and may be NULL for equal ones. Whole numbers, that add up. */
void throws_share_out(Ledger *throws, size_t first, size_t end, const double *shares, double total);

enum { MOST_THROWS_IN_A_ROW = 1 << 24 };
