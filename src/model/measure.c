#include "model/measure.h"

#include "base/bits.h"

const char *const UNIT_NAMES[] = {"count", "bytes", "ns"};

int64_t spread_before(Spread spread, int64_t base, int64_t span, int64_t elapsed)
{
    if (elapsed <= 0)
        return 0;
    if (elapsed > span)
        return base;
    if (spread == SPREAD_SAMPLES)
        return ceiling_divide(elapsed * (base - 1), span);
    /* In doubles, as in the page; exact for spans up to 26 hours. */
    return base / span * elapsed +
           (int64_t)((double)(base % span) * (double)elapsed / (double)span);
}

int64_t measure_value(const Measure *measure, const Rows *rows, size_t row, TimeRange range_ms)
{
    int64_t start = rows->column[COLUMN_START][row], span = rows->column[COLUMN_SPAN][row];
    int64_t value = rows->column[measure->base][row];
    if (measure->spread != SPREAD_NONE && span > 0)
        value = spread_before(measure->spread, value, span, range_ms.to - start) -
                spread_before(measure->spread, value, span, range_ms.from - start);
    else if (start < range_ms.from || start >= range_ms.to)
        return 0;
    return measure->factor == COLUMN_NONE ? value : value * rows->column[measure->factor][row];
}
