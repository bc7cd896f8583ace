#include "merge/fields/publishing.h"

#include "base/sort.h"
#include "readers/field_rules.h"

typedef struct {
    Text text;
    uint32_t id;
    bool is_wanted; /* by --where */
    double share;
    int64_t first_ms;
} Candidate;

/* Time comes before text, so that a stand-in's number tells nothing of its value. */
static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    int order = ORDER(b->is_wanted, a->is_wanted);
    order = order ? order : ORDER(b->share, a->share);
    order = order ? order : ORDER(a->first_ms, b->first_ms);
    return order ? order : text_compare(a->text, b->text);
}

static Text spell_stand_in(const char *noun, size_t number, Text value, Arena *storage)
{
    const char *separator = memchr(value.data, STAND_IN_SEPARATOR, value.size);
    Text shown = {value.data, separator ? (size_t)(separator - value.data) : 0};
    Buffer text = {0};
    buffer_printf(&text, shown.size ? "%s %zu (%.*s)" : "%s %zu%.*s", noun, number,
                  TEXT_ARGS(shown));
    Text kept = arena_copy(storage, buffer_as_text(&text));
    free(text.data);
    return kept;
}

Text *field_publish(Field *field, const Weight *weights, const FieldOptions *options,
                    Arena *storage)
{
    Weight whole = {0};
    for (size_t id = 0; id < field->values.count; id++)
        weight_add(&whole, &weights[id]);
    VEC(Candidate) candidates = {0};
    for (uint32_t id = 0; id < field->values.count; id++) {
        Text text = field->values.items[id];
        if (weights[id].has_rows)
            VEC_PUSH(
                &candidates,
                (Candidate){text, id,
                            field_options_want(options, field->name, text, field->holds_classes),
                            weight_share(&weights[id], &whole), weights[id].first_ms});
    }
    VEC_SORT(&candidates, compare_candidates);
    size_t limit = field->is_folded ? 0 : SHOWN_VALUE_LIMIT;
    field->is_folded = false;
    Text *shown = NEW_ARRAY(Text, field->values.count);
    for (size_t rank = 0; rank < candidates.count; rank++) {
        const Candidate *own = &candidates.items[rank];
        bool folds = rank >= limit && !own->is_wanted;
        field->is_folded |= folds;
        shown[own->id] = folds ? text_of(FOLDED_VALUE)
                         : field->stand_in
                             ? spell_stand_in(field->stand_in, rank + 1, own->text, storage)
                             : own->text;
    }
    free(candidates.items);
    return shown;
}
