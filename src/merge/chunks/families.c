#include "merge/chunks/families.h"

#include "base/sort.h"

/* Two recorders of one process start and stop a moment apart. */
#define OVERHANG_NS SECOND_NS

static bool run_samples_wall_clock(const DecodedChunk *first)
{
    for (const DecodedChunk *chunk = first; chunk; chunk = chunk->merged->successor) {
        if (chunk->has_default_state ||
            text_is(decoded_setting(chunk, "jdk.ActiveRecording", "event"), "wall"))
            return true;
        FOR_EACH_PIECE (piece, chunk)
            if (piece->rule->target == TARGET_CPU_OR_WALL &&
                segment_range(piece->segment, COLUMN_STATE).most == STATE_SLEEPING)
                return true;
    }
    return false;
}

void families_settle_engines(Import *import)
{
    for (size_t i = 0; i < import->chunks.count; i++) {
        DecodedChunk *first = import->chunks.items[i];
        if (first->merged->predecessor)
            continue;
        unsigned target = run_samples_wall_clock(first) ? PROFILE_WALL : PROFILE_CPU;
        for (DecodedChunk *chunk = first; chunk; chunk = chunk->merged->successor) {
            if (chunk->unread_targets & TARGET_BIT(TARGET_CPU_OR_WALL))
                chunk->unread_targets |= TARGET_BIT(target);
            FOR_EACH_PIECE (piece, chunk)
                if (piece->rule->target == TARGET_CPU_OR_WALL)
                    piece->rule = event_rule_find(piece->type, target);
        }
    }
}

/* Lower is better. Within a family, a profiler's own events beat the JDK's copies of them. */
static unsigned rank_of(const DecodedChunk *chunk, const Piece *piece)
{
    return piece->rule->family ? 2 * piece->rule->family + (chunk->producer == PRODUCER_JDK) : 0;
}

static unsigned best_rank(const DecodedChunk *chunk, unsigned target)
{
    unsigned best = UINT32_MAX;
    FOR_EACH_PIECE (piece, chunk)
        if (piece->rule->target == target && rank_of(chunk, piece))
            best = LESSER(best, rank_of(chunk, piece));
    return best;
}

static void drop_rows_in(DecodedChunk *chunk, Piece *piece, TimeRange covered, Rows *rows)
{
    TimeRange own = decoded_range_ns(chunk);
    if (covered.from - OVERHANG_NS <= own.from)
        covered.from = INT64_MIN;
    if (covered.to + OVERHANG_NS >= own.to)
        covered.to = INT64_MAX;
    decoded_rows(chunk, piece, rows);
    for (size_t i = 0; i < rows->count; i++)
        if (rows->column[COLUMN_START][i] >= covered.from &&
            rows->column[COLUMN_START][i] < covered.to)
            rows->column[COLUMN_COUNT][i] = 0;
    decoded_update(piece, rows);
}

static void yield_to(DecodedChunk *chunk, const DecodedChunk *rival, Rows *rows)
{
    FOR_EACH_PIECE (piece, chunk)
        if (rank_of(chunk, piece) > best_rank(rival, piece->rule->target))
            drop_rows_in(chunk, piece, decoded_range_ns(rival), rows);
}

static bool has_rivals_within(const DecodedChunk *chunk)
{
    unsigned seen[TARGET_LIMIT] = {0};
    FOR_EACH_PIECE (piece, chunk) {
        unsigned rank = rank_of(chunk, piece), *first = &seen[piece->rule->target];
        if (rank && *first && rank != *first)
            return true;
        *first = GREATER(*first, rank);
    }
    return false;
}

void families_choose(Import *import)
{
    Rows rows = {0};
    DecodedChunk **chunks = import->chunks.items;
    for (size_t i = 0; i < import->chunks.count; i++) {
        if (has_rivals_within(chunks[i]))
            yield_to(chunks[i], chunks[i], &rows);
        const Outline *outline = &chunks[i]->outline;
        for (size_t j = i + 1;
             j < import->chunks.count && chunks[j]->side == chunks[i]->side &&
             chunks[j]->outline.start_ns < outline->start_ns + outline->duration_ns;
             j++) {
            if (chunks[i]->merged->source == chunks[j]->merged->source &&
                chunks[i]->producer != chunks[j]->producer) {
                yield_to(chunks[i], chunks[j], &rows);
                yield_to(chunks[j], chunks[i], &rows);
            }
        }
    }
    rows_release(&rows);
}
