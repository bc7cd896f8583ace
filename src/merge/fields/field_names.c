#include "merge/fields/field_names.h"

#include "base/nearest.h"

enum { LISTED_NAME_LIMIT = 40 };

static void add_names(Interner *names, Text list)
{
    for (Text name; name_list_next(&list, &name);)
        interner_add(names, name.data, name.size);
}

/* Frees the interner. */
static TextList sorted_names(Interner *names, Arena *storage)
{
    uint32_t *ranks = interner_ranks(names);
    TextList sorted = interner_sorted(names, ranks, storage);
    free(ranks);
    interner_free(names);
    return sorted;
}

void field_names_list_left_out(Import *import)
{
    Interner *names = interner_new();
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->table && piece->segment)
                add_names(names, piece->fields.left_out);
    import->dataset->labels.left_out = sorted_names(names, &import->dataset->storage);
}

static bool any_table_has(const Import *import, Text name, bool counts_context)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->table && (counts_context || kind_is_profile(piece->table->kind)) &&
                piece_has_dimension(piece, name))
                return true;
    return false;
}

/* Also those that no table takes. */
static bool any_piece_has(const Import *import, Text name)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece_has_dimension(piece, name))
                return true;
    return false;
}

static void append_choices(Buffer *out, const Import *import, Text typed)
{
    Interner *names = interner_new();
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c]) {
            add_names(names, piece->fields.all);
            add_names(names, piece->fields.derived);
        }
    Arena storage = {0};
    TextList sorted = sorted_names(names, &storage);
    size_t count = sorted.count;
    Nearest nearest = {typed};
    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, sorted.items[i]);
    for (DimensionKind kind = DIMENSION_THREAD; kind < DIMENSION_FIELD; kind++)
        nearest_offer(&nearest, text_of(DIMENSION_NAMES[kind]));
    if (nearest.name.size && !text_equal(nearest.name, typed))
        buffer_printf(out, " (did you mean %.*s?)", TEXT_ARGS(nearest.name));
    buffer_string(out, "; besides thread, pool, state, source and class, there is");
    for (size_t i = 0; i < LESSER(count, LISTED_NAME_LIMIT); i++)
        buffer_printf(out, "%s %.*s", i ? "," : ":", TEXT_ARGS(sorted.items[i]));
    if (count > LISTED_NAME_LIMIT)
        buffer_printf(out, " and %zu more", count - LISTED_NAME_LIMIT);
    buffer_string(out, count ? "" : " no field");
    free(sorted.items);
    arena_release(&storage);
}

static void explain_absence(Error *err, const Import *import, const char *option, Text name)
{
    const TableList *profiles = &import->dataset->profiles;
    const ImportOptions *options = import->options;
    bool is_of_one = profiles->count == 1 &&
                     (options->profiles || options->events.count || any_piece_has(import, name));
    Buffer text = {0};
    buffer_printf(&text, "%s: no event ", option);
    if (any_table_has(import, name, true))
        buffer_string(&text, "of a profile ");
    else if (is_of_one)
        buffer_printf(&text, "of the %.*s profile ", TEXT_ARGS(profiles->items->key));
    buffer_printf(&text, "has '%.*s'", TEXT_ARGS(name));
    if (!any_piece_has(import, name))
        append_choices(&text, import, name);
    error_set(err, "%s", buffer_as_string(&text));
    free(text.data);
}

bool field_names_check(Import *import, Error *err)
{
    const FieldOptions *options = &import->options->fields;
    for (size_t i = 0; i < field_options_needed_count(options); i++) {
        Text name = field_options_needed(options, i);
        bool is_split = i < options->by.count;
        if (!any_table_has(import, name, is_split)) {
            explain_absence(err, import, is_split ? "--by" : "--where", name);
            return false;
        }
    }
    for (size_t i = 0; i < options->kept.count; i++) {
        if (any_table_has(import, options->kept.items[i], true))
            continue;
        Error what;
        explain_absence(&what, import, "--field", options->kept.items[i]);
        notes_add(&import->dataset->notes, NOTE_REMARK, "", (int64_t)i, "%s", what.message);
    }
    return true;
}
