#include "readers/time_spec.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define EPOCH_FROM_MS 1e11
#define LONGEST_NS 4.2e18 /* past the year 2100, and safe to add to any time before it */

static bool take_char(const char **at, const char *choices)
{
    if (!**at || !strchr(choices, **at))
        return false;
    (*at)++;
    return true;
}

static bool take_digits(const char **at, int least_digits, int most_digits, int most, int *value)
{
    int digits = 0;
    for (*value = 0; digits < most_digits && isdigit((unsigned char)**at); digits++)
        *value = *value * 10 + *(*at)++ - '0';
    return digits >= least_digits && *value <= most;
}

static int64_t take_fraction(const char **at, int64_t unit_ns)
{
    int64_t ns = 0;
    if (take_char(at, ".,"))
        for (; isdigit((unsigned char)**at); (*at)++)
            ns += (**at - '0') * (unit_ns /= 10);
    return ns;
}

static bool take_duration(const char *at, int64_t *ns)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {{"ns", 1},
                 {"us", 1000},
                 {"ms", MS_NS},
                 {"s", SECOND_NS},
                 {"min", 60 * SECOND_NS},
                 {"m", 60 * SECOND_NS},
                 {"h", 3600 * SECOND_NS},
                 {"d", 86400 * SECOND_NS}};
    *ns = 0;
    for (bool is_first = true; is_first || *at; is_first = false) {
        const char *fraction = at + strspn(at, "0123456789");
        const char *unit =
            *fraction == '.' ? fraction + 1 + strspn(fraction + 1, "0123456789") : fraction;
        unit += *unit == ' ';
        size_t unit_size = strspn(unit, "nusmihd");
        int64_t unit_ns = is_first && !*unit ? MS_NS : 0;
        for (size_t i = 0; i < LENGTH(units); i++)
            if (strlen(units[i].name) == unit_size && strncmp(unit, units[i].name, unit_size) == 0)
                unit_ns = units[i].ns;
        if (fraction == at || !unit_ns)
            return false;
        int64_t whole = strtoll(at, NULL, 10);
        if (((double)whole + 1) * (double)unit_ns + (double)*ns > LONGEST_NS)
            return false;
        *ns += whole * unit_ns + take_fraction(&fraction, unit_ns);
        at = unit + unit_size;
    }
    return true;
}

bool duration_parse(int64_t *ns, const char *text, Error *err)
{
    return take_duration(text, ns) ||
           error_set(err, "'%s' is not a duration; write milliseconds, or a unit as in 90s", text);
}

static bool take_clock(const char **at, int64_t *ns)
{
    int hour, minute, second = 0;
    if (!take_digits(at, 1, 2, 23, &hour) || !take_char(at, ":") ||
        !take_digits(at, 1, 2, 59, &minute) ||
        (take_char(at, ":") && !take_digits(at, 1, 2, 60, &second)))
        return false;
    *ns = ((hour * 60 + minute) * 60 + second) * SECOND_NS + take_fraction(at, SECOND_NS);
    return true;
}

static void set_clock(struct tm *day, int64_t clock_ns)
{
    int seconds = (int)(clock_ns / SECOND_NS);
    day->tm_hour = seconds / 3600;
    day->tm_min = seconds / 60 % 60;
    day->tm_sec = seconds % 60;
    day->tm_isdst = -1;
}

static bool take_date_and_time(const char *at, int64_t *ns)
{
    int year, month, day, zone_hours = 0, zone_minutes = 0;
    int64_t clock_ns = 0;
    if (!take_digits(&at, 4, 4, 2099, &year) || !take_char(&at, "-") ||
        !take_digits(&at, 1, 2, 12, &month) || !take_char(&at, "-") ||
        !take_digits(&at, 1, 2, 31, &day) || (take_char(&at, "T ") && !take_clock(&at, &clock_ns)))
        return false;
    take_char(&at, " ");
    int zone_sign = *at == '-' ? -1 : 1;
    bool has_zone = take_char(&at, "Z");
    if (!has_zone && take_char(&at, "+-")) {
        has_zone = take_digits(&at, 2, 2, 14, &zone_hours);
        take_char(&at, ":");
        if (!has_zone || !take_digits(&at, 0, 2, 59, &zone_minutes))
            return false;
    }
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    set_clock(&date, clock_ns);
    int64_t seconds = has_zone ? timegm(&date) : mktime(&date);
    if (*at || year < 1970 || date.tm_mon != month - 1)
        return false;
    seconds -= (int64_t)zone_sign * (zone_hours * 60 + zone_minutes) * 60;
    *ns = seconds * SECOND_NS + clock_ns % SECOND_NS;
    return true;
}

bool time_spec_parse(TimeSpec *spec, const char *text, Error *err)
{
    const char *at = text;
    if (take_clock(&at, &spec->ns) && !*at) {
        spec->kind = TIME_OF_DAY;
    } else if (take_date_and_time(text, &spec->ns)) {
        spec->kind = TIME_EPOCH;
    } else if (take_duration(text + (*text == '-' || *text == '+'), &spec->ns)) {
        bool is_epoch =
            !text[strspn(text, "0123456789.")] && (double)spec->ns >= EPOCH_FROM_MS * MS_NS;
        spec->kind = is_epoch ? TIME_EPOCH : *text == '-' ? TIME_FROM_END : TIME_FROM_START;
    } else {
        return error_set(err,
                         "'%s' is not a time; write 90s, -10s, 14:05:30, 2027-01-02T14:05:30 or "
                         "epoch milliseconds",
                         text);
    }
    return true;
}

static int64_t on_day(int64_t clock_ns, int64_t during_ns, int days_later)
{
    time_t seconds = (time_t)(during_ns / SECOND_NS);
    struct tm day;
    localtime_r(&seconds, &day);
    day.tm_mday += days_later;
    set_clock(&day, clock_ns);
    return mktime(&day) * SECOND_NS + clock_ns % SECOND_NS;
}

int64_t time_spec_resolve(TimeSpec spec, TimeRange span_ns)
{
    if (spec.kind == TIME_FROM_START)
        return span_ns.from + spec.ns;
    if (spec.kind == TIME_FROM_END)
        return span_ns.to - spec.ns;
    if (spec.kind != TIME_OF_DAY)
        return spec.ns;
    int days = on_day(spec.ns, span_ns.from, 0) < span_ns.from;
    int64_t before = on_day(spec.ns, span_ns.from, days - 1),
            after = on_day(spec.ns, span_ns.from, days);
    return after - span_ns.to <= span_ns.from - before ? after : before;
}

bool time_spec_check_order(int64_t from_ns, int64_t to_ns, Error *err)
{
    return from_ns < to_ns || error_set(err, "--from is not before --to");
}
