#include "cli/writing.h"

#include "cli/messages.h"
#include "cli/output_file.h"
#include "cli/splits.h"
#include "output/page/page.h"
#include "output/pprof/otlp.h"
#include "output/pprof/pprof.h"
#include "output/svg/pictures.h"
#include "output/text/report.h"

#include <assert.h>
#include <ctype.h>

/* In any case, and with a space for a dash. */
static bool spells(const char *typed, const char *name)
{
    for (; *typed && *name; typed++, name++)
        if (tolower((unsigned char)*typed) != tolower((unsigned char)*name) &&
            !(strchr(" -", *typed) && strchr(" -", *name)))
            return false;
    return *typed == *name;
}

static const Measure *find_measure(const Table *profile, const Options *options)
{
    const char *name = options->measure;
    bool wants_count =
        name ? spells(name, "count") || spells(name, "samples")
             : !options->total && !profile->counts_mislead && profile->kind != PROFILE_BUSY;
    for (size_t i = 0; i < profile->measure_count; i++) {
        const Measure *measure = profile->measures[i];
        if (name && !wants_count ? spells(name, measure->name) || spells(name, measure->label)
                                 : measure_is_count(measure) == wants_count)
            return measure;
    }
    return NULL;
}

const Table *writing_choose_profile(const Dataset *dataset, const Options *options, Error *err)
{
    for (size_t i = 0; i < dataset->profiles.count; i++)
        if (find_measure(&dataset->profiles.items[i], options))
            return &dataset->profiles.items[i];
    const Table *profile = dataset->profiles.items;
    Buffer names = {0};
    for (size_t i = 0; i < profile->measure_count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", profile->measures[i]->name);
    error_set(err,
              "%s%s does not apply: in this input, the %.*s profile can be measured only in: %s",
              options->total ? "--total" : "--measure ", options->total ? "" : options->measure,
              TEXT_ARGS(profile->key), buffer_as_string(&names));
    free(names.data);
    return NULL;
}

static bool write_page(FILE *out, Picture picture, bool names_measure, PageOptions *page,
                       Analysis *analysis, Workers *workers, Error *err)
{
    page->title = picture.title;
    if (names_measure) {
        VEC_PUSH(&page->view, (ViewSetting){"profile", picture.profile->key.data});
        VEC_PUSH(&page->view, (ViewSetting){"measure", picture.measure->name});
    }
    if (picture.dataset->counts_from_boot)
        VEC_PUSH(&page->view, (ViewSetting){"zone", "start"});
    Buffer remark = {0};
    bool fits = page_write(out, picture.dataset, analysis, page, workers, &remark, err);
    if (remark.size)
        message_print(MESSAGE_NOTE, "", buffer_as_string(&remark));
    free(remark.data);
    return fits;
}

static bool write_format(FILE *out, Picture picture, Options *options, Analysis *analysis,
                         Workers *workers, Error *err)
{
    const Dataset *dataset = picture.dataset;
    bool names_measure = options->total || options->measure;
    Split split = options->stacks.roots = split_make(dataset, options);
    switch (options->format) {
    case FORMAT_PAGE:
        return write_page(out, picture, names_measure, &options->page, analysis, workers, err);
    case FORMAT_COLLAPSED:
        collapsed_write(out, dataset, picture.profile, picture.measure, options->stacks, workers);
        break;
    case FORMAT_PPROF:
    case FORMAT_PPROF_GZIP:
        pprof_write(out, dataset, picture.profile, picture.measure,
                    (PprofOptions){split, options->import.fields.by.count,
                                   options->format == FORMAT_PPROF_GZIP, options->stacks.grain},
                    workers);
        break;
    case FORMAT_OTLP:
        otlp_write(out, dataset, picture.profile, picture.measure, split);
        break;
    case FORMAT_SVG:
        flame_svg_write(
            out, picture,
            (FlameOptions){options->stacks, options->inverted,
                           options->min_width ? strtod(options->min_width, NULL) / 100 : 0,
                           &options->highlight_pattern});
        break;
    case FORMAT_SVG_HEATMAP:
        heatmap_svg_write(out, picture, (HeatmapOptions){0});
        break;
    default:
        (options->format == FORMAT_JSON ? json_report_write : summary_write)(
            out, analysis, names_measure ? picture.measure : NULL, split);
    }
    split_release(split);
    return true;
}

static void describe(Buffer *out, Picture picture, const Options *options, long bytes)
{
    const Dataset *dataset = picture.dataset;
    buffer_printf(out, "wrote %s", options->output);
    if (bytes > 0) {
        buffer_string(out, " (");
        units_append(out, (double)bytes, UNIT_BYTES);
        buffer_byte(out, ')');
    }
    if (dataset->profiles.count > 1)
        buffer_printf(out, ": %zu profiles, ", dataset->profiles.count);
    else
        buffer_printf(out, ": %.*s, ", TEXT_ARGS(picture.profile->title));
    units_append(out, (double)dataset_recorded_ms(dataset) * MS_NS, UNIT_NS);
    buffer_printf(out, dataset->sources.count > 1 ? " recorded in %zu sources" : " recorded",
                  dataset->sources.count);
}

bool writing_write(const Dataset *dataset, const Table *profile, Options *options,
                   Analysis *analysis, Workers *workers, Buffer *outcome, Error *err)
{
    Picture picture = {dataset, profile, find_measure(profile, options),
                       options->title ? text_of(options->title) : dataset->name};
    assert(picture.measure);
    OutputFile file;
    if (!output_file_open(&file, options->output, err))
        return false;
    if (!write_format(file.stream, picture, options, analysis, workers, err)) {
        output_file_discard(&file);
        return false;
    }
    describe(outcome, picture, options,
             file.target && !ferror(file.stream) ? ftell(file.stream) : 0);
    return output_file_commit(&file, err);
}
