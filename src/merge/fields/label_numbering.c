#include "merge/fields/label_numbering.h"

#include "base/sort.h"
#include "merge/fields/peers.h"
#include "merge/fields/publishing.h"
#include "readers/field_rules.h"

typedef struct {
    Import *import;
    Labels stored, *final;
    Weight *set_weights;
    Arena scratch;
    /* By stored id. */
    uint32_t *final_fields, **final_values, *final_sets;
    VEC(Piece *) pieces;
} Numbering;

static void add_ports(Numbering *n)
{
    Labels *stored = &n->stored;
    bool *is_used = NEW_ARRAY(bool, stored->sets.count);
    for (size_t i = 0; i < stored->sets.count; i++)
        is_used[i] = n->set_weights[i].has_rows;
    for (uint32_t f = 0; f < stored->fields.count; f++) {
        const char *noun = stored->fields.items[f].stand_in;
        const char *name = noun ? stand_in_named(text_of(noun))->port_field : NULL;
        const Field *port = name ? labels_field_named(stored, text_of(name)) : NULL;
        if (port)
            peers_add_ports(stored, f, (uint32_t)(port - stored->fields.items), is_used,
                            &n->scratch);
    }
    free(is_used);
}

/* By field, then by value. */
static Weight **weigh_values(Numbering *n)
{
    const Labels *stored = &n->stored;
    Weight **weights = arena_zeroed(&n->scratch, stored->fields.count, sizeof(Weight *));
    for (size_t f = 0; f < stored->fields.count; f++)
        weights[f] =
            arena_zeroed(&n->scratch, stored->fields.items[f].values.count, sizeof(Weight));
    for (size_t s = 0; s < stored->sets.count; s++) {
        LabelSet set = stored->sets.items[s];
        for (size_t i = 0; i < set.count; i++)
            weight_add(&weights[set.items[i].field][set.items[i].value], &n->set_weights[s]);
    }
    return weights;
}

/* Only of fields that were asked for: a server's many ports are no news. */
static void note_folding(const Numbering *n, const Field *field, bool was_full)
{
    const FieldOptions *options = &n->import->options->fields;
    Notes *notes = &n->import->dataset->notes;
    if (!field->is_folded || !(field->is_asked_for || field_options_name(options, field->name)))
        return;
    if (was_full)
        notes_add(notes, NOTE_REMARK, "", 0,
                  "the field %.*s has over %d values, which all show as " FOLDED_VALUE
                  "; --where still finds any of them",
                  TEXT_ARGS(field->name), STORED_VALUE_LIMIT);
    else
        notes_add(
            notes, NOTE_REMARK, "", 0,
            "the field %.*s keeps its %d weightiest values, and the rest show as " FOLDED_VALUE,
            TEXT_ARGS(field->name), SHOWN_VALUE_LIMIT);
}

/* Adds the field to the final labels, if any row has it. */
static void number_field(Numbering *n, uint32_t id, const Weight *weights)
{
    Arena *storage = &n->import->dataset->storage;
    Field field = n->stored.fields.items[id];
    size_t count = field.values.count;
    Text *shown = field_publish(&field, weights, &n->import->options->fields, &n->scratch);
    note_folding(n, &field, n->stored.fields.items[id].is_folded);
    uint32_t *values = n->final_values[id] = arena_zeroed(&n->scratch, count, sizeof *values);
    Interner *texts = interner_new();
    for (size_t v = 0; v < count; v++)
        if (shown[v].data)
            values[v] = interner_add(texts, shown[v].data, shown[v].size);
    uint32_t *ranks = interner_ranks(texts);
    for (size_t v = 0; v < count; v++)
        if (shown[v].data)
            values[v] = ranks[values[v]];
    if (interner_count(texts)) {
        field.name = arena_copy(storage, field.name);
        field.values = interner_sorted(texts, ranks, storage);
        n->final_fields[id] = (uint32_t)n->final->fields.count;
        VEC_PUSH(&n->final->fields, field);
    }
    free(ranks);
    free(shown);
    interner_free(texts);
}

