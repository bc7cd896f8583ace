#include "merge/busy/members.h"

#include "merge/estimates/weights.h"

/* Two recorders of one process start and stop a moment apart. */
enum { OVERHANG_MS = 1000 };

int64_t member_interval_ns(const DecodedChunk *chunk, const Piece *piece)
{
    if (segment_has(piece->segment, COLUMN_INTERVAL))
        return segment_range(piece->segment, COLUMN_INTERVAL).most;
    return chunk->producer == PRODUCER_JDK ? decoded_time_setting(chunk, piece->type.data, "period")
                                           : sampling_interval_ns(chunk, piece);
}

bool piece_tells_time(const DecodedChunk *chunk, const Piece *piece)
{
    unsigned kind = piece->rule->target;
    return BUSY_MEMBERS & TARGET_BIT(kind) &&
           (!kind_is_timed(kind) || member_interval_ns(chunk, piece));
}

TimeRanges *wall_coverage_ms(const Import *import)
{
    TimeRanges *by_source = NEW_ARRAY(TimeRanges, import->dataset->sources.count);
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        TimeRange ms = range_in_ms(decoded_range_ns(chunk));
        FOR_EACH_PIECE (piece, chunk)
            if (piece->rule->target == PROFILE_WALL && piece_tells_time(chunk, piece))
                VEC_PUSH(&by_source[chunk->merged->source],
                         (TimeRange){ms.from - OVERHANG_MS, ms.to + OVERHANG_MS});
    }
    for (size_t s = 0; s < import->dataset->sources.count; s++)
        ranges_unite(&by_source[s], 0);
    return by_source;
}

void wall_coverage_free(TimeRanges *by_source, const Import *import)
{
    for (size_t s = 0; s < import->dataset->sources.count; s++)
        free(by_source[s].items);
    free(by_source);
}
