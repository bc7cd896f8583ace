#include "model/ranges.h"

#include "base/bits.h"
#include "base/sort.h"

void ranges_append(TimeRanges *ranges, TimeRange range, int64_t bridged)
{
    TimeRange *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
    if (!range_length(range))
        return;
    if (last && range.from - last->to <= bridged)
        last->to = GREATER(last->to, range.to);
    else
        VEC_PUSH(ranges, range);
}

static int compare_starts(const void *left, const void *right)
{
    return ORDER(((const TimeRange *)left)->from, ((const TimeRange *)right)->from);
}

void ranges_unite(TimeRanges *ranges, int64_t bridged)
{
    VEC_SORT(ranges, compare_starts);
    size_t count = ranges->count;
    ranges->count = 0;
    for (size_t i = 0; i < count; i++)
        ranges_append(ranges, ranges->items[i], bridged);
}

TimeRanges ranges_without(const TimeRanges *ranges, const TimeRanges *holes)
{
    TimeRanges rest = {0};
    for (size_t i = 0; i < ranges->count; i++) {
        TimeRange left = ranges->items[i];
        for (size_t h = ranges_first_after(holes, left.from);
             h < holes->count && holes->items[h].from < left.to; h++) {
            ranges_append(&rest, (TimeRange){left.from, holes->items[h].from}, 0);
            left.from = holes->items[h].to;
        }
        ranges_append(&rest, left, 0);
    }
    return rest;
}

void ranges_clip(TimeRanges *ranges, TimeRange within)
{
    size_t count = ranges->count;
    ranges->count = 0;
    for (size_t i = 0; i < count; i++)
        ranges_append(ranges, range_overlap(ranges->items[i], within), 0);
}

int64_t ranges_length(const TimeRanges *ranges)
{
    int64_t length = 0;
    for (size_t i = 0; i < ranges->count; i++)
        length += range_length(ranges->items[i]);
    return length;
}

size_t ranges_first_after(const TimeRanges *ranges, int64_t time)
{
    size_t at;
    BISECT(at, ranges->count, ranges->items[at].to <= time);
    return at;
}
