#include "merge/catalogue.h"

#include "base/sort.h"
#include "merge/busy/busy_table.h"
#include "merge/coverage.h"
#include "merge/estimates/weights.h"

/* Unasked, a page offers no more event types than this. The JDK has about 40 with stacks. */
enum { OFFERED_EVENT_LIMIT = 200 };

static int compare_profiles(const void *left, const void *right)
{
    const Table *a = left, *b = right;
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : text_compare(a->key, b->key);
}

static Table table_of_kind(TableKind kind)
{
    return (Table){kind, text_of(TABLE_TRAITS[kind].flag), text_of(TABLE_TRAITS[kind].title)};
}

static Table profile_for(const Piece *piece)
{
    TableKind kind = (TableKind)piece->rule->target;
    return kind == PROFILE_EVENT ? (Table){kind, piece->type, piece->type} : table_of_kind(kind);
}

static Table *find_profile(const Dataset *dataset, Table wanted)
{
    if (!dataset->profiles.count)
        return NULL;
    return bsearch(&wanted, dataset->profiles.items, dataset->profiles.count, sizeof wanted,
                   compare_profiles);
}

/* The profiles that were asked for; 0 for all. */
static TargetSet wanted_profiles(const Import *import)
{
    const TargetSet wall = TARGET_BIT(PROFILE_WALL);
    if (!import->options->prefers_wall)
        return import->options->profiles;
    TargetSet held = 0;
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            held |= TARGET_BIT(piece->rule->target);
    return held & wall || !(held & TARGET_BIT(PROFILE_CPU)) ? wall : TARGET_BIT(PROFILE_CPU);
}

static bool is_wanted(const ImportOptions *options, TargetSet wanted, const Piece *piece)
{
    if (piece->rule->target == PROFILE_EVENT)
        return options->events.count || piece->has_stacks;
    if (piece->rule->target == PROFILE_REQUESTS)
        return options_want_derived(options, PROFILE_REQUESTS);
    return kind_is_profile(piece->rule->target) &&
           (wanted & TARGET_BIT(piece->rule->target) || !(wanted || options->events.count));
}

/* Whether it has all that --where and --by name, one of which not every event has. */
static bool is_implied(const FieldOptions *fields, const Piece *piece)
{
    bool is_choosy = false;
    for (size_t i = 0; i < field_options_needed_count(fields); i++) {
        DimensionKind kind = dimension_kind_named(field_options_needed(fields, i));
        is_choosy |= kind == DIMENSION_FIELD || kind == DIMENSION_CLASS;
    }
    /* The recorder's own bookkeeping has fields with common names, such as `name` and `value`. */
    bool is_bookkeeping = piece->rule->target == PROFILE_EVENT && !piece->has_stacks &&
                          text_starts_with(piece->type, "jdk.");
    return is_choosy && !is_bookkeeping && kind_is_profile(piece->rule->target) &&
           !kind_is_derived(piece->rule->target) && piece_has_needed_dimensions(piece, fields);
}

/* With none named, a format of one profile takes the first that --where and --by imply. */
static void list_profiles(Import *import, TargetSet wanted)
{
    const ImportOptions *options = import->options;
    TableList *profiles = &import->dataset->profiles;
    for (size_t c = 0; !wanted && !options->events.count && c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (is_implied(&options->fields, piece))
                VEC_PUSH(profiles, profile_for(piece));
    if (profiles->count && !options->every_profile)
        return;
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (is_wanted(options, wanted, piece))
                VEC_PUSH(profiles, profile_for(piece));
    if (options_want_derived(options, PROFILE_BUSY) && busy_table_is_possible(import, wanted))
        VEC_PUSH(profiles, table_of_kind(PROFILE_BUSY));
}

static void add_members_of_busy(Import *import)
{
    Dataset *dataset = import->dataset;
    for (size_t c = 0; dataset_find(dataset, PROFILE_BUSY) && c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c]) {
            unsigned kind = piece->rule->target;
            if (!(BUSY_MEMBERS & TARGET_BIT(kind)) || dataset_find(dataset, (TableKind)kind))
                continue;
            Table member = profile_for(piece);
            member.is_only_a_member = true;
            VEC_PUSH(&dataset->profiles, member);
        }
    VEC_SORT(&dataset->profiles, compare_profiles);
}

/* The profile of a type that marks requests has a row for each. */
static void mark_request_tables(Import *import)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c]) {
            if (piece->rule->target != PROFILE_REQUESTS)
                continue;
            Table twin = event_rule_find(piece->type, PROFILE_TRACE)
                             ? table_of_kind(PROFILE_TRACE)
                             : (Table){PROFILE_EVENT, piece->type};
            Table *const tables[] = {piece->table, find_profile(import->dataset, twin)};
            for (size_t i = 0; i < LENGTH(tables); i++)
                if (tables[i])
                    tables[i]->holds_requests = true;
        }
}

