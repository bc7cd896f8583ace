#include "merge/coverage.h"

/* A thread's buffer holds what it wrote since the last flush, which comes once a second. */
#define LOST_BUFFER_NS SECOND_NS
/* async-profiler tracks 1024 objects, and stops adding once it has found them all in use. */
enum { NEARLY_ALL_LIVE_SLOTS = 920 };

/* What one source has of one profile, as a bit for each producer. */
typedef struct {
    unsigned with_rows;
    TimeRanges holes_ms;
} Witness;

typedef struct {
    Table *profile;
    Witness *sources;
} Survey;

static size_t rows_in(const DecodedChunk *chunk, const Table *profile, bool dropped_too)
{
    size_t count = 0;
    FOR_EACH_PIECE (piece, chunk)
        if (piece->table == profile && (dropped_too || piece_has_rows(piece)))
            count += piece->segment->count;
    return count;
}

static bool comes_from_traces(TableKind kind)
{
    return kind == PROFILE_TRACE || kind == PROFILE_REQUESTS;
}

/* Whether the recorder was looking, although the source has no such event. */
static bool was_watching(const DecodedChunk *chunk, TableKind kind)
{
    /* async-profiler has one switch for CPU and wall clock, and one for all parks. The JDK's method
     * traces are on, but without any method. */
    bool is_switched_on = chunk->merged->settings_chunk->enabled_targets & TARGET_BIT(kind);
    if (chunk->producer == PRODUCER_JDK)
        return is_switched_on && kind != PROFILE_WALL && !comes_from_traces(kind);
    return is_switched_on && !kind_is_timed(kind) && kind != PROFILE_WAIT &&
           kind != PROFILE_REQUESTS;
}

static bool covers(const Survey *s, const DecodedChunk *chunk)
{
    const Witness *source = &s->sources[chunk->merged->source];
    const DecodedChunk *settings = chunk->merged->settings_chunk;
    TableKind kind = s->profile->kind;
    if (source->with_rows & 1u << chunk->producer)
        return kind == PROFILE_REQUESTS || rows_in(chunk, s->profile, false) ||
               !(settings->disabled_targets & ~settings->enabled_targets & TARGET_BIT(kind));
    return !source->with_rows && was_watching(chunk, kind);
}

static void note_threshold(Table *profile, int64_t ns)
{
    profile->shortfalls |= ns ? SHORTFALL_THRESHOLD : 0;
    if (ns && (!profile->threshold_ns || ns < profile->threshold_ns))
        profile->threshold_ns = ns;
}

static void find_shortfalls(const Survey *s, const DecodedChunk *chunk)
{
    Table *profile = s->profile;
    TableKind kind = profile->kind;
    bool is_jdk = chunk->producer == PRODUCER_JDK, has_samples = false;
    for (const EventRule *rule = EVENT_RULES; rule < EVENT_RULES + EVENT_RULE_COUNT; rule++)
        if (is_jdk && rule->target == kind && kind != PROFILE_REQUESTS &&
            TABLE_TRAITS[kind].spread == SPREAD_EVEN)
            note_threshold(profile, decoded_time_setting(chunk, rule->type, "threshold"));
    FOR_EACH_PIECE (piece, chunk)
        if (is_jdk && kind == PROFILE_REQUESTS && piece->table == profile)
            note_threshold(profile, decoded_time_setting(chunk, piece->type.data, "threshold"));
    if (comes_from_traces(kind)) {
        /* Such as "my.Class.method:10ms". */
        const char *colon = strrchr(decoded_setting(chunk, "jdk.MethodTrace", "trace").data, ':');
        profile->shortfalls |= colon && strtol(colon + 1, NULL, 10) ? SHORTFALL_THRESHOLD : 0;
    }
    FOR_EACH_PIECE (piece, chunk)
        has_samples |= text_is(piece->type, "datadog.ExceptionSample");
    if (kind == PROFILE_EXCEPTIONS && is_jdk && !has_samples &&
        chunk->merged->settings_chunk->disabled_targets & TARGET_BIT(kind))
        profile->shortfalls |= SHORTFALL_ONLY_ERRORS;
    if ((kind == PROFILE_LOCK || kind == PROFILE_WAIT) && chunk->has_virtual_threads) {
        if (!chunk->merged->settings_chunk->traces_parks)
            profile->shortfalls |= SHORTFALL_VIRTUAL;
        else if (kind == PROFILE_LOCK)
            profile->shortfalls |= SHORTFALL_VIRTUAL_MONITORS;
    }
    if (kind == PROFILE_LIVE && chunk->producer == PRODUCER_ASPROF &&
        rows_in(chunk, profile, true) >= NEARLY_ALL_LIVE_SLOTS)
        profile->shortfalls |= SHORTFALL_TABLE_FULL;
    if (kind == CONTEXT_COLLECTIONS && !is_jdk && rows_in(chunk, profile, false))
        profile->shortfalls |= SHORTFALL_POLLED;
    if (chunk->loss_ticks.count)
        profile->shortfalls |= SHORTFALL_LOST;
}

