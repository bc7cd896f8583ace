#include "output/page/numbers.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/sort.h"

enum {
    RATIO_SAMPLES = 31,
    RATIO_STEPS = 256,
    /* A rounded value keeps this many bits after its first, so it is off by 1 in 1024 at most. */
    MANTISSA_BITS = 9,
};
#define LARGEST_FORECAST 0x1p53

void numbers_append(Buffer *out, int64_t *numbers, size_t count)
{
    uint64_t *rest = (uint64_t *)numbers, any = 0;
    for (size_t i = 0; i < count; i++)
        any |= rest[i];
    unsigned planes = (bits_width(any) + 6) / 7;
    buffer_varint(out, planes);
    for (; planes; planes--) {
        buffer_varint(out, count);
        uint8_t *bytes = buffer_room(out, count);
        out->size += count;
        size_t longer = 0;
        for (size_t i = 0; planes == 1 && i < count; i++)
            bytes[i] = (uint8_t)rest[i];
        for (size_t i = 0; planes > 1 && i < count; i++) {
            uint64_t number = rest[i], has_more = number > 0x7f;
            bytes[i] = (uint8_t)((number & 0x7f) | has_more << 7);
            rest[longer] = number >> 7;
            longer += has_more;
        }
        count = longer;
    }
}

/* The median of a few, in RATIO_STEPS. */
static int64_t usual_ratio(const int64_t *values, const int64_t *basis, size_t count)
{
    SortItem ratios[RATIO_SAMPLES + 1];
    size_t taken = 0;
    for (size_t i = 0; i < count; i += count / RATIO_SAMPLES + 1) {
        double ratio = (double)values[i] * RATIO_STEPS / (double)(basis ? GREATER(basis[i], 1) : 1);
        if (!basis || basis[i])
            ratios[taken++] = (SortItem){(int64_t)LESSER(ratio + 0.5, LARGEST_FORECAST)};
    }
    sort_by_key(ratios, NULL, taken);
    return taken ? ratios[taken / 2].key : 0;
}

/* Numbers the values that have so few bits, in order. */
static int64_t step_near(int64_t value)
{
    unsigned shift = GREATER(bits_width((uint64_t)value), MANTISSA_BITS + 1) - (MANTISSA_BITS + 1);
    return ((int64_t)shift << MANTISSA_BITS) + ((value + (INT64_C(1) << shift >> 1)) >> shift);
}

static int64_t value_of_step(int64_t step)
{
    int64_t shift = CLAMP(step >> MANTISSA_BITS, 1, 63 - MANTISSA_BITS) - 1;
    return (int64_t)((uint64_t)(step - (shift << MANTISSA_BITS)) << shift);
}

static bool is_near(int64_t value, int64_t other)
{
    return llabs(value - other) <= value >> (MANTISSA_BITS + 1);
}

/* Divides the values by the unit if all are multiples of it, and says whether they were. */
static bool divide_by_unit(int64_t *values, size_t count, Forecast forecast, int64_t *spare)
{
    double per_unit = 1 / (double)forecast.unit;
    for (size_t i = 0; i < count; i++) {
        spare[i] = (int64_t)(LESSER((double)values[i], LARGEST_FORECAST) * per_unit + 0.5);
        int64_t multiple = spare[i] * forecast.unit;
        if (forecast.may_round ? !is_near(values[i], multiple) : values[i] != multiple)
            return false;
    }
    memcpy(values, spare, count * sizeof *values);
    return true;
}

void numbers_append_forecast(Buffer *out, int64_t *values, size_t count, Forecast forecast,
                             int64_t *spare)
{
    const int64_t *basis = forecast.basis;
    bool is_divided = forecast.unit && divide_by_unit(values, count, forecast, spare);
    forecast.may_round &= !is_divided;
    int64_t steps = usual_ratio(values, basis, count);
    double ratio = (double)steps / RATIO_STEPS;
    buffer_varint(out, (uint64_t)steps);
    buffer_varint(out, forecast.may_round ? 0 : is_divided ? (uint64_t)forecast.unit : 1);
    for (size_t i = 0; i < count; i++) {
        double product = basis ? ratio * (double)basis[i] : ratio;
        int64_t foretold = (int64_t)LESSER(product, LARGEST_FORECAST), error = values[i] - foretold;
        if (!forecast.may_round) {
            spare[i] = numbers_zigzag(error);
        } else if (is_near(values[i], foretold)) {
            spare[i] = 0;
            values[i] = foretold;
        } else {
            int64_t step = step_near(LESSER(values[i], INT64_MAX / 4));
            spare[i] = numbers_zigzag(step - step_near(foretold)) + 1;
            values[i] = value_of_step(step);
        }
    }
    for (size_t i = 0; is_divided && i < count; i++)
        values[i] *= forecast.unit;
    numbers_append(out, spare, count);
}