/* The name that the user may have meant by an --event, or an empty one. */
static Text near_event(const Import *import, size_t index)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        if (import->chunks.items[c]->near_events &&
            import->chunks.items[c]->near_events[index].size)
            return import->chunks.items[c]->near_events[index];
    return text_of("");
}

/* Notes each profile that was asked for and is not there, and lists them with advice in `out`. */
static void list_missing(Import *import, TargetSet wanted, Buffer *out)
{
    const ImportOptions *options = import->options;
    Dataset *dataset = import->dataset;
    for (size_t i = 0; i < PROFILE_EVENT + options->events.count; i++) {
        TableKind kind = (TableKind)LESSER(i, PROFILE_EVENT);
        const TableTraits *traits = &TABLE_TRAITS[kind];
        const char *key = kind == PROFILE_EVENT ? options->events.items[i - kind] : traits->flag;
        if ((kind != PROFILE_EVENT && !(wanted & TARGET_BIT(kind))) ||
            find_profile(dataset, (Table){.kind = kind, .key = text_of(key)}))
            continue;
        size_t start = out->size;
        Text near = kind == PROFILE_EVENT ? near_event(import, i - kind) : text_of("");
        buffer_printf(out, "no %s%s%s in the input ", kind == PROFILE_EVENT ? key : "",
                      kind == PROFILE_EVENT ? " " : "", traits->description);
        if (near.size)
            buffer_printf(out, "(did you mean %.*s?)", TEXT_ARGS(near));
        else
            buffer_printf(out, "(%s)", traits->how_to_record);
        if (dataset->profiles.count)
            notes_add(&dataset->notes, NOTE_REMARK, "", (int64_t)i, "%s",
                      buffer_as_string(out) + start);
        buffer_string(out, "; ");
    }
}

static bool explain_nothing(Import *import, Buffer *message, Error *err)
{
    TargetSet held = 0;
    bool any_finished = false;
    for (size_t c = 0; c < import->chunks.count; c++) {
        any_finished |= import->chunks.items[c]->outline.is_finished;
        held |= import->chunks.items[c]->unread_targets;
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            held |= TARGET_BIT(piece->rule->target);
    }
    held &= BUILTIN_PROFILES;
    if (!held && !any_finished)
        return error_set(err, STILL_WRITTEN);
    if (!message->size)
        buffer_printf(message, "the input has no events with stacks (for CPU samples, %s)",
                      TABLE_TRAITS[PROFILE_CPU].how_to_record);
    else
        buffer_string(message, held ? "it holds:" : "it holds no other profile either");
    for (unsigned kind = 0; kind < PROFILE_KIND_COUNT; kind++)
        if (held & TARGET_BIT(kind))
            buffer_printf(message, " --%s", TABLE_TRAITS[kind].flag);
    return error_set(err, "no samples: %s", buffer_as_string(message));
}

static void open_tracks(Import *import)
{
    Dataset *dataset = import->dataset;
    for (TableKind kind = PROFILE_KIND_COUNT; kind < TABLE_KIND_COUNT; kind++)
        VEC_PUSH(&dataset->context, table_of_kind(kind));
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (kind_is_context(piece->rule->target))
                piece->table = &dataset->context.items[piece->rule->target - PROFILE_KIND_COUNT];
}

bool catalogue_open(Import *import, Error *err)
{
    const ImportOptions *options = import->options;
    Dataset *dataset = import->dataset;
    TargetSet wanted = wanted_profiles(import);
    list_profiles(import, wanted);
    VEC_SORT(&dataset->profiles, compare_profiles);
    size_t kept = 0, limit = options->every_profile
                                 ? PROFILE_EVENT + OFFERED_EVENT_LIMIT + options->events.count
                                 : 1;
    for (size_t i = 0; i < dataset->profiles.count; i++) {
        Table profile = dataset->profiles.items[i];
        if (kept && compare_profiles(&dataset->profiles.items[kept - 1], &profile) == 0)
            continue;
        if (kept == limit) {
            if (options->every_profile)
                notes_add(&dataset->notes, NOTE_REMARK, "", 0,
                          "event types from %.*s on are left out; name them with --event",
                          TEXT_ARGS(profile.key));
            break;
        }
        profile.key = arena_copy(&dataset->storage, profile.key);
        profile.title = arena_copy(&dataset->storage, profile.title);
        dataset->profiles.items[kept++] = profile;
    }
    dataset->profiles.count = kept;
    add_members_of_busy(import);
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (kind_is_profile(piece->rule->target))
                piece->table = find_profile(dataset, profile_for(piece));
    mark_request_tables(import);
    open_tracks(import);

    Buffer missing = {0};
    list_missing(import, wanted, &missing);
    bool has_any = kept > 0 || explain_nothing(import, &missing, err);
    free(missing.data);
    return has_any;
}

