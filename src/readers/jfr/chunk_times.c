#include "readers/jfr/chunk_times.h"

#include "base/sort.h"
#include "formats/jfr/event_reader.h"

enum {
    LONGEST_SILENCE_SECONDS = 3600,
    FEWEST_BEATS = 3,
    MOST_MISSED_BEATS = 3,
    /* Events reach the file a buffer at a time, so these hold the start of the busiest ones. */
    EARLY_EVENTS = 8192,
};
#define IDLE_LOAD 0.011
enum { START, DURATION, USER, SYSTEM, SAMPLES };

static JfrPlan *start_events(JfrEventReader *reader, const JfrChunk *chunk, const JfrType *type)
{
    JfrPlan *plan = jfr_event_reader_start(reader, chunk, type);
    jfr_plan_bind(plan, START, "startTime", JFR_INTEGER);
    return plan;
}

static int64_t start_of(const JfrEventReader *reader)
{
    return jfr_ticks_since_start(&reader->chunk->header, reader->values[START].integer);
}

static int compare_loads(const void *left, const void *right)
{
    return ORDER(((const LoadReading *)left)->ticks, ((const LoadReading *)right)->ticks);
}

static void read_loads(DecodedChunk *decoded, const JfrChunk *chunk)
{
    JfrEventReader reader;
    JfrPlan *plan = start_events(&reader, chunk, jfr_type_named(&chunk->metadata, "jdk.CPULoad"));
    jfr_plan_bind(plan, USER, "jvmUser", JFR_REAL);
    jfr_plan_bind(plan, SYSTEM, "jvmSystem", JFR_REAL);
    while (jfr_event_reader_next(&reader)) {
        double share = reader.values[USER].real + reader.values[SYSTEM].real;
        if (start_of(&reader) >= 0)
            VEC_PUSH(&decoded->loads,
                     (LoadReading){start_of(&reader), share > 0 ? LESSER(share, 1) : 0});
    }
    VEC_SORT(&decoded->loads, compare_loads);
    if (decoded->loads.count < FEWEST_BEATS)
        return;
    size_t count = decoded->loads.count - 1;
    SortItem *gaps = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < count; i++)
        gaps[i].key = decoded->loads.items[i + 1].ticks - decoded->loads.items[i].ticks;
    sort_by_key(gaps, NULL, count);
    decoded->heartbeat_ticks = gaps[(count - 1) / 2].key;
    free(gaps);
}

static void read_losses(DecodedChunk *decoded, const JfrChunk *chunk)
{
    JfrEventReader reader;
    start_events(&reader, chunk, jfr_type_named(&chunk->metadata, "jdk.DataLoss"));
    while (jfr_event_reader_next(&reader))
        VEC_PUSH(&decoded->loss_ticks, start_of(&reader));
}

/* async-profiler starts a chunk's time before it writes out the last one's constants, and drops
 * every event meanwhile. Its first chunk, which has the settings, follows no such pause. */
static void find_resumption(DecodedChunk *decoded, const JfrChunk *chunk)
{
    if (decoded->producer != PRODUCER_ASPROF || decoded->settings.count || decoded->has_identity)
        return;
    double first = -1;
    for (size_t t = 0; t < chunk->metadata.type_count; t++) {
        const JfrType *type = &chunk->metadata.types[t];
        if (!jfr_chunk_events(chunk, type)->count || !event_rule_targets(type->name))
            continue;
        JfrEventReader reader;
        JfrPlan *plan = start_events(&reader, chunk, type);
        jfr_plan_bind(plan, DURATION, "duration", JFR_INTEGER);
        jfr_plan_bind(plan, SAMPLES, "samples", JFR_INTEGER);
        while (reader.next < EARLY_EVENTS && jfr_event_reader_next(&reader)) {
            /* An event is written at its end, and a batch of samples may start in the pause. */
            double written = (double)start_of(&reader) + (double)reader.values[DURATION].integer;
            if (written >= 0 && reader.values[SAMPLES].integer <= 1 &&
                (first < 0 || written < first))
                first = written;
        }
    }
    /* Writing takes CPU. An idle process was merely silent until the first reading of its load. */
    const LoadReading *load = decoded->loads.items;
    if (load && first >= (double)load->ticks && load->share <= IDLE_LOAD)
        return;
    decoded->resumed_ticks = (int64_t)CLAMP(first, 0, 1e18);
}

/* Ticks from the chunk's start to its last event, leaving out wild ones after a long silence. */
static int64_t last_event_ticks(const JfrChunk *chunk)
{
    double longest_silence = (double)chunk->header.ticks_per_second * LONGEST_SILENCE_SECONDS;
    int64_t last = 0;
    VEC(int64_t) later = {0}; /* those that a silence may part from the others */
    for (size_t t = 0; t < chunk->metadata.type_count; t++) {
        const JfrType *type = &chunk->metadata.types[t];
        const JfrEvents *events = jfr_chunk_events(chunk, type);
        if (jfr_type_by_id(&chunk->metadata, type->id) != type || !type->field_count ||
            !text_is(type->fields[0].name, "startTime"))
            continue;
        for (size_t i = 0; i < events->count; i++) {
            Cursor in = jfr_event_payload(chunk, events->items[i]);
            int64_t ticks = jfr_ticks_since_start(&chunk->header, (int64_t)cursor_varint(&in));
            if (ticks > last && (double)(ticks - last) > longest_silence)
                VEC_PUSH(&later, ticks);
            else
                last = GREATER(last, ticks);
        }
    }
    sort_words(later.items, NULL, later.count, 0);
    for (size_t i = 0; i < later.count && (double)(later.items[i] - last) <= longest_silence; i++)
        last = GREATER(last, later.items[i]);
    free(later.items);
    return last;
}

/* Checkpoints and the heartbeat show cheaply whether all events are worth a look. */
static void find_end(DecodedChunk *decoded, const JfrChunk *chunk)
{
    Outline *outline = &decoded->outline;
    double ticks_per_ns = (double)outline->ticks_per_second / SECOND_NS;
    if (outline->duration_ns == 0) {
        double ns = (double)last_event_ticks(chunk) / ticks_per_ns;
        outline->duration_ns = (int64_t)LESSER(ns, (double)DURATION_LIMIT_NS) + 1;
        return;
    }
    int64_t seen = decoded->producer == PRODUCER_JDK ? chunk->last_checkpoint_ticks : 0;
    if (decoded->heartbeat_ticks)
        seen = GREATER(seen, decoded->loads.items[decoded->loads.count - 1].ticks);
    double end = (double)outline->duration_ns * ticks_per_ns, clearly_after = end * 1.01;
    double clearly_before =
        decoded->heartbeat_ticks ? end - MOST_MISSED_BEATS * (double)decoded->heartbeat_ticks : 0;
    if (!outline_is_whole(outline) || chunk->unread_bytes ||
        ((double)seen <= clearly_after && (double)seen >= clearly_before))
        return;
    int64_t last = last_event_ticks(chunk);
    if ((double)seen > clearly_after ? (double)last > clearly_after : (double)last < clearly_before)
        decoded->end_ticks = GREATER(seen, last) + 1;
}

void chunk_times_read(DecodedChunk *decoded, const JfrChunk *chunk)
{
    read_loads(decoded, chunk);
    read_losses(decoded, chunk);
    find_resumption(decoded, chunk);
    find_end(decoded, chunk);
}