static void add_chunk(Survey *s, const DecodedChunk *chunk)
{
    TimeRanges *holes_ms = &s->sources[chunk->merged->source].holes_ms;
    TimeRange own = range_in_ms(decoded_recorded_ns(chunk)),
              pause = {range_in_ms(decoded_range_ns(chunk)).from, own.from};
    VEC_PUSH(&s->profile->recorded_ms.items[chunk->merged->source], own);
    /* Another recorder's events gave way to this one's for all of its chunk. */
    if (range_length(pause) > SHORTEST_BREAK_MS && kind_is_builtin_profile(s->profile->kind))
        VEC_PUSH(holes_ms, pause);
    for (size_t i = 0; i < chunk->loss_ticks.count; i++) {
        int64_t ns = decoded_time_ns(chunk, chunk->loss_ticks.items[i]);
        VEC_PUSH(holes_ms, range_in_ms((TimeRange){ns - LOST_BUFFER_NS, ns}));
    }
    /* Any event type counts what was recorded, and a track is no total. */
    if (kind_is_builtin_profile(s->profile->kind) || kind_is_supplement(s->profile->kind))
        find_shortfalls(s, chunk);
}

static void cover_profile(Import *import, Table *profile)
{
    size_t source_count = import->dataset->sources.count;
    Survey s = {profile, NEW_ARRAY(Witness, source_count)};
    while (profile->recorded_ms.count < source_count)
        VEC_PUSH(&profile->recorded_ms, (TimeRanges){0});
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        s.sources[chunk->merged->source].with_rows |= (rows_in(chunk, profile, false) > 0u)
                                                      << chunk->producer;
    }
    for (size_t c = 0; c < import->chunks.count; c++)
        if (covers(&s, import->chunks.items[c]))
            add_chunk(&s, import->chunks.items[c]);
    for (size_t i = 0; i < import->merged->holes.count; i++) {
        const Hole *hole = &import->merged->holes.items[i];
        /* Rounded inwards, so that the events at its ends lie in recorded time. */
        TimeRange ms = {floor_divide(hole->ns.from, MS_NS) + 1, floor_divide(hole->ns.to, MS_NS)};
        if (hole->profile == profile)
            VEC_PUSH(&s.sources[hole->source].holes_ms, ms);
    }
    for (size_t i = 0; i < source_count; i++) {
        TimeRanges chunks = profile->recorded_ms.items[i];
        ranges_unite(&chunks, SHORTEST_BREAK_MS);
        ranges_unite(&s.sources[i].holes_ms, 0);
        profile->recorded_ms.items[i] = ranges_without(&chunks, &s.sources[i].holes_ms);
        free(chunks.items);
        free(s.sources[i].holes_ms.items);
    }
    free(s.sources);
}

void coverage_find(Import *import)
{
    Dataset *dataset = import->dataset;
    for (size_t i = 0; i < dataset->profiles.count; i++)
        cover_profile(import, &dataset->profiles.items[i]);
    for (size_t i = 0; i < dataset->context.count; i++)
        cover_profile(import, &dataset->context.items[i]);
    for (size_t c = 0; c < import->chunks.count; c++) {
        const DecodedChunk *chunk = import->chunks.items[c];
        if (chunk->loss_ticks.count)
            notes_add(&dataset->notes, NOTE_REMARK, chunk->file.data, chunk->outline.offset,
                      "the JVM could not write events fast enough, and dropped %zu buffers of "
                      "them; a larger `memorysize` in -XX:FlightRecorderOptions helps",
                      chunk->loss_ticks.count);
    }
}

void coverage_explain(Buffer *out, const Table *profile)
{
    static const struct {
        Shortfall shortfall;
        const char *sentence;
    } reasons[] = {
        {SHORTFALL_THROTTLED, "The recorder's rate limit dropped events."},
        {SHORTFALL_POLLED, "async-profiler tells of one collection a second at most."},
        {SHORTFALL_SAMPLED, "Spans seem to have been kept only when a sample fell in them, so "
                            "short ones are missing and percentiles are too high."},
        {SHORTFALL_UNTIMED, "Datadog keeps only some endpoints, and not their durations: here a "
                            "request starts at its first sample."},
        {SHORTFALL_LOST, "The recorder lost events."},
        {SHORTFALL_VIRTUAL, "A virtual thread that parks, as on a ReentrantLock, leaves no event."},
        {SHORTFALL_VIRTUAL_MONITORS, "A virtual thread that waits for a monitor leaves no event."},
        {SHORTFALL_UNMOUNTED,
         "Wall-clock samples miss a virtual thread while it waits off its carrier."},
        {SHORTFALL_FEW_RUNNING,
         "The JDK samples only Java code, and five running threads at most."},
        {SHORTFALL_NO_RUNNING,
         "Running time is missing: there are no CPU samples with a known interval."},
        {SHORTFALL_ONLY_ERRORS, "Only Errors were recorded; `exceptions=all` records the others."},
        {SHORTFALL_TABLE_FULL, "async-profiler tracks 1024 objects at most; a larger `--alloc` "
                               "interval makes them go further."},
    };
    size_t start = out->size;
    if (profile->shortfalls & SHORTFALL_THRESHOLD) {
        buffer_string(out, "What took less than ");
        if (profile->threshold_ns)
            units_append(out, (double)profile->threshold_ns, UNIT_NS);
        buffer_string(out, profile->threshold_ns ? "" : "the threshold");
        buffer_string(out, " is missing.");
    }
    for (size_t i = 0; i < LENGTH(reasons); i++)
        if (profile->shortfalls & reasons[i].shortfall)
            buffer_printf(out, "%s%s", out->size > start ? " " : "", reasons[i].sentence);
}
