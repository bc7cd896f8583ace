#include "output/page/payload.h"

#include "output/escape.h"
#include "output/gzip.h"
#include "output/page/block.h"
#include "output/page/manifest.h"
#include "output/page/streams.h"

enum {
    ROWS_PER_PART = 1 << 16,
    STACKS_PER_PART = 80000,
    /* Varints have few repeats for deflate to find; names have many, and are small. */
    NUMBERS_LEVEL = 1,
    NAMES_LEVEL = 4,
};

typedef struct {
    Block block;
    Rows values;
    Buffer plain, packed;
    char own_cache_lines[128];
} Scratch;

typedef struct {
    const Dataset *dataset;
    Payload parts;
    VEC(Part *) work;
    Scratch *scratch;
    Workers *workers;
    Findings findings;
} Encoder;

static void compress_part(Part *part, Scratch *scratch)
{
    gzip_append(&scratch->packed, buffer_as_text(&scratch->plain),
                part->kind <= PART_SYMBOLS ? NAMES_LEVEL : NUMBERS_LEVEL);
    base64_append(&part->base64, scratch->packed.data, scratch->packed.size);
    scratch->plain.size = scratch->packed.size = 0;
}

static void encode_rows(const Dataset *dataset, Part *part, Scratch *scratch)
{
    const Table *profile = part->profile;
    Segment *const *segments = profile->segments.items + part->first;
    size_t count = part->end - part->first;
    for (size_t s = 0; s < count; s++) {
        for (size_t m = 0; m < profile->measure_count; m++) {
            const int64_t *values =
                dataset_values(dataset, profile->measures[m], segments[s], &scratch->values);
            int64_t total = part->totals[m];
            for (size_t i = 0; i < segments[s]->count; i++)
                total = add_saturating(total, values[i]);
            part->totals[m] = total;
        }
    }
    block_load(&scratch->block, dataset, profile, segments, count);
    part->time_ms = block_write(&scratch->plain, &scratch->block, dataset->resolution_ms);
}

static void encode_part(void *context, size_t index, unsigned worker)
{
    Encoder *encoder = context;
    Part *part = encoder->work.items[index];
    Scratch *scratch = &encoder->scratch[worker];
    if (part->kind == PART_MANIFEST) {
        encoder->findings = findings_make(encoder->dataset, encoder->workers);
        return;
    }
    if (part->kind == PART_SYMBOLS)
        streams_symbols(&scratch->plain, encoder->dataset);
    else if (part->kind == PART_STACKS)
        part->item_count = streams_stacks(&scratch->plain, encoder->dataset, part->profile,
                                          part->first, part->end);
    else
        encode_rows(encoder->dataset, part, scratch);
    compress_part(part, scratch);
}

static void plan_rows(Payload *parts, const Table *profile)
{
    Part rows = {.kind = PART_ROWS, .profile = profile};
    for (size_t i = 0; i < profile->segments.count; i++) {
        rows.item_count += profile->segments.items[i]->count;
        rows.end = i + 1;
        if (i + 1 == profile->segments.count ||
            rows.item_count + profile->segments.items[i + 1]->count > ROWS_PER_PART) {
            VEC_PUSH(parts, rows);
            rows.first = i + 1;
            rows.item_count = 0;
        }
    }
}

static void plan_stacks(Payload *parts, const Table *profile)
{
    Part stacks = {.kind = PART_STACKS, .profile = profile};
    size_t taken = 0;
    FOR_EACH_ID (id, &profile->stacks) {
        if (++taken % STACKS_PER_PART && taken < profile->stacks.count)
            continue;
        stacks.first = stacks.end;
        stacks.end = id + 1;
        VEC_PUSH(parts, stacks);
    }
}

/* In the order that the page needs them. */
static void plan_profile(Payload *parts, const Dataset *dataset, const Table *profile)
{
    plan_rows(parts, profile);
    plan_stacks(parts, profile);
}

Payload payload_encode(const Dataset *dataset, const PageOptions *options, Workers *workers)
{
    Encoder encoder = {.dataset = dataset,
                       .scratch = NEW_ARRAY(Scratch, workers_count(workers)),
                       .workers = workers};
    VEC_PUSH(&encoder.parts, (Part){.kind = PART_MANIFEST});
    VEC_PUSH(&encoder.parts, (Part){.kind = PART_SYMBOLS});
    for (size_t i = 0; i < dataset->context.count; i++)
        if (TABLE_TRAITS[dataset->context.items[i].kind].is_track)
            plan_profile(&encoder.parts, dataset, &dataset->context.items[i]);
    for (size_t i = 0; i < dataset->profiles.count; i++)
        plan_profile(&encoder.parts, dataset, &dataset->profiles.items[i]);
    /* The parts that take longest start first. */
    for (PartKind kind = PART_MANIFEST; kind <= PART_ROWS; kind++)
        for (size_t i = 0; i < encoder.parts.count; i++)
            if (encoder.parts.items[i].kind == kind)
                VEC_PUSH(&encoder.work, &encoder.parts.items[i]);
    workers_run(workers, encoder.work.count, encode_part, &encoder);

    manifest_write(&encoder.scratch->plain, dataset, options, &encoder.parts, &encoder.findings);
    findings_release(&encoder.findings);
    compress_part(&encoder.parts.items[0], encoder.scratch);
    for (unsigned i = 0; i < workers_count(workers); i++) {
        block_release(&encoder.scratch[i].block);
        rows_release(&encoder.scratch[i].values);
        free(encoder.scratch[i].plain.data);
        free(encoder.scratch[i].packed.data);
    }
    free(encoder.scratch);
    free((void *)encoder.work.items);
    return encoder.parts;
}

void payload_release(Payload *payload)
{
    for (size_t i = 0; i < payload->count; i++)
        free(payload->items[i].base64.data);
    free(payload->items);
    *payload = (Payload){0};
}