/* What the pieces of one profile have in common. */
typedef struct {
    ColumnSet lacking, nonzero; /* in some piece */
    bool intervals_differ;
    int64_t interval_ns;
    TimeRange periods; /* the least and the most of perf's */
    Text engine;
} Summary;

static void take_piece(Summary *summary, const DecodedChunk *chunk, Piece *piece)
{
    Table *profile = piece->table;
    summary->lacking |= ~piece->segment->columns;
    FOR_EACH_COLUMN (c, piece->segment->columns)
        summary->nonzero |= segment_range(piece->segment, (Column)c).most ? COLUMN_BIT(c) : 0;
    int64_t interval_ns = kind_is_timed(profile->kind) ? sampling_interval_ns(chunk, piece) : 0;
    summary->intervals_differ |=
        interval_ns && summary->interval_ns && summary->interval_ns != interval_ns;
    summary->interval_ns = interval_ns ? interval_ns : summary->interval_ns;
    if (chunk->producer == PRODUCER_PERF) {
        Column column = piece->rule->values->column;
        TimeRange own = {segment_range(piece->segment, column).least,
                         segment_range(piece->segment, column).most};
        summary->periods = summary->periods.to ? range_hull(summary->periods, own) : own;
    }
    if (profile->kind == PROFILE_CPU && engine_other_than_cpu(chunk).size)
        summary->engine = engine_other_than_cpu(chunk);
    profile->row_count += piece->segment->count;
    profile->columns |= piece->segment->columns;
    VEC_PUSH(&profile->segments, piece->segment);
    piece->segment = NULL;
}

static bool is_honest(const Measure *measure, TableKind kind, const Summary *summary)
{
    if (measure->spread == SPREAD_EVEN)
        return kind != PROFILE_EVENT || summary->nonzero & COLUMN_BIT(measure->base);
    /* Forcing a file to disk moves no bytes. */
    return kind == PROFILE_IO || !(measure_columns(measure) & summary->lacking);
}

static void describe(Import *import, Table *profile, const Summary *summary)
{
    const ImportOptions *options = import->options;
    for (const Measure *const *measure = TABLE_TRAITS[profile->kind].measures; *measure; measure++)
        if (is_honest(*measure, profile->kind, summary) &&
            !((options->only_leaks || import->merged->lacks_frees) &&
              profile->kind == PROFILE_NATIVEMEM &&
              ((*measure)->base == COLUMN_UNRELEASED_COUNT ||
               (*measure)->base == COLUMN_UNRELEASED_BYTES)))
            profile->measures[profile->measure_count++] = *measure;
    /* Samples taken at different intervals do not add up to anything. */
    profile->counts_mislead = range_length(summary->periods) && profile->measure_count == 2;
    if ((profile->counts_mislead || summary->intervals_differ) && profile->measure_count == 2 &&
        measure_is_count(profile->measures[0])) {
        const Measure *samples = profile->measures[0];
        profile->measures[0] = profile->measures[1];
        profile->measures[1] = samples;
    }
    Buffer remark = {0};
    buffer_text(&remark, profile->remark);
    if (summary->engine.size) {
        profile->title = arena_copy(&import->dataset->storage, summary->engine);
        buffer_printf(&remark, "These samples count %.*s, not CPU time.",
                      TEXT_ARGS(summary->engine));
    } else if (profile->kind == PROFILE_NATIVEMEM && !import->merged->lacks_frees) {
        buffer_printf(&remark, "%s what was never freed, less the last %g%% of the recording.",
                      options->only_leaks ? "This shows" : "The unreleased measures show",
                      100 * options->leak_tail);
    } else if (kind_is_context(profile->kind)) {
        buffer_string(&remark, TABLE_TRAITS[profile->kind].description);
        buffer_string(&remark, profile->shortfalls ? "." : "");
    } else if (import->dataset->counts_from_boot) {
        buffer_string(&remark, "perf's times count from the machine's boot, so they are no clock "
                               "times; in UTC they read as its uptime.");
    }
    if (profile->shortfalls) {
        size_t start = remark.size + (remark.size > 0);
        buffer_printf(&remark, "%sThese figures are lower bounds. ", remark.size ? " " : "");
        coverage_explain(&remark, profile);
        /* The other formats say so themselves. */
        if (!options->every_profile && kind_is_profile(profile->kind) && !profile->is_only_a_member)
            notes_add(&import->dataset->notes, NOTE_REMARK, "", 0, "%s",
                      buffer_as_string(&remark) + start);
    }
    profile->remark = arena_copy(&import->dataset->storage, buffer_as_text(&remark));
    free(remark.data);
}

