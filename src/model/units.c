#include "model/units.h"

#include <time.h>

static void append_number(Buffer *out, double value)
{
    if (value < 999.5) {
        buffer_printf(out, "%.3g", value);
        return;
    }
    int64_t whole = (int64_t)LESSER(value + 0.5, 9e18), scale = 1;
    while (whole / scale >= 1000)
        scale *= 1000;
    buffer_decimal(out, whole / scale);
    for (scale /= 1000; scale; scale /= 1000)
        buffer_printf(out, ",%03d", (int)(whole / scale % 1000));
}

void units_append(Buffer *out, double value, Unit unit)
{
    /* 90 s reads better than 1.5 min. */
    static const struct {
        const char *name;
        double size, from;
    } scales[][7] = {
        [UNIT_COUNT] = {{"", 1}},
        [UNIT_BYTES] = {{" B", 1},
                        {" kB", 1e3, 1e3},
                        {" MB", 1e6, 1e6},
                        {" GB", 1e9, 1e9},
                        {" TB", 1e12, 1e12}},
        [UNIT_NS] = {{" ns", 1},
                     {" µs", 1e3, 1e3},
                     {" ms", 1e6, 1e6},
                     {" s", 1e9, 1e9},
                     {" min", 6e10, 12e10},
                     {" h", 36e11, 72e11}},
    };
    size_t i = 0;
    while (scales[unit][i + 1].name && value >= 0.9995 * scales[unit][i + 1].from)
        i++;
    append_number(out, value / scales[unit][i].size);
    buffer_printf(out, "%s", scales[unit][i].name);
}

void units_append_amount(Buffer *out, double value, const Measure *measure)
{
    units_append(out, value, measure->unit);
    if (measure->unit != UNIT_COUNT)
        return;
    buffer_printf(out, " %s",
                  text_ends_with(text_of(measure->label), "count") ? "events" : measure->label);
    out->size -= value == 1;
}

void units_append_time(Buffer *out, int64_t epoch_ms, const char *format)
{
    enum { ROOM = 64 };
    time_t seconds = (time_t)(epoch_ms / 1000);
    struct tm local;
    if (localtime_r(&seconds, &local))
        out->size += strftime((char *)buffer_room(out, ROOM), ROOM, format, &local);
}