static void number_fields(Numbering *n)
{
    size_t count = n->stored.fields.count;
    n->final_fields = arena_zeroed(&n->scratch, count, sizeof(uint32_t));
    n->final_values = arena_zeroed(&n->scratch, count, sizeof(uint32_t *));
    Interner *names = interner_new();
    for (size_t f = 0; f < count; f++)
        interner_add(names, n->stored.fields.items[f].name.data,
                     n->stored.fields.items[f].name.size);
    uint32_t *ranks = interner_ranks(names), *order = NEW_ARRAY(uint32_t, count);
    for (uint32_t f = 0; f < count; f++)
        order[ranks[f]] = f;
    Weight **weights = weigh_values(n);
    for (size_t rank = 0; rank < count; rank++)
        number_field(n, order[rank], weights[order[rank]]);
    free(ranks);
    free(order);
    interner_free(names);
}

typedef struct {
    LabelSet set;
    size_t stored_id;
} SetEntry;

static int compare_sets(const void *left, const void *right)
{
    LabelSet a = ((const SetEntry *)left)->set, b = ((const SetEntry *)right)->set;
    for (size_t i = 0; i < LESSER(a.count, b.count); i++) {
        int order = label_compare(&a.items[i], &b.items[i]);
        if (order)
            return order;
    }
    return ORDER(a.count, b.count);
}

static void number_sets(Numbering *n)
{
    VEC(SetEntry) entries = {0};
    for (size_t s = 0; s < n->stored.sets.count; s++) {
        LabelSet set = n->stored.sets.items[s];
        if (s && !n->set_weights[s].has_rows)
            continue;
        Label *items = arena_zeroed(&n->scratch, set.count + 1, sizeof *items);
        for (size_t i = 0; i < set.count; i++)
            items[i] = (Label){n->final_fields[set.items[i].field],
                               n->final_values[set.items[i].field][set.items[i].value]};
        qsort(items, set.count, sizeof *items, label_compare);
        VEC_PUSH(&entries, (SetEntry){{items, set.count}, s});
    }
    VEC_SORT(&entries, compare_sets);
    n->final_sets = arena_zeroed(&n->scratch, n->stored.sets.count, sizeof(uint32_t));
    for (size_t i = 0; i < entries.count; i++) {
        const SetEntry *entry = &entries.items[i];
        if (!i || compare_sets(entry - 1, entry))
            VEC_PUSH(&n->final->sets, label_set_copy(&n->import->dataset->storage, entry->set));
        n->final_sets[entry->stored_id] = (uint32_t)n->final->sets.count - 1;
    }
    free(entries.items);
}

static void renumber_piece(void *context, size_t index, unsigned worker)
{
    const Numbering *n = context;
    Piece *piece = n->pieces.items[index];
    int64_t *sets = memory_bulk(piece->segment->count, sizeof *sets);
    segment_unpack_column(piece->segment, COLUMN_LABELS, sets);
    for (size_t i = 0; i < piece->segment->count; i++)
        sets[i] = n->final_sets[sets[i]];
    piece->segment = segment_replace_column(piece->segment, COLUMN_LABELS, sets);
    free(sets);
}

void labels_number(Import *import)
{
    Labels *labels = &import->dataset->labels;
    Numbering n = {import, *labels, labels, weigh_label_sets(import)};
    *labels = (Labels){0};
    add_ports(&n);
    number_fields(&n);
    number_sets(&n);
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece_has_labels(piece))
                VEC_PUSH(&n.pieces, piece);
    workers_run(import->workers, n.pieces.count, renumber_piece, &n);
    free((void *)n.pieces.items);
    free(n.set_weights);
    arena_release(&n.scratch);
    labels_release(&n.stored);
}