static const Table *first_wanted(const Dataset *dataset)
{
    const Table *first = dataset->profiles.items;
    while (first->is_only_a_member)
        first++;
    return first;
}

static bool explain_filtered(const Import *import, Side side, Error *err)
{
    const ImportOptions *options = import->options;
    const struct {
        bool is_given;
        const char *name;
    } filters[] = {{options->from.kind, "--from"},        {options->to.kind, "--to"},
                   {options->include.count, "--include"}, {options->exclude.count, "--exclude"},
                   {options->states, "--state"},          {options->fields.where.count, "--where"},
                   {options->has_latency, "--latency"},   {options->tag, "--tag"},
                   {options->only_leaks, "--leak"}};
    Buffer text = {0};
    for (size_t i = 0; i < LENGTH(filters); i++)
        if (filters[i].is_given)
            buffer_printf(&text, "%s%s", text.size ? " and " : "no samples are left after ",
                          filters[i].name);
    if (!text.size)
        buffer_printf(&text, "no samples of the %.*s profile",
                      TEXT_ARGS(first_wanted(import->dataset)->key));
    if (options->from.kind || options->to.kind) {
        buffer_string(&text, "; the recording lasts ");
        units_append(&text, (double)range_length(import->merged->span_ns[side]), UNIT_NS);
        if (!import->dataset->counts_from_boot)
            units_append_time(&text, import->merged->span_ns[side].from / MS_NS,
                              " from %Y-%m-%dT%H:%M:%S");
        buffer_string(&text, ", and a bare number is milliseconds");
    }
    error_set(err, "%s", buffer_as_string(&text));
    free(text.data);
    return options->compares && error_wrap(err, "%s", options->inputs.items[side]);
}

static bool has_mixed_intervals(const Dataset *dataset, TableKind kind)
{
    int64_t first = 0;
    for (size_t i = 0; i < dataset->sources.count && !dataset->compares; i++) {
        int64_t interval_ns = dataset->sources.items[i].interval_ns[kind];
        first = first ? first : interval_ns;
        if (interval_ns && interval_ns != first)
            return true;
    }
    return false;
}

static bool has_rows(const Import *import, Side side)
{
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (import->chunks.items[c]->side == side && piece->table && piece->segment &&
                kind_is_profile(piece->rule->target) && !piece->table->is_only_a_member)
                return true;
    return false;
}

static void close_list(Import *import, TableList *list, bool are_tracks)
{
    Summary *summaries = NEW_ARRAY(Summary, list->count);
    for (size_t c = 0; c < import->chunks.count; c++)
        FOR_EACH_PIECE (piece, import->chunks.items[c])
            if (piece->table && piece->segment &&
                kind_is_context(piece->rule->target) == are_tracks)
                take_piece(&summaries[piece->table - list->items], import->chunks.items[c], piece);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Table profile = list->items[i];
        describe(import, &profile, &summaries[i]);
        if (profile.is_only_a_member) {
            table_release(&profile);
            continue;
        }
        if (profile.row_count &&
            (!are_tracks || profile.measures[0] == TABLE_TRAITS[profile.kind].measures[0]))
            list->items[kept++] = profile;
        else
            table_release(&profile);
        if (!profile.row_count && !are_tracks && profile.kind != PROFILE_EVENT && list->count > 1 &&
            !kind_is_derived(profile.kind))
            notes_add(&import->dataset->notes, NOTE_REMARK, "", profile.kind,
                      "the filters leave nothing of the %.*s profile", TEXT_ARGS(profile.key));
        if (kind_is_timed(profile.kind) && profile.row_count &&
            measure_is_count(profile.measures[0]) &&
            has_mixed_intervals(import->dataset, profile.kind))
            notes_add(&import->dataset->notes, NOTE_REMARK, "", profile.kind,
                      "the sources' %s were taken at different intervals, and have no time measure "
                      "in common: the faster one weighs more",
                      TABLE_TRAITS[profile.kind].description);
    }
    list->count = kept;
    free(summaries);
}

bool catalogue_close(Import *import, Error *err)
{
    for (Side side = SIDE_BASELINE; side <= (Side)import->dataset->compares; side++)
        if (!has_rows(import, side))
            return explain_filtered(import, side, err);
    close_list(import, &import->dataset->profiles, false);
    close_list(import, &import->dataset->context, true);
    return true;
}
